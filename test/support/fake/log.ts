// The fake's messages and session files.
import { randomUUID } from "node:crypto";
import { appendFileSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { Skill } from "../../../src/advisors/advisor.ts";
import type { Outcome, ToolCall } from "../../../src/evidence/call.ts";
import { buildRequest } from "../../../src/evidence/request.ts";
import type { SessionArchive } from "../../../src/runtime/archive.ts";
import type { Store } from "../../../src/runtime/harness.ts";
import type { HistoryItem } from "../../../src/transcript/history.ts";
import type { MessageFormat } from "../../../src/transcript/view.ts";
import type { ModelRequest } from "../requests.ts";
import type { FullReply } from "../scripted-model.ts";
import { FAKE_VOCABULARY } from "./tools.ts";

type Content = { text: string } & (
  | { from: "person" | "plugin" }
  | { from: "agent"; calls: ToolCall[]; interrupted: boolean; usage: FullReply["usage"] }
  | { from: "tool"; call: ToolCall; outcome: Outcome }
  | { from: "compaction"; firstKeptId: string }
  | { from: "entry"; type: string; data: unknown }
);

/** A line of a session file. All but entries are messages, and a message's id is its anchor. */
export type Row = Content & { id: string; at: number; parent?: string };

const ROLES = { person: "prompt", agent: "reply", tool: "result" } as const;

export const FAKE_FORMAT: MessageFormat<Row> = {
  roleOf: ({ from }) => ROLES[from] ?? "other",
  textOf: ({ text }) => text,
  anchorFinder: (anchors) => (row) => (anchors.includes(row.id) ? row.id : undefined),
  inserted: ({ text }, { at }) => ({ from: "plugin", id: "", at, text }),
  stubbed: (row, { text }) => ({ ...row, text }),
  withInputs: (row, inputs) =>
    row.from === "agent"
      ? { ...row, calls: row.calls.map((call) => ({ ...call, input: inputs.get(call.id) ?? call.input })) }
      : row,
};

/** In the shape that requests.ts reads. */
export function onTheWire(row: Row): ModelRequest["messages"][number] {
  if (row.from === "tool") return { role: "tool", content: row.text, tool_call_id: row.call.id };
  if (row.from !== "agent") return { role: "user", content: row.text };
  const calls = row.calls.map(({ id, tool, input }) => ({
    id,
    function: { name: tool, arguments: JSON.stringify(input) },
  }));
  return { role: "assistant", content: row.text, tool_calls: calls };
}

export function tokensIn(row: Row): number {
  return Math.ceil((row.text + (row.from === "agent" ? JSON.stringify(row.calls) : "")).length / 4);
}

function itemOf(row: Row): HistoryItem {
  const { id, at: time, text } = row;
  const message = { anchor: id, timestamp: time, size: () => ({ tokens: tokensIn(row), reasoning: 0 }) };
  switch (row.from) {
    case "person":
      return { id, time, kind: "prompt", text, request: buildRequest(text), message };
    case "agent": {
      const { calls, interrupted, usage } = row;
      const billed = usage && { promptTokens: usage.input, cacheReadTokens: usage.cached ?? 0 };
      return { id, time, kind: "reply", text, calls, interrupted, message, usage: () => billed };
    }
    case "tool":
      return { id, time, kind: "result", call: row.call, outcome: row.outcome, text, isAllText: true, message };
    case "plugin":
      return { id, time, kind: "notice", event: undefined };
    case "compaction":
      return { id, time, kind: "compaction", summary: text, firstKeptId: row.firstKeptId };
    case "entry":
      return { id, time, kind: "entry", type: row.type, data: row.data };
  }
}

/** A session: a tree of rows in one file, and the branch that is current. */
export class SessionLog implements Store {
  readonly path: string;
  readonly id: string;
  /** Of every branch. */
  readonly rows: Row[];
  branch: Row[] = [];
  #history: HistoryItem[] = [];

  constructor(path: string) {
    const lines = existsSync(path) ? readFileSync(path, "utf8").split("\n").slice(0, -1) : [];
    this.path = path;
    this.id = basename(path, ".log").split("_")[1];
    this.rows = lines.map((line) => JSON.parse(line));
    this.moveTo(this.rows.at(-1)?.id);
  }

  static create(folder: string): SessionLog {
    const path = join(folder, `${1000 + readdirSync(folder).length}_${randomUUID()}.log`);
    appendFileSync(path, "");
    return new SessionLog(path);
  }

  history(): HistoryItem[] {
    return this.#history;
  }

  append(type: string, data: unknown): void {
    this.add({ from: "entry", text: "", type, data });
  }

  /** The row is kept as a resumed session would read it. */
  add(content: Content): Row {
    const line = JSON.stringify({ id: randomUUID(), at: Date.now(), ...content, parent: this.branch.at(-1)?.id });
    const row = JSON.parse(line);
    appendFileSync(this.path, `${line}\n`);
    this.rows.push(row);
    this.branch.push(row);
    this.#history.push(itemOf(row));
    return row;
  }

  moveTo(leaf: string | undefined): void {
    const byId = new Map(this.rows.map((row) => [row.id, row]));
    this.branch = [];
    for (let row = byId.get(leaf); row; row = byId.get(row.parent)) this.branch.unshift(row);
    this.#history = this.branch.map(itemOf);
  }

  /** What the model would be sent without the plugin. */
  messages(): Row[] {
    const summary = this.branch.findLast((row) => row.from === "compaction");
    const kept = this.branch.slice(summary ? this.branch.findIndex(({ id }) => id === summary.firstKeptId) : 0);
    return [...(summary ? [summary] : []), ...kept.filter(({ from }) => from !== "entry" && from !== "compaction")];
  }

  /** The latest reply that was billed, unless a compaction has followed it. */
  lastBilled(): Extract<Row, { from: "agent" }> | undefined {
    const row = this.branch.findLast((each) => each.from === "compaction" || (each.from === "agent" && each.usage));
    return row?.from === "agent" ? row : undefined;
  }
}

/** Newest first. */
export function sessionsIn(folder: string): string[] {
  return readdirSync(folder)
    .sort()
    .reverse()
    .map((name) => join(folder, name));
}

export function archiveOf(folder: string, currentPath: string, cwd: string, skills: Skill[]): SessionArchive {
  return {
    name: "fake",
    currentPath,
    async open(path) {
      const log = new SessionLog(path);
      const tools = new Set(log.branch.flatMap((row) => (row.from === "tool" ? row.call.tool : [])));
      return { path, cwd, vocabulary: FAKE_VOCABULARY, history: () => log.history(), tools };
    },
    recognises: async (path) => sessionsIn(folder).includes(path),
    find: async () => sessionsIn(folder).map((path, index) => ({ path, savedAt: -index })),
    sessionsAt: async (path) => (path === folder ? sessionsIn(folder) : [path]),
    subagentsOf: async () => [],
    installedSkills: async () => skills,
  };
}
