import { expect, test } from "vitest";
import { silent, speak } from "../../../src/advisors/advisor.ts";
import { explainDecision, VerdictLog } from "../../../src/features/explain/verdicts.ts";

const high = { id: "high", priority: 2 };
const low = { id: "low", priority: 1 };
const round = (turn, verdict) => ({
  turn,
  verdicts: new Map([
    [high, silent("calm")],
    [low, verdict],
  ]),
});
const note = speak({ key: "k", text: "Look." });

test.each([
  ["said", [], [[2, "low", "k", true]], /^said: "Look\." \(after turn 2\)$/],
  ["in shadow", [], [[2, "low", "k", false]], /^would have said/],
  ["said at an earlier turn", [], [[1, "low", "k", true]], /^already said/],
  ["said before a resume", ["k"], [], /^already said/],
  ["outranked", [], [[2, "high", "other", true]], /^outranked by high/],
  ["not outranked by an earlier note", [], [[1, "high", "other", true]], /^not said/],
])("a note: %s", (_name, saidBefore, given, expected) => {
  const clock = { requestNumber: 1, turn: 0 };
  const verdicts = new VerdictLog(clock, saidBefore);
  for (const [turn, advisor, key, delivered] of given) {
    clock.turn = turn;
    verdicts.addAdvice({ advisor, key }, delivered);
  }
  clock.turn = 2;
  verdicts.addRound(round(2, note));
  verdicts.addRound(round(1, silent("a late answer about an older turn")));
  expect(verdicts.explain("low")).toMatch(expected);
  expect(verdicts.explain("high")).toBe("silent: calm (after turn 2)");
});

const preflight = { kind: "preflight", tool: "bash", blocked: true };

test.each([
  ["modelRouting", "advise", undefined, "it works only in act and shadow modes"],
  ["modelRouting", "act", undefined, "no verdict yet"],
  ["toolPreflight", "act", { ...preflight, mode: "act", risk: 0.9 }, "blocked bash (risk 0.90)"],
  ["toolPreflight", "shadow", { ...preflight, mode: "shadow" }, "would have blocked bash"],
  ["exactStatus", "shadow", undefined, "it works only in act mode"],
  ["completionFollowUp", "act", { kind: "follow-up", mode: "act" }, "it has asked for a check 1 time on this branch"],
])("%s in %s", (decision, mode, data, expected) => {
  const branch = [{ kind: "entry", type: "jev:decision", data }];
  expect(explainDecision(decision, { mode }, new VerdictLog({ requestNumber: 1, turn: 0 }, []), branch)).toBe(expected);
});
