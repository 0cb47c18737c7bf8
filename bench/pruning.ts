import { join } from "node:path";
import * as z from "zod";
import { HistoryReader } from "../src/adapters/pi/history-reader.ts";
import { anchorOf, type Message } from "../src/adapters/pi/messages.ts";
import { boundTokens, invalidated, leaveOut } from "../src/adapters/pi/signed-thinking.ts";
import { render } from "../src/adapters/pi/view.ts";
import { PI_VOCABULARY } from "../src/adapters/pi/vocabulary.ts";
import { configSchema } from "../src/config/schema.ts";
import { plan } from "../src/features/prune/planner.ts";
import { Rules } from "../src/features/prune/rules.ts";
import { playbackHarness } from "../src/runtime/playback.ts";
import { startSession } from "../src/runtime/start.ts";
import { USUAL_RATIOS } from "../src/transcript/cache-price.ts";
import { ContextWindow } from "../src/transcript/context-window.ts";
import type { Stub } from "../src/transcript/edits.ts";
import type { HistoryItem } from "../src/transcript/history.ts";
import { readJsonLines } from "./data.ts";
import { asLoaded } from "./judging.ts";
import type { Row } from "./table.ts";
import { readTrajectories, type Trajectory } from "./trajectories.ts";

const CACHE_READ = 0.1;
const CACHE_WRITE = 1.25;
const OUTPUT = 5;
const WINDOW_TOKENS = 200_000;
const PLACE = { cwd: "/project", home: "/home/user", vocabulary: PI_VOCABULARY };
const CONFIG = configSchema.parse({ mode: "off" });

const entrySchema = z.object({
  type: z.string(),
  message: z.looseObject({ role: z.string() }).optional(),
  summary: z.string().optional(),
  firstKeptEntryIndex: z.number().optional(),
});
type Saved = z.output<typeof entrySchema>;

function sessionOf({ request, steps }: Trajectory): Saved[] {
  const turns = steps.flatMap(({ tool, input, output, isError }, index) => [
    { role: "assistant", timestamp: index, content: [{ type: "toolCall", id: "c", name: tool, arguments: input }] },
    { role: "toolResult", timestamp: index, toolCallId: "c", content: [{ type: "text", text: output }], isError },
  ]);
  return [{ role: "user", timestamp: 0, content: request ?? "" }, ...turns].map((message) => ({
    type: "message",
    message,
  }));
}

/** Characters over four, and not the estimate that the planner itself uses. */
function billedTokens({ content }: Message): number {
  const parts = Array.isArray(content) ? content : [{ text: content ?? "" }];
  return parts.map((part) => part.text ?? part.thinking ?? JSON.stringify(part.arguments) ?? "").join("").length / 4;
}

/** A provider whose cache never expires, and holds the longest prefix shared with the request before. */
class Bill {
  total = 0;
  tokens = 0;
  #last: readonly Message[] = [];

  send(request: readonly Message[]): void {
    let isCached = true;
    this.tokens = 0;
    for (const [index, message] of request.entries()) {
      isCached &&= message === this.#last[index] || JSON.stringify(message) === JSON.stringify(this.#last[index]);
      const tokens = billedTokens(message);
      this.tokens += tokens;
      this.total += tokens * (isCached ? CACHE_READ : CACHE_WRITE);
    }
    this.#last = [...request];
  }
}

interface Replayed {
  readonly bare: number;
  readonly pruned: number;
  readonly requests: number;
  readonly batches: number;
  readonly stubbedReads: number;
  readonly readAgain: number;
  readonly milliseconds: number[];
}

async function replay(saved: readonly Saved[]): Promise<Replayed> {
  const entries = saved.map((entry, at) => ({
    ...entry,
    id: `${at}`,
    firstKeptEntryId: `${entry.firstKeptEntryIndex}`,
  }));
  const reader = new HistoryReader();
  const history: HistoryItem[] = [];
  const harness = playbackHarness({
    place: PLACE,
    env: {},
    catalogue: () => ({ skills: [], tools: [] }),
    warn: console.error,
  });
  const session = await startSession(
    { ...harness, store: { ...harness.store, history: () => history } },
    asLoaded(CONFIG),
    [],
  );
  const index = session.edits.conversation();
  const rules = new Rules(CONFIG.dcp, PLACE);
  const [bare, pruned] = [new Bill(), new Bill()];
  const stubs: Stub[] = [];
  const lost = new Set<string>();
  const stubbedReads: { paths: readonly string[]; callsBefore: number }[] = [];
  const milliseconds: number[] = [];
  let messages: Message[] = [];
  let warm = true;
  let batches = 0;
  for (const [at, { type, message, summary, firstKeptEntryIndex }] of entries.entries()) {
    if (type === "compaction") {
      const kept = entries.slice(firstKeptEntryIndex, at).flatMap((entry) => entry.message ?? []);
      messages = [{ role: "user", content: summary }, ...kept];
      warm = false;
    }
    if (message?.role === "assistant") {
      const started = performance.now();
      history.push(...entries.slice(history.length, at).map((entry) => reader.read(entry)));
      const holding = new ContextWindow(session.edits.conversation().heldTurns, stubs, lost);
      const window = { size: WINDOW_TOKENS, used: pruned.tokens, harnessClears: false };
      const { batch = [] } = plan(holding, rules.candidates(holding), { warm, prices: USUAL_RATIOS }, window) ?? {};
      const before = batch.length > 0 ? render(messages, stubs) : undefined;
      stubs.push(...batch.map(({ stub }) => stub));
      const rendered = render(messages, stubs);
      for (const reply of before ? invalidated(before, rendered) : []) {
        if (!lost.has(anchorOf(reply))) pruned.total += boundTokens(reply) * OUTPUT;
        lost.add(anchorOf(reply));
      }
      const view = leaveOut(rendered, lost, new Set());
      milliseconds.push(performance.now() - started);
      for (const { call, rule } of batch) {
        const isLastCopy = rule === "old" && call.action.kind !== "search" && call.action.reads.length > 0;
        if (isLastCopy) stubbedReads.push({ paths: call.action.reads, callsBefore: index.calls.length });
      }
      batches += batch.length > 0 ? 1 : 0;
      bare.send(messages);
      pruned.send(view);
      warm = true;
    }
    if (message) messages.push(message);
  }
  const readAgain = stubbedReads.filter(({ paths, callsBefore }) =>
    index.calls.slice(callsBefore).some(({ action }) => action.reads.some((path) => paths.includes(path))),
  );
  const counts = {
    requests: milliseconds.length,
    batches,
    stubbedReads: stubbedReads.length,
    readAgain: readAgain.length,
  };
  return { bare: bare.total, pruned: pruned.total, milliseconds, ...counts };
}

function ratioRow(measure: string, ratio: number, target: number): Row {
  return {
    measure,
    value: ratio.toFixed(3),
    baseline: "1",
    target: `at most ${target.toFixed(2)}`,
    met: ratio <= target,
  };
}

function rowsOf(name: string, runs: readonly Replayed[], target: number): Row[] {
  const total = (field: Exclude<keyof Replayed, "milliseconds">): number =>
    runs.reduce((sum, run) => sum + run[field], 0);
  const times = runs.flatMap((run) => run.milliseconds).sort((one, other) => one - other);
  const at = (share: number): string => (times[Math.floor(times.length * share)] ?? 0).toFixed(2);
  return [
    ratioRow(`${name}: billed input`, total("pruned") / total("bare"), target),
    { measure: `${name}: batches`, value: `${total("batches")} in ${total("requests")} requests` },
    {
      measure: `${name}: stubbed reads whose file was read again`,
      value: `${total("readAgain")} of ${total("stubbedReads")}`,
    },
    { measure: `${name}: ms to index, plan and render`, value: `median ${at(0.5)}, p99 ${at(0.99)}` },
  ];
}

export async function measurePruning(dataDir: string): Promise<Row[]> {
  const mini: Replayed[] = [];
  for (const run of readTrajectories(dataDir, "traj-mini-swe")) mini.push(await replay(sessionOf(run)));
  const session = readJsonLines(join(dataDir, "traj-pi", "before-compaction.session.jsonl"), entrySchema);
  const pi = await replay(session);
  const bound = await replay(
    session.map((entry) => ({ ...entry, message: entry.message && { ...entry.message, model: "claude-opus-5-5" } })),
  );
  const worst = Math.max(...[pi, bound, ...mini].map((run) => run.pruned / run.bare));
  return [
    ...rowsOf("pi session", [pi], 0.7),
    ...rowsOf("pi session, thinking bound", [bound], 0.7),
    ...rowsOf("mini-swe", mini, 0.9),
    ratioRow("worst run", worst, 1.1),
  ];
}
