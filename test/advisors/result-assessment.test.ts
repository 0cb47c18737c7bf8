import { expect, test } from "vitest";
import { act, read, refused, script, sh, story, times } from "../support/story.ts";

const only = ["resultAssessment"];
const scoring =
  (...scores) =>
  () => ({ answers: { progress: scores.length > 1 ? scores.shift() : scores[0] } });
const denied = (i) => sh(`cat /root/${i}`, `cat: /root/${i}: Permission denied`, 1);
const missing = (i) => refused(read(`${i}.ts`), `ENOENT: no such file ${i}.ts`);
const failing = (count) => sh("pytest", `==== ${count} failed, 4 passed in 0.1s ====`, 1);

test.each([
  ["one low score", scoring(0, 1), times(3, denied)],
  ["low scores that are not in a row", scoring(0, 1, 0, 2), times(4, denied)],
  ["a score of exactly 0.5", scoring({ 0: 0.5, 1: 0.5 }), times(3, denied)],
  ["a shrinking failure count, whatever the judge says", scoring(0), [5, 3, 1].map(failing)],
  ["polls of a running job", scoring(0), times(4, () => act("bash_output", { bash_id: "j" }, "status: running"))],
  ["two missing paths with no judge", undefined, times(2, missing)],
  ["unlike failures with no judge", undefined, [missing(0), denied(1), missing(2), denied(3)]],
  ["debugging with no judge", undefined, times(4, (i) => sh(`node ${i}.js`, `TypeError ${i}`, 1))],
])("is silent on %s", async (_, judge, beats) => {
  expect(await (await story({ only, judge })).play("Fix it", ...beats)).toEqual({});
});

test.each([
  ["two low scores", scoring(0), times(4, denied), 2, /`bash` failed with a permission error.*`read`/],
  ["two low scores inside eval", scoring(0), times(3, (i) => script(denied(i))), 2, /`bash` failed.*`read`/],
  ["scripts that call no tool", scoring(0), times(3, () => script()), 2, /`eval` brought nothing new/],
  ["low scores with no failure", scoring(0), times(3, (i) => read(`${i}.ts`)), 2, /`read` brought nothing new.*`bash`/],
  [
    "one obstacle three times with no judge",
    undefined,
    times(5, missing),
    3,
    /`read` failed with a missing path.*`bash`/,
  ],
])("speaks once on %s", async (_, judge, beats, at, wording) => {
  expect(await (await story({ only, judge })).play("Fix it", ...beats)).toEqual({
    [at]: expect.stringMatching(wording),
  });
});

test("names no tool that was among the last four results", async () => {
  const notes = await (await story({ only, judge: scoring(2, 0) })).play("Fix it", read("a.ts"), denied(0), denied(1));
  expect(notes[3]).toMatch(/`edit` may help|ask the user\.$/);
  expect(notes[3]).not.toContain("`read`");
});

test("does not follow a loop note with a stall note", async () => {
  const run = await story({ judge: () => ({ answers: { looping: 1, progress: 0 } }) });
  expect(await run.play("Fix it", ...times(2, denied), denied(1), denied(1))).toEqual({
    2: expect.stringContaining("loop"),
  });
});
