import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, posix, resolve } from "node:path";
import * as z from "zod";
import { defaultConfig } from "../src/config/schema.ts";
import { CodeIndex } from "../src/features/search/code-index.ts";
import { indexDocuments, scoreDocuments } from "../src/lib/lexical/bm25.ts";
import { readJsonLines } from "./data.ts";
import type { Row } from "./table.ts";

const TOP = 10;
const TARGET = 0.87;
const KOREAN_TARGET = 0.6;
const WINDOW_LINES = 50;
/** The ranking's constants were chosen on these. The others are only a check. */
const TUNED_ON = ["flask", "gin", "zod"];
const EXTENSIONS: Readonly<Record<string, string>> = {
  python: "py",
  javascript: "js",
  typescript: "ts",
  go: "go",
  ruby: "rb",
  rust: "rs",
};

const Repository = z.object({ repo: z.string(), commit: z.string(), language: z.string(), root: z.string() });
const Label = z.object({ path: z.string(), start: z.number().optional(), end: z.number().optional() });
const Twin = z.object({ id: z.string(), query: z.string() });
const Case = z.object({
  id: z.string(),
  repo: z.string(),
  query: z.string(),
  gold: z.array(Label),
  secondary: z.array(Label),
});

type Twinned = z.infer<typeof Case> & { korean: string };
type Span = { path: string; startLine: number; endLine: number };
type Score = { name: string; ours: number; weak: number; korean: number; bm25: number; ripgrep: number };

/** `checkouts` holds each repository at its labelled commit, in a folder of the repository's name. */
export async function measureSearch(dataDir: string, checkouts: string | undefined): Promise<Row[]> {
  if (!checkouts) return [{ measure: "NDCG@10", value: "not run: give --checkouts" }];
  const twins = readJsonLines(join(import.meta.dirname, "korean", "code-search.jsonl"), Twin);
  const cases = readJsonLines(join(dataDir, "code-search", "queries.jsonl"), Case).map((labelled): Twinned => {
    const twin = twins.find(({ id }) => id === labelled.id);
    if (!twin) throw new Error(`Add a twin of ${labelled.id} to bench/korean/code-search.jsonl.`);
    return { ...labelled, korean: twin.query };
  });
  const cacheFolder = mkdtempSync(join(tmpdir(), "jev-bench-"));
  const scores: Score[] = [];
  try {
    for (const repository of readJsonLines(join(dataDir, "code-search", "repos.jsonl"), Repository)) {
      const own = cases.filter(({ repo }) => repo === repository.repo);
      scores.push(...(await scoreRepository(repository, own, checkouts, cacheFolder)));
    }
  } finally {
    rmSync(cacheFolder, { recursive: true, force: true });
  }
  const names = [...new Set(scores.map(({ name }) => name))];
  const others = names.filter((name) => !TUNED_ON.includes(name));
  const among = (chosen: readonly string[]): Score[] => scores.filter(({ name }) => chosen.includes(name));
  return [
    ...names.map((name) => rowOf(name, among([name]))),
    rowOf("the three tuned on", among(TUNED_ON)),
    rowOf("the other three", among(others)),
    rowOf("all", scores),
    againstTarget("With the default settings", mean(scores, "ours"), TARGET),
    {
      ...againstTarget("Their Korean twins", mean(scores, "korean"), KOREAN_TARGET),
      baseline: `the three tuned on ${mean(among(TUNED_ON), "korean").toFixed(3)}, the others ${mean(among(others), "korean").toFixed(3)}`,
    },
    {
      measure: "Queries called a weak match",
      value: `${scores.filter(({ weak }) => weak).length} of ${scores.length}`,
    },
  ];
}

async function scoreRepository(
  repository: z.infer<typeof Repository>,
  cases: readonly Twinned[],
  checkouts: string,
  cacheFolder: string,
): Promise<Score[]> {
  const name = basename(repository.repo);
  const root = resolve(checkouts, name);
  const git = (...args: string[]): string => execFileSync("git", ["-C", root, ...args], { encoding: "utf8" }).trim();
  if (git("rev-parse", "HEAD") !== repository.commit) throw new Error(`Check out ${repository.commit} in ${root}.`);
  const glob = `*.${EXTENSIONS[repository.language]}`;
  const bm25 = plainBm25(root, git("ls-files", posix.join(repository.root, glob)).split("\n"));
  const maxFileBytes = defaultConfig().limits.searchFileBytes;
  const index = new CodeIndex({ root, cacheFolder, maxFileBytes });
  const scope = { folder: join(root, repository.root), mayRead: () => true, signal: new AbortController().signal };
  const scores: Score[] = [];
  for (const { query, korean, gold, secondary } of cases) {
    const labels = [...gold, ...secondary];
    const { hits, isWeak } = await index.find(query, scope, TOP);
    scores.push({
      name,
      ours: ndcg(hits, labels),
      weak: Number(isWeak),
      korean: ndcg((await index.find(korean, scope, TOP)).hits, labels),
      bm25: ndcg(bm25(query), labels),
      ripgrep: ndcg(ripgrep(root, repository.root, query), labels),
    });
  }
  await index.close();
  return scores;
}

/** Each label counts once, at its first matching result. */
function ndcg(results: readonly Span[], labels: readonly z.infer<typeof Label>[]): number {
  const places = labels.map(({ path, start = 1, end = Number.POSITIVE_INFINITY }) =>
    results.slice(0, TOP).findIndex((span) => span.path === path && span.startLine <= end && span.endLine >= start),
  );
  return gain([...new Set(places)].filter((place) => place >= 0)) / idealGain(labels.length);
}

function gain(places: readonly number[]): number {
  return places.reduce((sum, place) => sum + 1 / Math.log2(place + 2), 0);
}

function idealGain(labels: number): number {
  return gain(Array.from({ length: Math.min(labels, TOP) }, (_, place) => place));
}

/** Fixed windows and split identifiers; no stemming, stop words, paths or size limit. */
function plainBm25(root: string, paths: readonly string[]): (query: string) => Span[] {
  const wordsOf = (text: string): string[] =>
    (text.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? []).map((word) => word.toLowerCase());
  const windows = paths.flatMap((path) => {
    const lines = readFileSync(join(root, path), "utf8").split("\n");
    return Array.from({ length: Math.ceil(lines.length / WINDOW_LINES) }, (_, at) => {
      const [start, endLine] = [at * WINDOW_LINES, (at + 1) * WINDOW_LINES];
      return { path, startLine: start + 1, endLine, words: wordsOf(lines.slice(start, endLine).join("\n")) };
    });
  });
  const index = indexDocuments(windows.map(({ words }) => words));
  return (query) => {
    const scores = scoreDocuments(index, new Map(wordsOf(query).map((word) => [word, 1])));
    const scored = windows.map((window, at) => ({ ...window, score: scores[at] ?? 0 }));
    return scored.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
  };
}

/** The query as one fixed string, and whole files in order of their matching lines. */
function ripgrep(root: string, folder: string, query: string): Span[] {
  const args = ["--count", "--ignore-case", "--fixed-strings", "--sort=path", "--null", "-e", query, folder || "."];
  const { stdout, error } = spawnSync("rg", args, { cwd: root, encoding: "utf8" });
  if (error) throw new Error("This suite needs ripgrep (rg) on PATH.", { cause: error });
  return [...stdout.matchAll(/^(.+)\0(\d+)$/gm)]
    .sort((a, b) => Number(b[2]) - Number(a[2]))
    .map(([, path = ""]) => ({ path: posix.normalize(path), startLine: 1, endLine: Number.POSITIVE_INFINITY }));
}

function mean(scores: readonly Score[], of: Exclude<keyof Score, "name">): number {
  return scores.reduce((sum, score) => sum + score[of], 0) / scores.length;
}

function againstTarget(measure: string, value: number, target: number): Row {
  return { measure, value: value.toFixed(3), target: target.toFixed(2), met: value >= target };
}

function rowOf(name: string, scores: readonly Score[]): Row {
  return {
    measure: `NDCG@10, ${name} (${scores.length})`,
    value: mean(scores, "ours").toFixed(3),
    baseline: `BM25 ${mean(scores, "bm25").toFixed(3)}, ripgrep ${mean(scores, "ripgrep").toFixed(3)}`,
  };
}
