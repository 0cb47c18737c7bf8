// One session's searches, in a process of its own so that its memory and cold start are real. Prints one JSON line.
import { spawnSync } from "node:child_process";
import { CodeIndex } from "../src/features/search/code-index.ts";
import { median } from "./table.ts";

const QUERIES = ["where the session token is saved", "parse config file", "handleRequest", "cache the query result"];
/** No two share a word, so nothing that the index remembers of a query helps the next. */
const NEW_QUERIES = [
  "update user state",
  "client route error",
  "load message list",
  "create event node",
  "server option type",
];
const REPEATS = 15;

const [root = "", cacheFolder = ""] = process.argv.slice(2);
const index = new CodeIndex({ root, cacheFolder, maxFileBytes: 64 * 1024 });
let progressReports = 0;
const scope = { folder: root, mayRead: () => true, signal: new AbortController().signal };

let blockedMs = 0;
let lastTick = performance.now();
const ticker = setInterval(() => {
  blockedMs = Math.max(blockedMs, performance.now() - lastTick);
  lastTick = performance.now();
}, 1);

async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

const cpuAtStart = process.cpuUsage();
const firstMs = await timed(() => index.find(QUERIES[0] ?? "", { ...scope, onProgress: () => progressReports++ }, 10));
const { user, system } = process.cpuUsage(cpuAtStart);
const firstCpuMs = (user + system) / 1000;
await index.saved();
clearInterval(ticker);
const megabytes = process.resourceUsage().maxRSS / 1024;

const ours: number[] = [];
const ripgrep: number[] = [];
for (let repeat = 0; repeat < REPEATS; repeat++) {
  const query = QUERIES[repeat % QUERIES.length] ?? "";
  ours.push(await timed(() => index.find(query, scope, 10)));
  // Timed by the shell, which leaves out what it costs this large process to start another.
  const scan = 'TIMEFORMAT=%R; time rg --count --ignore-case --fixed-strings -e "$0" "$1"';
  ripgrep.push(Number(spawnSync("bash", ["-c", scan, query, root], { encoding: "utf8" }).stderr) * 1000);
}
const withNewWords: number[] = [];
for (const query of NEW_QUERIES) withNewWords.push(await timed(() => index.find(query, scope, 10)));
await index.close();

const cancel = new AbortController();
let cancelledAt = Number.NaN;
const fresh = new CodeIndex({ root, cacheFolder: `${cacheFolder}-cancelled-${process.pid}`, maxFileBytes: 64 * 1024 });
const pressEscape = (done: number): void => {
  if (done > 0) return;
  cancelledAt = performance.now() + 100;
  setTimeout(() => cancel.abort(), 100);
};
await fresh.find("token", { ...scope, signal: cancel.signal, onProgress: pressEscape }, 10).catch(() => undefined);
const cancelMs = performance.now() - cancelledAt;
await fresh.close();

const medians = { repeatMs: median(ours), newWordsMs: median(withNewWords), ripgrepMs: median(ripgrep) };
console.log(JSON.stringify({ firstMs, firstCpuMs, megabytes, blockedMs, progressReports, cancelMs, ...medians }));
