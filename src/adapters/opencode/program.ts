import type { Skill } from "../../advisors/advisor.ts";
import type { Option } from "../../judge/judge.ts";
import { inert } from "../../lib/text/terminal.ts";
import type { AgentModel, ModelQuestion } from "../../runtime/harness.ts";
import { type Fields, fieldsOf, numberOf, stringOf } from "./messages.ts";

/** Something for the user alone. */
export interface Notice {
  readonly sessionId: string;
  readonly level: "info" | "warning";
  readonly text: string;
  /** A card or a command's answer, which must stay until it is read. */
  readonly stays: boolean;
}

/** All that the shared part asks of OpenCode. Each version has its own. */
export interface Program {
  readonly name: string;
  readonly directory: string;
  /** `originOf` never says that a session is a fork. */
  readonly hidesForks?: boolean;
  /** The session that started this one as a subagent, or that it was forked from. */
  originOf(sessionId: string): Promise<{ readonly parentId?: string; readonly forkedFrom?: string }>;
  /** The saved messages, oldest first, without those that are reverted. */
  messages(sessionId: string): Promise<readonly unknown[]>;
  skills(): Promise<Skill[]>;
  tools(): readonly Option[];
  mcpServers(): Promise<string[]>;
  models(): Promise<AgentModel[]>;
  show(notice: Notice): Promise<unknown>;
  /** Gives the model's answer. */
  askModel(sessionId: string, model: ModelName | undefined, question: ModelQuestion): Promise<string>;
  /** Has the agent act on a text that no person wrote. */
  send(sessionId: string, text: string): Promise<unknown>;
  /** Rejects unless the user agrees. */
  askUser?(sessionId: string, question: string): Promise<unknown>;
}

export interface ModelName {
  readonly providerID: string;
  readonly id: string;
}

export function modelNamed(name: string): ModelName {
  const slash = name.indexOf("/");
  return { providerID: name.slice(0, slash), id: name.slice(slash + 1) };
}

/** Version 2 lists a price for each tier, the lowest first. */
export function agentModel({ providerID, id, cost, limit }: Fields): AgentModel {
  const { input, output, cache } = fieldsOf(Array.isArray(cost) ? cost[0] : cost);
  const { read, write } = fieldsOf(cache);
  return {
    name: `${providerID}/${id}`,
    id: stringOf(id),
    contextWindow: numberOf(fieldsOf(limit).context) || undefined,
    cost: { input: numberOf(input), output: numberOf(output), cacheRead: numberOf(read), cacheWrite: numberOf(write) },
    levels: [],
  };
}

/** OpenCode's own skills have no file. Their broad descriptions would match most prompts. */
export function skillsIn(listed: readonly Fields[]): Skill[] {
  return listed.flatMap(({ id, name, description, location, path, content }) => {
    const file = stringOf(path ?? location);
    if (/^(?:<built-in>|\/builtin\/)/.test(file) || !description) return [];
    return {
      name: stringOf(id ?? name),
      description: stringOf(description),
      path: file,
      body: () => stringOf(content),
    };
  });
}

export const noticeText = (lines: readonly string[]): string => lines.map(inert).join("\n");
