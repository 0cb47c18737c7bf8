import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Host, HostContext } from "../src/adapters/pi/api.ts";
import { Bridge } from "../src/adapters/pi/bridge.ts";
import type { Entry } from "../src/adapters/pi/entries.ts";
import { PiHarness } from "../src/adapters/pi/harness.ts";
import type { Message } from "../src/adapters/pi/messages.ts";
import { ruleWatch } from "../src/features/permissions/rule-watch-feature.ts";
import { pins } from "../src/features/pins/feature.ts";
import { prune } from "../src/features/prune/feature.ts";
import { PathRules } from "../src/lib/paths/rules.ts";
import { readSettings } from "../src/runtime/settings.ts";
import { startSession } from "../src/runtime/start.ts";
import { median, quantile, type Row } from "./table.ts";

const SAMPLES = 300;
const FILES = 200;
/** The handlers' budget: 2 ms at 1,000 messages, and no worse than linear past that. A call is two messages. */
const BUDGET_MS_PER_CALL = 2 / 500;
const RULES = 500;
const TEXT = "export const answer = compute(question);\n".repeat(50);

const p99 = (times: number[]): number => quantile(times, 0.99);

async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The handlers and the view over a made-up session of `calls` reads, under the files that `cwd` holds. */
async function measureSession(setup: string, cwd: string, calls: number): Promise<Row[]> {
  const branch: Entry[] = [];
  const messages: Message[] = [];
  const started = Date.now();
  const addCall = (): void => {
    const timestamp = started + messages.length;
    const path = `src/${(messages.length / 2) % FILES}.ts`;
    const call = { type: "toolCall", id: `c${timestamp}`, name: "read", arguments: { path } };
    const reply = { role: "assistant", timestamp, content: [call], usage: { cacheRead: 1000 }, stopReason: "toolUse" };
    const result = { role: "toolResult", timestamp, toolCallId: call.id, content: [{ type: "text", text: TEXT }] };
    messages.push(reply, result);
    branch.push({ type: "message", message: reply }, { type: "message", message: result });
  };
  const host = {
    registerTool: () => undefined,
    appendEntry: (customType: string, data: unknown) => branch.push({ type: "custom", customType, data }),
  };
  const sessionManager = { getBranch: () => branch, getSessionId: () => `bench-${calls}` };
  const context = { cwd, sessionManager, isProjectTrusted: () => true } as unknown as HostContext;
  while (messages.length < 2 * calls) addCall();
  const harness = new PiHarness(host as unknown as Host, context);
  const loaded = await readSettings(harness, { maintain: false });
  const session = await startSession(harness, loaded, [ruleWatch, pins, prune]);
  const bridge = new Bridge(session, harness);
  const request = async (): Promise<unknown> => {
    const [message = { role: "" }, ...toolResults] = messages.slice(-2);
    await bridge.turn_end({ message, toolResults });
    return bridge.context({ messages }, context);
  };
  const flush = (): unknown => session.features.stateOf(pins).flush();

  const first = await timed(request);
  await flush();
  const times: number[] = [];
  for (let sample = 0; sample < SAMPLES; sample++) {
    addCall();
    times.push(await timed(request));
  }
  const exported = await timed(flush);
  const exports = existsSync(join(cwd, ".contexty"));
  await session.close();
  const [time, budget, size] = [
    p99(times),
    calls * BUDGET_MS_PER_CALL,
    `${calls.toLocaleString("en")} calls, ${setup}`,
  ];
  return [
    { measure: `a request at ${size}, p50`, value: `${median(times).toFixed(2)} ms` },
    {
      measure: `a request at ${size}, p99`,
      value: `${time.toFixed(2)} ms`,
      target: `${budget} ms`,
      met: time < budget,
    },
    { measure: `first request after a resume at ${size}`, value: `${first.toFixed(0)} ms` },
    ...(exports ? [{ measure: `background export at ${size}`, value: `${exported.toFixed(0)} ms` }] : []),
  ];
}

async function measureRules(cwd: string): Promise<Row> {
  const patterns = Array.from({ length: RULES }, (_, at) => ({ path: at % 2 ? `lib/${at}` : `**/*.x${at}` }));
  const rules = new PathRules(patterns, { cwd, home: cwd });
  const times: number[] = [];
  for (let at = 0; at < 10 * SAMPLES; at++)
    times.push(await timed(() => rules.matches(join(cwd, `src/${at % (2 * FILES)}.ts`))));
  const time = p99(times);
  return {
    measure: `matching a path against ${RULES} rules, p99`,
    value: `${time.toFixed(2)} ms`,
    target: "1 ms",
    met: time < 1,
  };
}

export async function measureControl(): Promise<Row[]> {
  const cwd = realpathSync(mkdtempSync(join(tmpdir(), "jev-bench-")));
  const home = process.env.HOME;
  // A session reads and may create the user's config.
  process.env.HOME = join(cwd, "home");
  try {
    for (const folder of ["src", ".omo"]) mkdirSync(join(cwd, folder));
    for (let at = 0; at < FILES; at++) writeFileSync(join(cwd, `src/${at}.ts`), TEXT);
    const rows: Row[] = [];
    const measure = async (setup: string): Promise<void> => {
      for (const calls of [500, 10_000]) rows.push(...(await measureSession(setup, cwd, calls)));
    };
    await measure("defaults");
    const config = join(cwd, ".omo/jev-plugin.jsonc");
    writeFileSync(config, '{"dcp": {"enabled": true, "pruneNotification": "off"}}');
    await measure("pruning");
    rmSync(config);
    mkdirSync(join(cwd, ".contexty"));
    writeFileSync(join(cwd, ".contexty/bans.json"), '{"bans": ["src/7.ts", "*.pem"]}');
    writeFileSync(join(cwd, ".contexty/pins.json"), '{"pins": [{"path": "src/1.ts"}]}');
    await measure("bans and a pin");
    return [...rows, await measureRules(cwd)];
  } finally {
    process.env.HOME = home;
    rmSync(cwd, { recursive: true });
  }
}
