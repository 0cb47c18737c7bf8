import type { LineRange } from "../../contexty/formats.ts";
import type { Part } from "../../contexty/parts.ts";
import { isPresent } from "../../contexty/parts.ts";
import { mergeRanges } from "../../contexty/ranges.ts";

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

/** The lines of a document that its parts give the model. It may have become shorter since. */
export function heldLines(parts: readonly Part[], lineCount: number): LineRange[] {
  return mergeRanges(parts.filter(isPresent).map(({ lines }) => lines ?? { from: 1, to: lineCount }))
    .map(({ from, to }) => ({ from: Math.max(from, 1), to: Math.min(to, lineCount) }))
    .filter(({ from, to }) => from <= to);
}
