import fc from "fast-check";
import { expect, test } from "vitest";
import { usageLine, usageSchema } from "../../../src/features/usage/entry.ts";
import { Meter } from "../../../src/features/usage/meter.ts";

const ALL_ON = { skills: true, nextAction: true, toolDiscovery: true, completion: true };
const bodyOf = (questions) => JSON.stringify({ questions });
const jev = { model: "jev-1.13.0", body: bodyOf({ skill: "q" }), usage: { inputTokens: 1000, outputTokens: 5 } };
const unknown = { ...jev, model: "mystery" };
const failed = { ...jev, usage: undefined, fault: { kind: "timeout" } };
const saved = (data) => ({ kind: "entry", type: "jev:usage", data: JSON.parse(JSON.stringify(data)) });
const spend = (inputTokens, estimatedCost) => ({ inputTokens, outputTokens: 0, estimatedCost });
const old = (turn, session) => saved({ turnIndex: 0, turn, session });

test.each([
  ["a priced turn", [], [jev, jev], "turn 2,000 in, 10 out, $0.000084 · session 2,000 in, 10 out, $0.000084"],
  [
    "an unknown model",
    [],
    [unknown],
    "turn 1,000 in, 5 out, cost unavailable · session 1,000 in, 5 out, cost unavailable",
  ],
  ["a failure", [], [failed], "turn 0 in, 0 out, $0, 1 failed · session 0 in, 0 out, $0, 1 failed"],
  [
    "an unknown model after the earlier plugin's total",
    [old(spend(10, 0.5), spend(500, 1.5)), saved({ session: "damaged" })],
    [unknown],
    "turn 1,000 in, 5 out, cost unavailable · session 1,500 in, 5 out, $1.5000 + unavailable",
  ],
  [
    "a total that the earlier plugin gave up on",
    [old(spend(1, 1), spend(1, 1)), old(spend(1, null), spend(2, null)), old(spend(1, 2), spend(3, null))],
    [jev],
    "turn 1,000 in, 5 out, $0.000042 · session 1,003 in, 5 out, $3.0000 + unavailable",
  ],
])("%s", (_name, branch, exchanges, line) => {
  const meter = new Meter(() => ALL_ON);
  meter.resumeFrom(branch);
  for (const exchange of exchanges) meter.addExchange(exchange);
  expect(usageLine(usageSchema.parse(meter.take(0)))).toBe(`Jev usage: ${line}`);
  expect(meter.take(1)).toBeUndefined();
});

test("cost is shared by the length of each decision's questions, and a wait is kept for its request", () => {
  const meter = new Meter(() => ({ ...ALL_ON, nextAction: false }));
  meter.addWait({ ms: 300, decisions: ["skills", "completion"] });
  expect(meter.take(0)).toBeUndefined();
  const questions = { skill__0: "ab", skill_fits: "ab", tool: "ab", requirement_1_fits: "ab" };
  meter.addExchange({ ...jev, body: bodyOf(questions), usage: { ...jev.usage, cost: 1 } });
  expect(meter.take(1).decisions).toEqual({
    skills: { knownCost: 0.5, unpriced: false, waitedMs: 150 },
    toolDiscovery: { knownCost: 0.25, unpriced: false, waitedMs: 0 },
    completion: { knownCost: 0.25, unpriced: false, waitedMs: 150 },
  });
});

test.each([
  ["outside_request", "toolPreflight"],
  ["activate_fits", "toolActivation"],
  ["model__1", "modelRouting"],
  ["thinking", "thinkingLevel"],
  ["unheard_of", "other"],
])("the question %s is charged to %s", (id, decision) => {
  const meter = new Meter(() => ({ [decision]: true }));
  meter.addExchange({ ...jev, body: bodyOf({ [id]: "q" }) });
  expect(Object.keys(meter.take(0).decisions)).toEqual([decision]);
});

test("each request is counted once, however saves and reloads of the branch fall", () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom(jev, unknown, failed, "save", "follow")), (steps) => {
      const meter = new Meter(() => ALL_ON);
      const branch = [];
      for (const step of [...steps, "save"]) {
        const entry = step === "save" && meter.take(0);
        if (entry) branch.push(saved(entry));
        if (step === "follow") meter.resumeFrom(branch);
        if (typeof step === "object") meter.addExchange(step);
      }
      const times = (kind) => steps.filter((step) => step === kind).length;
      const resumed = new Meter(() => ALL_ON);
      resumed.resumeFrom(branch);
      expect(resumed.total).toMatchObject({
        requests: times(jev) + times(unknown) + times(failed),
        failed: times(failed),
        knownCost: expect.closeTo(times(jev) * 0.000042, 12),
      });
      expect(resumed.total.estimatedCost === null).toBe(times(unknown) > 0);
    }),
    { seed: 7 },
  );
});
