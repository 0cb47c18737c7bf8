import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { sandbox } from "../../support/real-host.ts";
import { assertEachExtendsTheLast, transcript } from "../../support/requests.ts";
import { configFor, edit, FILES, judgeServer, SKILLS } from "../../support/scenario.ts";
import { bash, call } from "../../support/scripted-model.ts";
import { FAULTS, misbehaviour } from "./misbehaviour.ts";

const SEED = 10;
const PROMPTS = 125;
const TURNS_PER_PROMPT = 8;
/** By then the code is compiled and the caches are full. */
const WARM_PROMPTS = 25;
/** The record of 800 more turns, and the collector's noise. A leak of the huge bodies alone is several times this. */
const MAX_EXTRA_BYTES = 12_000_000;

/** No two calls are the same, or senpi's own loop guard would speak. */
const STEPS = [
  (turn) => bash(`sh check.sh ${turn}`),
  (turn) => bash(`echo turn ${turn} >> turns.txt`),
  (turn) => edit(`draft ${turn}`),
  (turn) => edit(`fixed ${turn}`),
  (turn) => call("read", { path: "total.js", limit: turn + 9 }),
  (turn) => call("read", { path: `absent-${turn}.js` }),
];
const picks = fc.sample(fc.noBias(fc.nat(STEPS.length - 1)), { seed: SEED, numRuns: PROMPTS * TURNS_PER_PROMPT });

function repliesTo(prompt: number) {
  const turns = Array.from({ length: TURNS_PER_PROMPT - 1 }, (_, step) => prompt * TURNS_PER_PROMPT + step);
  return [...turns.map((turn) => STEPS[picks[turn]](turn)), `Done with ${prompt}.`];
}

async function longRun(options, beforeLastPrompt = () => {}) {
  const extensions = [readFileSync(new URL("probe.ts", import.meta.url), "utf8")];
  const models = [{ id: "scripted", contextWindow: 10_000_000 }];
  const settings = { defaultProvider: "mock", defaultModel: "scripted" };
  const box = await sandbox({ skills: SKILLS, files: FILES, extensions, models, settings, ...options });
  const { requests } = box.model;
  const session = await box.open();
  for (let prompt = 0; prompt < PROMPTS; prompt++) {
    if (prompt === WARM_PROMPTS) await session.command("/weigh");
    if (prompt === PROMPTS - 1) beforeLastPrompt();
    box.model.script(...repliesTo(prompt));
    await session.prompt(`Mend total number ${prompt}`);
    // A thousand whole requests would fill this process.
    if (prompt > 0) assertEachExtendsTheLast([requests.at(-1 - TURNS_PER_PROMPT), requests.at(-1)]);
    requests.fill(undefined, 0, -1);
  }
  await session.command("/weigh");
  const exitCode = await session.quit();
  const read = (path) => readFileSync(join(box.project, path), "utf8");
  const facts = read("../probe.jsonl")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const [warm, last] = facts.filter(({ bytes }) => bytes);
  const said = transcript(requests.at(-1)).filter((line) => !line.startsWith("user: [jev] "));
  return {
    results: {
      exitCode,
      turns: requests.length,
      said: said.map((line) => line.replaceAll(box.root, "")),
      files: ["total.js", "turns.txt"].map(read),
      strays: facts.filter(({ stray }) => stray),
    },
    growth: last.bytes - warm.bytes,
    timers: { live: last.live, ...facts.find(({ holding }) => holding) },
    errors: session.events.filter(({ type }) => type === "extension_error"),
    warnings: session.notifications.filter(({ level }) => level !== "info").map(({ message }) => message),
  };
}

test("1,000 turns against a judge that misbehaves in every way end as they do on the bare host", async () => {
  const { met, answer } = misbehaviour(SEED);
  let handler = answer;
  const judge = await judgeServer((request) => handler(request));
  const config = configFor(judge, {
    limits: { timeoutMs: 300 },
    checks: [{ pattern: "sh check.sh", kind: "test" }],
    includeToolOutput: true,
  });
  // The host then quits with a request in flight.
  const hang = () => {
    handler = FAULTS.hang;
  };
  const [bare, run] = await Promise.all([longRun({ plugin: false }), longRun({ config }, hang)]);
  const megabytes = ({ growth }) => (growth / 1e6).toFixed(1);
  console.info(`${met.length} judge calls. The heap grew by ${megabytes(run)} MB; bare, by ${megabytes(bare)} MB.`);

  expect(bare.results).toMatchObject({ exitCode: 0, turns: 1000, strays: [] });
  expect(run.results).toEqual(bare.results);
  expect(Object.keys(FAULTS).filter((fault) => met.filter((name) => name === fault).length < 2)).toEqual([]);
  expect(run.errors).toEqual([]);
  expect(run.warnings.join()).toContain("The judge at");
  expect(run.warnings.filter((warning) => !/^Jev: (The judge at|`.*` failed)/.test(warning))).toEqual([]);
  expect(run.growth - Math.max(bare.growth, 0)).toBeLessThan(MAX_EXTRA_BYTES);
  expect(run.timers.started).toBeGreaterThan(0);
  expect(run.timers.live).toBeLessThan(10);
  expect(run.timers.holding).toEqual([]);
});
