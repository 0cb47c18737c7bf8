import { expect, test } from "vitest";
import { LARGE, MIDDLE, opened, SMALL, warm } from "./opening.ts";

const decisions = { modelRouting: true };
const small = { model: SMALL.name };
const unpriced = (model) => ({ ...model, prices: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 } });
const UNPRICED = { model: unpriced(LARGE), models: [unpriced(SMALL)] };

test.each([
  ["the embedded judge answers", {}],
  ["the mode is advise", { answers: small, mode: "advise" }],
  ["the prompt came in mid-run", { answers: small, midRun: true }],
  ["the user has just chosen", { answers: small, opening: { chosen: { model: true } } }],
  ["the model lacks the level just chosen", { answers: small, opening: { chosen: { level: true } } }],
  ["the pick is in use", { answers: { model: LARGE.name } }],
  ["the judge is unsure", { answers: { model: { [SMALL.name]: 0.55, [LARGE.name]: 0.45 } } }],
  ["the window is too small", { answers: small, opening: { requestTokens: 50_000 } }],
  ["a smaller window may be too small", { answers: small, opening: { requestTokens: undefined } }],
  ["the lost cache costs more than it saves", { answers: { model: MIDDLE.name }, opening: warm(45_000) }],
  ["a long warm cache has no price", { answers: small, opening: { ...UNPRICED, ...warm(30_000) } }],
])("no switch when %s", async (_, setup) => {
  expect((await opened({ decisions, ...setup })).effects).toEqual([]);
});

test.each([
  ["at the first prompt", SMALL, {}],
  ["down when it pays", SMALL, warm(45_000)],
  ["down once the cache is cold", MIDDLE, { prefix: { tokens: 200_000, warm: false } }],
  ["up whatever the cache", LARGE, { model: MIDDLE, ...warm(200_000) }],
  ["with no prices and a short cache", SMALL, { ...UNPRICED, ...warm(5000) }],
])("switches %s", async (_, { name }, opening) => {
  expect((await opened({ decisions, opening, answers: { model: name } })).effects).toEqual([name]);
});
