import { basename } from "node:path";
import picomatch from "picomatch";
import type { Config } from "../../config/schema.ts";
import type { AgentPlace } from "../../evidence/vocabulary.ts";
import { isInside } from "../../lib/paths/resolve.ts";
import { PathRules } from "../../lib/paths/rules.ts";
import type { ActiveEdit } from "../../transcript/edits.ts";
import type { IndexedCall } from "../../transcript/turn.ts";

export type Dcp = Config["dcp"];
type CallTest = (call: IndexedCall) => boolean;

/** A harness may load a skill or a project's rules with a plain read. */
const INSTRUCTION_FILES = new Set(["SKILL.md", "AGENTS.md", "CLAUDE.md"]);
export const COMPRESS_TOOL = "compress";

/** Names and globs of tools, in any case. */
export function toolsNamed(patterns: readonly string[]): CallTest {
  const matches = patterns.length > 0 ? picomatch([...patterns], { nocase: true }) : undefined;
  return ({ call }) => matches?.(call.tool) ?? false;
}

/** What neither a rule nor a sweep may take. */
export class Protection {
  readonly #files: PathRules<{ path: string }>;
  readonly #isSteeringTool: CallTest;
  /** Matching a path follows its links on disk, so each call is looked at once. */
  readonly #verdicts = new WeakMap<IndexedCall, boolean>();

  constructor({ protectedFilePatterns }: Dcp, place: AgentPlace) {
    this.#isSteeringTool = toolsNamed(place.vocabulary.steeringTools ?? []);
    this.#files = new PathRules(
      protectedFilePatterns.map((path) => ({ path })),
      place,
    );
  }

  /** Instructions, plans, a subagent's report and protected files. These outlive compression too. */
  isLasting(indexed: IndexedCall): boolean {
    const verdict =
      this.#verdicts.get(indexed) ??
      (["plan", "delegate"].includes(indexed.action.kind) ||
        this.#isSteeringTool(indexed) ||
        indexed.paths.some((path) => INSTRUCTION_FILES.has(basename(path)) || this.#files.matches(path).length > 0));
    this.#verdicts.set(indexed, verdict);
    return verdict;
  }

  among(calls: readonly IndexedCall[], edits: readonly ActiveEdit[]): CallTest {
    const pinned = edits.flatMap((edit) => (edit.kind === "pin" && edit.path) || []);
    const proofs = proofsAmong(calls);
    return (indexed) =>
      proofs.has(indexed) ||
      indexed.action.kind === "edit" ||
      indexed.call.tool === COMPRESS_TOOL ||
      !indexed.isAllText ||
      this.isLasting(indexed) ||
      pinned.some((pin) => indexed.paths.some((path) => isInside(pin, path)));
  }
}

/** The newest run of each kind of check, and of each check that has run since files last changed. */
function proofsAmong(calls: readonly IndexedCall[]): Set<IndexedCall> {
  const proofs = new Set<IndexedCall>();
  const seen = new Set<string>();
  let isCurrent = true;
  for (const indexed of calls.toReversed()) {
    if (indexed.inner.length + indexed.facts.checks.length === 0 && !indexed.facts.changesFiles) continue;
    for (const { checks, changesFiles } of [indexed.facts, ...indexed.inner]) {
      for (const { kind, directory, command } of checks) {
        const name = isCurrent ? `${directory} ${command}` : kind;
        if (!seen.has(name)) proofs.add(indexed);
        seen.add(name).add(kind);
      }
      isCurrent &&= !changesFiles;
    }
  }
  return proofs;
}
