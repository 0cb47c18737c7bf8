import { cut } from "../../lib/text/cut.ts";
import type { Query } from "./query.ts";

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

/** A result with the query as it was read, for marking the lines that match. */
export interface Answer extends SearchResult {
  readonly query: Query;
}

/** The documented fields, for programs. */
export function resultOf({ results, ranking, files, skippedForSize, notes }: Answer): SearchResult {
  return { results, ranking, files, skippedForSize, notes };
}

/** Leaves out the last lines of a long excerpt, or the first if the line that `keyLine` gives would be lost. */
export function bounded({ path, startLine, endLine, excerpt }: Excerpt, keyLine?: () => number | undefined): Excerpt {
  if (excerpt.length <= MAX_EXCERPT_CHARS) return { path, startLine, endLine, excerpt };
  const lines = excerpt.split("\n");
  const before = (keyLine?.() ?? startLine) - startLine;
  if (before > 0 && lines.slice(0, before + 1).join("\n").length > MAX_EXCERPT_CHARS)
    return bounded({ path, startLine: startLine + before, endLine, excerpt: lines.slice(before).join("\n") });
  const end = excerpt.lastIndexOf("\n", MAX_EXCERPT_CHARS);
  if (end < 0)
    return { path, startLine, endLine: startLine, excerpt: cut(excerpt, MAX_EXCERPT_CHARS), truncated: true };
  const kept = excerpt.slice(0, end).replace(/\r$/, "");
  return { path, startLine, endLine: startLine + kept.split("\n").length - 1, excerpt: kept };
}
