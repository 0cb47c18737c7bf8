import { basename, dirname } from "node:path";
import type { FinishedCall } from "./events.ts";
import { textsIn } from "./fields.ts";
import type { Step } from "./step.ts";
import { findTool, toolKind, type Vocabulary } from "./vocabulary.ts";

/** The skills that the agent has read, and the tools that it has used, at any time on a branch. */
export class SkillsAndToolsUsed {
  readonly #filesRead = new Set<string>();
  readonly #skills = new Set<string>();
  readonly #tools = new Set<string>();

  /** The agent has read it, or the user has invoked it. */
  hasSkill(name: string, path: string | undefined): boolean {
    return this.#skills.has(name) || (path !== undefined && this.#filesRead.has(path));
  }

  hasTool(tool: string): boolean {
    return this.#tools.has(tool);
  }

  invoke(skills: readonly string[]): void {
    for (const name of skills) this.#skills.add(name);
  }

  /** Notes the skills that these calls loaded by name. */
  load(calls: readonly FinishedCall[], vocabulary: Vocabulary): void {
    for (const { call, outcome } of calls)
      if (outcome.status === "ok") this.invoke(textsIn(call.input, findTool(vocabulary, call.tool)?.skill));
  }

  add({ tool, reads }: Step): void {
    this.#tools.add(tool);
    for (const path of reads) {
      this.#filesRead.add(path);
      // A skill's folder carries its name, whichever link the agent reached it through.
      if (basename(path) === "SKILL.md") this.#skills.add(basename(dirname(path)));
    }
  }

  /** Notes the tools of a turn long past, and gives the few calls that are still worth parsing. */
  skim(calls: readonly FinishedCall[], vocabulary: Vocabulary): FinishedCall[] {
    for (const { call, inner = [] } of calls) for (const { tool } of [call, ...inner]) this.#tools.add(tool);
    this.load(calls, vocabulary);
    return calls.filter((call) => mayReadSkill(call, vocabulary));
  }
}

function mayReadSkill({ call, inner }: FinishedCall, vocabulary: Vocabulary): boolean {
  const namesMarkdown = (value: unknown): boolean => typeof value === "string" && value.includes(".md");
  if (inner !== undefined) return inner.some((step) => step.reads.some(namesMarkdown));
  return toolKind(vocabulary, call.tool) !== "edit" && Object.values(call.input).some(namesMarkdown);
}
