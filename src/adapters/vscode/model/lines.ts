import { locate } from "../../../features/pins/files/fingerprint.ts";
import { isPresent, type Part } from "../../../features/pins/files/parts.ts";
import { splitLines } from "../../../features/pins/files/pinned-files.ts";
import { type LineRange, mergeRanges } from "../../../features/pins/files/ranges.ts";

/** As the editor counts: from 0. */
interface Position {
  readonly line: number;
  readonly character: number;
}

/** The lines that selections touch. Selecting whole lines leaves the cursor on the next one, which does not count. */
export function selectedLines(selections: readonly { start: Position; end: Position }[]): LineRange[] {
  return mergeRanges(
    selections
      .filter(({ start, end }) => start.line !== end.line || start.character !== end.character)
      .map(({ start, end }) => ({ from: start.line + 1, to: end.character === 0 ? end.line : end.line + 1 })),
  );
}

/** The parts, with each pinned range moved to where its text is in an unsaved document. */
export function relocatedIn(text: string, parts: readonly Part[]): Part[] {
  const all = splitLines(text);
  return parts.flatMap((part) => {
    if (!part.lines || !part.fingerprint) return part;
    const lines = locate(all, part.lines, part.fingerprint);
    return lines ? { ...part, lines } : [];
  });
}

/** The lines of a document that its parts give the model. It may have become shorter since. */
export function linesInContext(parts: readonly Part[], lineCount: number): LineRange[] {
  return mergeRanges(parts.filter(isPresent).map(({ lines }) => lines ?? { from: 1, to: lineCount }))
    .map(({ from, to }) => ({ from: Math.max(from, 1), to: Math.min(to, lineCount) }))
    .filter(({ from, to }) => from <= to);
}
