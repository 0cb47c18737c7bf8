import fc from "fast-check";
import { expect, test } from "vitest";
import { parseReply, readChoice, readNoul, readScore } from "../../src/judge/reply.ts";
import { damaged, SEEDED } from "../faults/arbitraries.ts";

test("recomputes confidence, whatever the server states", () => {
  const choice = readChoice({ choice: "b", confidence: 0.1, probabilities: { b: 0.8, a: 0.19 } }, ["a", "b", "c"]);
  expect(choice).toEqual({ weights: [0.19, 0.8, 0], confidence: expect.closeTo(0.7) });
  expect(readScore({ score: 0.2, confidence: 1, probabilities: { 0: 0.8, 1: 0.2, 2: 0 } }, 3)).toEqual({
    type: "score",
    score: expect.closeTo(0.2),
    confidence: expect.closeTo(0.7),
  });
});

test.each([
  { choice: "a" },
  { choice: "z", probabilities: { a: 1 } },
  { choice: "b", probabilities: { a: 0.9, b: 0.1 } },
  { probabilities: { a: 0.9, z: 0.1 } },
  { probabilities: { a: 0.9, b: 0.9 } },
  { probabilities: { a: 0.2 } },
  { type: "score", probabilities: { a: 1 } },
])("refuses the choice %j", (answer) => {
  expect(readChoice(answer, ["a", "b"])).toBeUndefined();
});

test.each([null, { noul: "0.9" }, { noul: 1.5 }, { noul: -0.1 }])("refuses the noul %j", (answer) => {
  expect(readNoul(answer)).toBeUndefined();
});

test("a bare score has no confidence, and must be in range", () => {
  expect(readScore({ score: 1.5 }, 3)).toEqual({ type: "score", score: 1.5, confidence: 0 });
  expect(readScore({ score: 3 }, 3).type).toBe("unknown");
});

test("bad usage or a bad model name does not spoil a reply", () => {
  expect(parseReply({ answers: {}, usage: "lots", model: "\u001b[2J" })).toEqual({ answers: {}, truncated: [] });
});

test("a reply of any shape gives only numbers that are in range", () => {
  const spread = { choice: "0", score: 0.3, noul: 0.5, probabilities: { 0: 0.7, 1: 0.3 } };
  const sound = { answers: { a: spread }, usage: { input_tokens: 1, output_tokens: 0, cost: 0.1 } };
  const property = fc.property(damaged(sound), (body) => {
    const { answers, usage } = parseReply(body) ?? {};
    const [choice, score] = [readChoice(answers?.a, ["0", "1"]), readScore(answers?.a, 2)];
    const shares = [
      readNoul(answers?.a),
      choice?.confidence,
      ...(choice?.weights ?? []),
      score.score,
      score.confidence,
    ];
    expect(shares.filter((share = 0) => !(share >= 0 && share <= 1))).toEqual([]);
    expect(Object.values(usage ?? {}).filter((amount = 0) => !(Number.isFinite(amount) && amount >= 0))).toEqual([]);
  });
  fc.assert(property, SEEDED);
});
