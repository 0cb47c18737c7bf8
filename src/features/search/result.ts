import { cut } from "../../lib/text/cut.ts";

export const MAX_QUERY_CHARS = 500;
export const MAX_RESULTS = 100;
/** Fifty lines of usual code fit. */
const MAX_EXCERPT_CHARS = 4_000;

export interface Excerpt {
  readonly path: string;
  readonly startLine: number;
  readonly endLine: number;
  readonly excerpt: string;
  /** Set when a single line was too long, which is the only time that `excerpt` is not the lines' exact text. */
  readonly truncated?: true;
}

export interface SearchResult {
  /** Best first. */
  readonly results: readonly Excerpt[];
  readonly ranking: "local" | "judge" | "outline";
  readonly files: number;
  readonly skippedForSize: number;
  readonly notes: readonly string[];
}

/** Leaves out the last lines of a long excerpt. */
export function bounded({ path, startLine, endLine, excerpt }: Excerpt): Excerpt {
  if (excerpt.length <= MAX_EXCERPT_CHARS) return { path, startLine, endLine, excerpt };
  const end = excerpt.lastIndexOf("\n", MAX_EXCERPT_CHARS);
  if (end < 0)
    return { path, startLine, endLine: startLine, excerpt: cut(excerpt, MAX_EXCERPT_CHARS), truncated: true };
  const kept = excerpt.slice(0, end).replace(/\r$/, "");
  return { path, startLine, endLine: startLine + kept.split("\n").length - 1, excerpt: kept };
}
