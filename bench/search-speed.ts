import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "tsup";
import * as z from "zod";
import { CodeIndex } from "../src/features/search/code-index.ts";
import { MAX_FILES, SearchError } from "../src/features/search/errors.ts";
import { generateTree } from "./search-tree.ts";
import type { Row } from "./table.ts";

const MAX_GROWTH = 12;
const MAX_BLOCKED_MS = 50;
/** Of one ripgrep scan. */
const MAX_REPEAT_SHARE = 0.7;
const figure = z.number();
const Session = z.object({
  firstMs: figure,
  firstCpuMs: figure,
  megabytes: figure,
  blockedMs: figure,
  progressReports: figure,
  repeatMs: figure,
  newWordsMs: figure,
  ripgrepMs: figure,
  cancelMs: figure,
});
type Session = z.infer<typeof Session>;

export async function measureSearchSpeed(withLargeTree: boolean): Promise<Row[]> {
  const scratch = mkdtempSync(join(tmpdir(), "jev-bench-"));
  try {
    // Bundled like the product, so that no TypeScript loader is in the figures.
    const entry = { session: join(import.meta.dirname, "search-session.ts") };
    const banner = { js: 'import { createRequire as r } from "node:module"; const require = r(import.meta.url);' };
    const outExtension = (): { js: string } => ({ js: ".mjs" });
    const bundle = { entry, banner, outExtension, outDir: scratch, noExternal: [/./], shims: true, target: "node20" };
    await build({ ...bundle, config: false, format: "esm", silent: true });
    const session = (tree: string, cache: string, runtime = process.execPath): Session => {
      const args = [join(scratch, "session.mjs"), join(scratch, tree), join(scratch, cache)];
      return Session.parse(JSON.parse(execFileSync(runtime, args, { encoding: "utf8" })));
    };

    const bytes = generateTree(join(scratch, "small"), 5000);
    const cold = session("small", "cache");
    const gain = cold.firstMs / session("small", "cache").firstMs;
    const bun = session("small", "bun-cache", join(import.meta.dirname, "../node_modules/.bin/bun"));
    const rows: Row[] = [
      atMost(`First query, 5,000 files (${Math.round(bytes / 1e6)} MB)`, cold.firstMs, 3000, "ms"),
      { measure: "Its processor time", value: `${Math.round(cold.firstCpuMs)} ms` },
      atMost("Peak memory", cold.megabytes, 300, "MB"),
      { measure: "Next session's first query", value: `${gain.toFixed(1)} × faster`, target: "3 ×", met: gain >= 3 },
      repeated("Repeated query", cold),
      { measure: "A later query with all new words", value: `${Math.round(cold.newWordsMs)} ms` },
      atMost("Longest block of the event loop", cold.blockedMs, MAX_BLOCKED_MS, "ms"),
      atMost("From cancel to stop", cold.cancelMs, MAX_BLOCKED_MS, "ms"),
      atMost("Bun: first query", bun.firstMs, 3000, "ms"),
      repeated("Bun: repeated query", bun),
      atMost("Bun: longest block", bun.blockedMs, MAX_BLOCKED_MS, "ms"),
      await refusal(join(scratch, "huge"), join(scratch, "cache")),
    ];
    if (!withLargeTree) return rows;
    generateTree(join(scratch, "large"), 50_000);
    const large = session("large", "cache");
    return [
      ...rows,
      atMost("First query, 50,000 files", large.firstMs, cold.firstMs * MAX_GROWTH, "ms"),
      atMost("Its processor time", large.firstCpuMs, cold.firstCpuMs * MAX_GROWTH, "ms"),
      atMost("Peak memory", large.megabytes, cold.megabytes * MAX_GROWTH, "MB"),
      {
        ...atMost("Repeated query", large.repeatMs, cold.repeatMs * MAX_GROWTH, "ms"),
        baseline: `ripgrep ${Math.round(large.ripgrepMs)} ms`,
      },
      atMost("Longest block of the event loop", large.blockedMs, MAX_BLOCKED_MS, "ms"),
      { measure: "Progress reports", value: String(large.progressReports), met: large.progressReports > 1 },
    ];
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** The files exist only in Git's index: the refusal comes before any is opened. */
async function refusal(root: string, cacheFolder: string): Promise<Row> {
  execFileSync("git", ["init", "--quiet", root]);
  const blob = execFileSync("git", ["-C", root, "hash-object", "-w", "--stdin"], {
    input: "",
    encoding: "utf8",
  }).trim();
  const names = Array.from({ length: MAX_FILES + 1 }, (_, file) => `src/file${file}.ts`).sort();
  const input = names.map((name) => `100644 ${blob}\t${name}\n`).join("");
  execFileSync("git", ["-C", root, "update-index", "--index-info"], { input });
  const scope = { folder: root, mayRead: () => true, signal: new AbortController().signal };
  const start = performance.now();
  const outcome = await new CodeIndex({ root, cacheFolder, maxFileBytes: 1 })
    .find("x", scope, 1)
    .catch((error) => error);
  const row = atMost("Refusal past the file limit", performance.now() - start, 1000, "ms");
  return outcome instanceof SearchError ? row : { ...row, value: "not refused", met: false };
}

function repeated(measure: string, { repeatMs, ripgrepMs }: Session): Row {
  return {
    ...atMost(measure, repeatMs, ripgrepMs * MAX_REPEAT_SHARE, "ms"),
    baseline: `${(repeatMs / ripgrepMs).toFixed(2)} × one ripgrep scan`,
  };
}

function atMost(measure: string, value: number, limit: number, unit: string): Row {
  return {
    measure,
    value: `${Math.round(value)} ${unit}`,
    target: `${Math.round(limit)} ${unit}`,
    met: value <= limit,
  };
}
