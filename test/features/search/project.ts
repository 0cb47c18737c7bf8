import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { CodeIndex } from "../../../src/features/search/code-index.ts";
import { search } from "../../../src/features/search/search.ts";
import { gitInit, SOURCES } from "./judges.ts";

export const pathsOf = ({ results }) => results.map(({ path }) => path);

/** A scratch Git project. `open` starts another session on it, with the same saved index. */
export function project(files: Record<string, string | Buffer> = SOURCES) {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "jev-search-")));
  const [root, cacheFolder] = [join(scratch, "project"), join(scratch, "cache")];
  const indexes: CodeIndex[] = [];
  onTestFinished(async () => {
    await Promise.all(indexes.map((index) => index.close()));
    rmSync(scratch, { recursive: true });
  });
  const write = (path, text) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  };
  const open = (maxFileBytes = 65_536) => {
    const index = new CodeIndex({ root, cacheFolder, maxFileBytes });
    indexes.push(index);
    const defaults = { index, root, cwd: root, limit: 10, mayRead: () => true, signal: new AbortController().signal };
    return { index, find: (query, options = {}) => search({ ...defaults, query, ...options }) };
  };
  gitInit(root);
  for (const [path, text] of Object.entries(files)) write(path, text);
  return { root, cacheFolder, write, open, ...open() };
}
