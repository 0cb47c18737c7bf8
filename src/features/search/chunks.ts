import { nameDefinedBy } from "./definitions.ts";

/** Shorter definitions share a chunk with the next, since a few lines say too little alone. */
const MIN_LINES = 8;
/** About a screen, and ten of them make a bounded answer. */
const MAX_LINES = 50;
/** A long definition is cut no earlier, so that its first part is more than a signature. */
const MIN_LINES_OF_PART = 25;
/** Comments, decorators and attributes, which belong to the definition below them. */
const PREAMBLE = /^\s*(?:\/[/*]|\*|#(?!define)|@|--|;;|\[[A-Z])/;
const HEADING = /^#{1,6} /;

interface Chunk {
  /** Counted from 1, inclusive. */
  readonly startLine: number;
  readonly endLine: number;
  readonly names: readonly string[];
}

/** Cuts before definitions, and inside a long one at its shallowest paragraph. Every line with text is in one chunk. */
export function chunksOf(lines: readonly string[], isCode: boolean): Chunk[] {
  const indents = lines.map((line) => line.search(/\S/));
  const names = new Map<number, string>();
  const openings = new Set<number>();
  lines.forEach((line, at) => {
    const indent = indents[at] ?? -1;
    if (indent < 0) return;
    const name = isCode ? nameDefinedBy(line, indent) : undefined;
    if (name) names.set(at, name);
    if (name) openings.add(preambleStart(lines, at));
    else if (!isCode && HEADING.test(line)) openings.add(at);
  });

  const chunks: Chunk[] = [];
  for (let start = 0; start < lines.length; start++) {
    if (indents[start] === -1) continue;
    let end = nextCut(start, indents, openings);
    while (indents[end - 1] === -1) end--;
    const defined: string[] = [];
    for (let at = start; at < end; at++) {
      const name = names.get(at);
      if (name) defined.push(name);
    }
    chunks.push({ startLine: start + 1, endLine: end, names: defined });
    start = end - 1;
  }
  return chunks;
}

function preambleStart(lines: readonly string[], definition: number): number {
  let start = definition;
  while (start > 0 && definition - start < MAX_LINES && PREAMBLE.test(lines[start - 1] ?? "")) start--;
  return start;
}

function nextCut(start: number, indents: readonly number[], openings: ReadonlySet<number>): number {
  const limit = Math.min(start + MAX_LINES, indents.length);
  const depth = indents[start] ?? 0;
  let fallback = limit;
  let fallbackCost = Number.POSITIVE_INFINITY;
  for (let at = start + MIN_LINES; at <= limit; at++) {
    const indent = indents[at];
    if (indent === undefined) return at;
    const opens = openings.has(at);
    if (opens && indent <= depth) return at;
    if (!opens && (at - start < MIN_LINES_OF_PART || indent < 0 || indents[at - 1] !== -1)) continue;
    // Any inner definition is a better place than any blank line.
    const cost = opens ? indent : indent + MAX_LINES;
    if (cost > fallbackCost) continue;
    fallback = at;
    fallbackCost = cost;
  }
  return fallback;
}
