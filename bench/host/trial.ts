// One run of a workload in the real host, bare or with the built plugin.
import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as nextTick } from "node:timers/promises";
import { promisify } from "node:util";
import { STARTERS } from "../../src/features/permissions/starters.ts";
import { commitAll } from "../../test/support/git-project.ts";
import { CHECKOUT, host } from "../../test/support/host.ts";
import { type JudgeHandler, startJudgeServer } from "../../test/support/judge-server.ts";
import { type ModelRequest, notesIn } from "../../test/support/requests.ts";
import { Sandbox, type SandboxOptions } from "../../test/support/sandbox.ts";
import type { ScriptedModel } from "../../test/support/scripted-model.ts";
import type { Row } from "../table.ts";
import type { Readings } from "./probe.ts";
import { FILES, filesOf, savedSession, skillsOf, type Workload } from "./workloads.ts";

export const PLUGIN_SETUPS = ["defaults", "everything on"] as const;
export const SETUPS = ["bare", ...PLUGIN_SETUPS] as const;
export type Setup = (typeof SETUPS)[number];

export interface Trial extends Readings {
  /** Requests that did not start with the one before. */
  readonly breaks: number;
  readonly notes: number;
  readonly judgeCalls: number;
  readonly stderr: string;
}

/** But for code search, which cannot be combined with the switches, and does nothing until it is called. */
const EVERYTHING = {
  mode: "act",
  decisions: {
    toolActivation: true,
    toolPreflight: true,
    modelRouting: true,
    thinkingLevel: true,
    completionFollowUp: true,
  },
  display: { decisions: true },
  includeToolOutput: true,
  includeToolErrors: true,
  skillRerank: true,
  dcp: { enabled: true },
  tls: { shortenResults: true },
  aasm: { mode: "active" },
  acpm: { defaultPreset: "no-secrets" },
};

const PROBE = join(CHECKOUT, "bench/host/probe.ts");
const WAITING_EVENTS = new Set(["input", "before_agent_start", "context", "tool_call"]);

const WISHES = {
  ".contexty/permissions.json": { version: 1, presets: STARTERS },
  ".contexty/bans.json": { bans: ["*.pem", "private"] },
  ".contexty/pins.json": { pins: [{ path: "check.sh" }] },
};

/** A Git project whose host never compacts, so that a session reaches its full length. */
export async function sandboxFor(setup: Setup, endpoint: string | undefined, more: SandboxOptions): Promise<Sandbox> {
  const isFull = setup === "everything on";
  const box = await Sandbox.create({
    plugin: false,
    config: {
      mode: "advise",
      checks: [{ pattern: "sh check.sh", kind: "test" }],
      provider: { jev_compatible: { endpoint } },
      ...(isFull && EVERYTHING),
    },
    models: [{ id: "scripted", contextWindow: 100_000_000 }],
    settings: { defaultProvider: "mock", defaultModel: "scripted" },
    ...more,
    files: { ...FILES, ...(isFull && WISHES), ...more.files },
  });
  commitAll(box.project);
  return box;
}

/** A request's tools and messages, left open at the end so that a longer conversation starts with it. */
function prefixOf(request: ModelRequest | undefined): string {
  return JSON.stringify([request?.tools, request?.messages]).slice(0, -"]]".length);
}

/** Compares requests as they come and lets them go, since thousands of whole ones would fill this process. */
async function countBreaks(model: ScriptedModel, turns: number): Promise<number> {
  let breaks = 0;
  let last = "";
  for (let turn = 0; turn < turns; turn++) {
    await model.received(turn + 1);
    // The reply goes first.
    await nextTick();
    const next = prefixOf(model.requests[turn]);
    if (next.slice(0, last.length) !== last) breaks += 1;
    last = next;
    if (turn > 0) delete model.requests[turn - 1];
  }
  return breaks;
}

/** Resolves to stderr. In the sandbox's JSON mode, printing and reading every event would be timed too. */
async function runPlainly({ project, env }: Sandbox, args: readonly string[]): Promise<string> {
  const [program = "", ...leading] = host.command;
  const running = promisify(execFile)(program, [...leading, "--approve", ...args], { cwd: project, env });
  running.child.stdin?.end();
  return (await running).stderr;
}

/** With no `answer`, the embedded judge answers. */
export async function trial(workload: Workload, setup: Setup, answer?: JudgeHandler): Promise<Trial> {
  const { prompts, replies, skills, earlierMessages, otherFiles = 0 } = workload;
  const judge = answer && (await startJudgeServer(answer));
  const box = await sandboxFor(setup, judge?.url, {
    replies: [...replies],
    skills: skillsOf(skills),
    files: filesOf(otherFiles),
  });
  try {
    const [readings, session] = [join(box.root, "readings.json"), join(box.root, "saved.jsonl")];
    box.env.BENCH_READINGS = readings;
    if (setup !== "bare") box.env.BENCH_PLUGIN = join(CHECKOUT, "index.js");
    if (earlierMessages) writeFileSync(session, savedSession(earlierMessages, box.project));
    const breaks = countBreaks(box.model, replies.length);
    const stderr = await runPlainly(box, ["--session", session, "-e", PROBE, "-p", ...prompts]);
    const { requests } = box.model;
    if (requests.length < replies.length || /internal error|could not start|until .* mended/.test(stderr))
      throw new Error(`${workload.name}, ${setup}: the run went wrong, in ${requests.length} turns.\n${stderr}`);
    if (JSON.stringify(requests.at(-1)).includes("[jev] Not run"))
      throw new Error(`${workload.name}, ${setup}: a call was refused, so its work was not timed.`);
    return {
      ...(JSON.parse(readFileSync(readings, "utf8")) as Readings),
      breaks: await breaks,
      notes: notesIn(requests.at(-1)).length,
      judgeCalls: judge?.requests.length ?? 0,
      stderr,
    };
  } finally {
    await Promise.all([box.close(), judge?.close()]);
  }
}

/**
 * The setups take turns, so that a change in the machine's load falls on them all. Everything on, which may wait
 * for the judge at each write, runs only in every `stride`th round.
 */
export async function interleaved<Result>(
  rounds: number,
  measure: (setup: Setup) => Promise<Result>,
  stride = 1,
): Promise<Record<Setup, Result[]>> {
  const results: Record<Setup, Result[]> = { bare: [], defaults: [], "everything on": [] };
  for (let round = 0; round < rounds; round++) {
    const setups = SETUPS.filter((setup) => setup !== "everything on" || round % stride === 0);
    for (const setup of setups) results[setup].push(await measure(setup));
  }
  return results;
}

/** The times of the handlers that held the agent for most of a wait of this length. */
export function waitsIn({ handlers }: Trial, waitMs: number): number[] {
  return handlers.filter(([event, ms]) => WAITING_EVENTS.has(event) && ms > 0.8 * waitMs).map(([, ms]) => ms);
}

/** For a budget that binds default settings. With everything on, a figure is only reported. */
export function budgeted(setup: Setup, target: string, met: boolean): Pick<Row, "target" | "met"> {
  return setup === "defaults" ? { target, met } : {};
}
