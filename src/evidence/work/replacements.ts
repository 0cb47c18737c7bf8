import type { Replacement } from "../action.ts";

const FILE_HEADER = /^\*\*\* (?:Add|Update|Edit|Delete) File: (.+)$/m;

/** The texts that a patch in the `*** Begin Patch` format swaps: one for each hunk, by the file's path as typed. */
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
