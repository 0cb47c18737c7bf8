import { isRecord } from "../../lib/files/parse.ts";
import type { ToolCall } from "../call.ts";

export interface Replacement {
  readonly before: string;
  readonly after: string;
}

const FILE_HEADER = /^\*\*\* (?:Add|Update|Edit|Delete) File: (.+)$/m;

/** The texts that an edit tool swaps. Older sessions hold one pair, and newer ones a list. */
export function replacementsIn(input: ToolCall["input"]): Replacement[] {
  const edits: unknown[] = Array.isArray(input.edits) ? input.edits : [input];
  return edits
    .filter(isRecord)
    .flatMap(({ oldText: before, newText: after }) =>
      typeof before === "string" && typeof after === "string" ? { before, after } : [],
    );
}

/** The same for a patch in the `*** Begin Patch` format: one for each hunk, by the file's path as typed. */
export function replacementsInPatch(patch: string): Map<string, Replacement[]> {
  const [, ...parts] = patch.split(FILE_HEADER);
  const byPath = new Map<string, Replacement[]>();
  for (let at = 0; at < parts.length; at += 2) {
    const hunks = (parts[at + 1] ?? "").split(/^@@.*$/m).map((hunk) => hunk.split(/\r?\n/));
    const side = (lines: string[], sign: string): string =>
      lines.flatMap((line) => (line[0] === " " || line[0] === sign ? line.slice(1) : [])).join("\n");
    const replacements = hunks.map((lines) => ({ before: side(lines, "-"), after: side(lines, "+") }));
    byPath.set(
      (parts[at] ?? "").trim(),
      replacements.filter(({ before, after }) => before !== after),
    );
  }
  return byPath;
}
