const MAX_LISTED_RANGES = 6;

/** Both ends count from 1, and are included. */
export interface LineRange {
  readonly from: number;
  readonly to: number;
}

/** In order, with those that overlap or touch made one. */
export function mergeRanges(ranges: readonly LineRange[]): LineRange[] {
  const merged: { from: number; to: number }[] = [];
  for (const { from, to } of ranges.toSorted((one, other) => one.from - other.from)) {
    const last = merged.at(-1);
    if (last && from <= last.to + 1) last.to = Math.max(last.to, to);
    else merged.push({ from, to });
  }
  return merged;
}

/** What some parts of one file cover, in words. */
export function rangesText(parts: readonly { readonly lines?: LineRange }[]): string {
  const ranges = parts.flatMap(({ lines }) => lines ?? []);
  if (ranges.length < parts.length) return parts.length > 1 ? `full file, in ${parts.length} parts` : "full file";
  const merged = mergeRanges(ranges);
  const listed = merged.slice(0, MAX_LISTED_RANGES).map(({ from, to }) => `${from}-${to}`);
  return `lines ${listed.join(", ")}${merged.length > MAX_LISTED_RANGES ? ", …" : ""}`;
}

/** Undefined stands for a whole file. */
export function isSameRange(one: LineRange | undefined, other: LineRange | undefined): boolean {
  return one?.from === other?.from && one?.to === other?.to;
}

/** Undefined stands for a whole file. */
export function holdsRange(outer: LineRange | undefined, inner: LineRange | undefined): boolean {
  return outer === undefined || (inner !== undefined && outer.from <= inner.from && inner.to <= outer.to);
}
