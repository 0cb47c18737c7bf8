import { expect, test } from "vitest";
import { MIDDLE, opened, SMALL, warm } from "./opening.ts";

const decisions = { thinkingLevel: true };
const low = { thinking: "low" };

test.each([
  ["the embedded judge answers", {}],
  ["the mode is advise", { answers: low, mode: "advise" }],
  ["the user has just chosen", { answers: low, opening: { chosen: { level: true } } }],
  ["the model does not reason", { answers: low, opening: { model: SMALL } }],
  ["the pick is in use", { answers: { thinking: "high" } }],
  ["thinking less would not pay for the cache", { answers: low, opening: warm(100_000) }],
])("no change when %s", async (_, setup) => {
  expect((await opened({ decisions, ...setup })).effects).toEqual([]);
});

test.each([
  ["low", warm(5000)],
  ["xhigh", warm(100_000)],
])("changes to %s, of the levels that the model has", async (thinking, opening) => {
  const { effects, requests } = await opened({ decisions, opening, answers: { thinking } });
  expect(effects).toEqual([thinking]);
  expect(Object.keys(requests[0].body.questions.thinking.criteria).join(" ")).toBe(
    "off low medium high xhigh __none__",
  );
});

test.each([
  ["low", [MIDDLE.name, "low"]],
  ["xhigh", [MIDDLE.name]],
])("beside a new model, in the same call, %s must be one of its levels", async (thinking, expected) => {
  const answers = { model: MIDDLE.name, thinking };
  const { effects, requests } = await opened({ decisions: { ...decisions, modelRouting: true }, answers });
  expect(effects).toEqual(expected);
  expect(requests).toHaveLength(1);
});
