import { rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { historyOf } from "../../../src/adapters/pi/history-reader.ts";
import * as outcomes from "../../../src/adapters/pi/outcome.ts";
import { PI_VOCABULARY } from "../../../src/adapters/pi/vocabulary.ts";
import * as actions from "../../../src/evidence/action.ts";
import * as steps from "../../../src/evidence/step.ts";
import { audit } from "../../../src/features/audit/audit.ts";
import { GUARDED, PRESETS, project } from "../../features/permissions/project.ts";
import { act, read, script, sh } from "../../support/story.ts";
import { type Run, SKILL, StandInHost, TOOLS } from "./stand-in-host.ts";

afterEach(() => vi.unstubAllEnvs());

function machine(config = {}, files = {}) {
  const settings = { mode: "advise", provider: { selected: "local" }, autoUpdate: false, ...config };
  const place = project({ ...files, "~/.omo/jev-plugin.jsonc": settings });
  rmSync(join(place.cwd, ".git"), { recursive: true });
  for (const name of ["HOME", "USERPROFILE"]) vi.stubEnv(name, place.home);
  for (const name of ["JEV_ACPM_PARENT", "XDG_CACHE_HOME"]) vi.stubEnv(name, undefined);
  vi.stubEnv("PI_OFFLINE", "1");
  return place;
}

const change = (path, oldText, newText) => act("edit", { path, edits: [{ oldText, newText }] });
const FAILING = "FAIL src/a.test.ts\nTests: 1 failed, 4 passed, 5 total";
const PASSING = "Tests: 5 passed, 5 total";
const fail = sh("npm test", FAILING, 1);
const pass = sh("npm test", PASSING);
const fix = change("src/a.ts", "a", "b");
const skip = change("src/a.test.ts", 'it("adds", () => {', 'it.skip("adds", () => {');
const missing = sh("jq . a.json", "bash: jq: command not found", 127);
const background = act("bash", { command: "npm test" }, "Command running in background with ID: job1");
const poll = act("bash_output", { bash_id: "job1" }, `status: exited exit_code: 1\n${FAILING}`);
const LOOP_WARNING = { type: "loop-guard:notice", notice: "You are looping." };
const jobEnd = (code, output) => ({
  type: "background-terminal",
  notice: `<system-reminder>Background terminal session job1 finished: exited (exit code ${code}).\nFinal output:\n${output}</system-reminder>`,
});

const plainCall = fc
  .tuple(
    fc.constantFrom(
      ...[fail, fail, pass, pass, fix, skip, missing, background],
      change("src/a.ts", "b", "a"),
      change("src/b.ts", "c", "d"),
      read("src/a.ts"),
      read(SKILL.filePath),
      sh("npm test | tail -1", ""),
      sh("npx tsc", "src/a.ts(1,1): error TS2304: Cannot find name 'x'.", 2),
      sh("git commit -am Fix", "[main 1a2b3c4] Fix"),
      poll,
    ),
    fc.nat(7),
  )
  .map(([call, die]) => (die === 7 ? { ...call, isRefused: true } : call));
const call = fc.oneof(
  { weight: 4, arbitrary: plainCall },
  { weight: 1, arbitrary: fc.array(plainCall, { maxLength: 3 }).map((inner) => script(...inner)) },
);
const prompt = fc.constantFrom("Fix the total", "Fill in this PDF form", "continue", "continue", "Skip that test");
const arrival = fc.oneof(
  fc.record({ typed: prompt }),
  fc.record({ injected: prompt }),
  fc.constantFrom(jobEnd(0, PASSING), jobEnd(1, FAILING), LOOP_WARNING),
);
/** The same words, queued by a person and an extension at once, cannot be told apart. */
const arrivals = fc
  .array(arrival, { maxLength: 2 })
  .filter((all) => !all.some(({ typed }) => typed && all.some(({ injected }) => injected === typed)));
const turn = fc.record({
  calls: fc.oneof(fc.tuple(call), fc.array(call, { minLength: 1, maxLength: 3 })),
  arrivals: fc.oneof({ weight: 2, arbitrary: fc.constant([]) }, { weight: 1, arbitrary: arrivals }),
});
/** Random calls seldom make a loop or a weakened test. */
const habit = fc
  .constantFrom(
    [fail, fail, fail],
    [fail, skip, pass],
    [fix, fail],
    [fix, pass],
    [fix, background],
    [fix, script(background)],
    [fix, script(background), poll],
    [fix, background, script(poll)],
    [fix, script(background), script(poll)],
  )
  .map((calls) => calls.map((one) => ({ calls: [one] })));
const run: fc.Arbitrary<Run> = fc.record({
  prompt,
  isInjected: fc.nat(4).map((die) => die === 4),
  turns: fc.array(fc.oneof(fc.tuple(turn), fc.tuple(turn), habit), { maxLength: 4 }).map((parts) => parts.flat()),
  reply: fc.constantFrom("Done.", "All tests pass.", "One test still fails. Shall I skip it?"),
  stop: fc.option(fc.record({ by: fc.constantFrom("kill", "esc", "exit"), at: fc.noBias(fc.nat(50)) }), {
    nil: undefined,
  }),
});
/** An audit also gives the note that the next request would carry, so the session ends with a request. */
const LAST: Run = { prompt: "continue", turns: [], reply: "All tests pass." };

/** Plays the runs on a host, and expects the same of an audit, in the same places. Gives the notes' advisors and the cards' reasons. */
async function expectSame(place, name, runs: Run[]): Promise<string[]> {
  const host = new StandInHost(name, place.cwd);
  for (const each of [...runs, LAST]) await host.play(each);
  await host.exit();
  const live = host.entries.flatMap(({ customType, content, details, data }, at) => {
    const time = host.entries.slice(0, at).findLast(({ message }) => message)?.timestamp;
    if (customType === "jev:advice") return { time, text: content, kinds: [details.advisor] };
    return customType === "jev:card" ? { time, text: textOf(data), kinds: data.reasons } : [];
  });

  const history = () => historyOf(host.entries);
  const { said } = await audit(
    { cwd: place.cwd, vocabulary: PI_VOCABULARY, tools: new Set(TOOLS), history },
    {
      ...place,
      env: {},
      archive: { installedSkills: async () => [{ ...SKILL, path: SKILL.filePath, body: () => "" }] },
      projectTrusted: true,
      useJudge: false,
      warn: (text) => host.warnings.push(text),
    },
  );
  expect(host.warnings).toEqual([]);
  expect(said.map((one) => [one.time, textOf(one)])).toEqual(live.map(({ time, text }) => [time, text]));
  return live.flatMap(({ kinds }) => kinds);
}

const textOf = ({ text, title, lines }) => text ?? [title, ...lines].join("\n");

test("an audit gives the notes and cards of the live run, however that was stopped and resumed", async () => {
  const place = machine();
  const kinds = [];
  const sessions = fc.array(run, { minLength: 1, maxLength: 3 });
  const property = fc.asyncProperty(fc.constantFrom("pi", "senpi"), sessions, async (name, runs) => {
    kinds.push(...(await expectSame(place, name, runs)));
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
  expect(kinds).toEqual(expect.arrayContaining(["skills", "loopDetection", "claim", "failure"]));
});

const runOf = (calls, more = {}): Run => ({
  prompt: "Fix the total",
  turns: calls.map((one) => (one.calls ? one : { calls: [one] })),
  reply: "Done.",
  ...more,
});
const LOOP = [fail, fail, fail];
const PDF = "Fill in this PDF form";
const during = (...arrivals) => ({ calls: [read("src/a.ts")], arrivals });

// Too rare for a short random search.
test.for([
  ["Esc comes before a note's request", [runOf(LOOP, { stop: { by: "esc", at: 31 } })]],
  ["a kill comes before a note's request", [runOf(LOOP, { stop: { by: "kill", at: 35 } })]],
  ["a kill comes after a note is sent", [runOf(LOOP, { stop: { by: "kill", at: 39 } })]],
  ["a kill leaves a prompt unanswered", [runOf([], { prompt: PDF, stop: { by: "kill", at: 4 } })]],
  ["the host warns of a loop", [runOf([{ calls: [fail], arrivals: [LOOP_WARNING] }, ...LOOP])]],
  ["an extension opens the session", [runOf([during({ typed: PDF })], { isInjected: true })]],
  ["an extension repeats itself", [runOf([during({ injected: PDF }, { injected: PDF })])]],
  [
    "a person types what an extension never got to say",
    [runOf([during({ injected: PDF })], { stop: { by: "kill", at: 11 } }), runOf([], { prompt: PDF })],
  ],
  ["a script starts a job", [runOf([fix, script(background), during(jobEnd(1, FAILING))])]],
  ["a script polls a job", [runOf([fix, background, script(poll)])]],
] as const)("and when %s", async ([, runs]) => {
  await expectSame(machine(), "pi", runs);
});

test.for(["pi", "senpi"])("on %s, with pruning, bans and a preset on, a call is read once", async (name) => {
  const rules = { [PRESETS]: { presets: [GUARDED] }, ".contexty/bans.json": { bans: ["docs/guide.md"] } };
  const host = new StandInHost(name, machine({ dcp: { enabled: true } }, rules).cwd);
  const spies = [vi.spyOn(actions, "parseAction"), vi.spyOn(outcomes, "outcomeOf"), vi.spyOn(steps, "deriveStep")];
  const turns = [[read("src/a.ts"), sh("ls src")], [fix], [fail], [read("src/a.ts")], [pass]].map((calls) => ({
    calls,
  }));
  const refused = { calls: [read("private/a"), read("docs/guide.md")] };
  await host.play({ prompt: "Fix the total", turns, reply: "Done." });
  await host.play({ prompt: "Check it again", turns: [...turns, refused], reply: "Done." });
  await host.exit();

  const results = host.entries.flatMap(({ message }) => (message?.role === "toolResult" ? message : []));
  expect(results.slice(-2).map(({ content }) => content[0].text)).toEqual([
    expect.stringMatching(/^\[jev\].*guarded/),
    expect.stringMatching(/^\[jev\].*ban/),
  ]);
  const ids = results.slice(0, -2).map(({ toolCallId }) => toolCallId);
  expect(ids).toHaveLength(12);
  for (const spy of spies) {
    const read = spy.mock.calls.map(([first]) => (first.call ?? first).id);
    expect(read.filter((id) => ids.includes(id)).sort()).toEqual(ids.toSorted());
  }
  expect(host.warnings).toEqual([]);
});
