import { expect, test } from "vitest";
import { historyOf } from "../../../src/adapters/pi/history-reader.ts";
import { blocksOf, outline } from "../../../src/features/prune/blocks.ts";
import { nudgeOf } from "../../../src/features/prune/nudge.ts";
import { plan } from "../../../src/features/prune/planner.ts";
import { statsLines } from "../../../src/features/prune/savings.ts";
import { ContextWindow } from "../../../src/transcript/context-window.ts";
import { priceOf } from "../../../src/transcript/edit-price.ts";
import { undoOf } from "../../../src/transcript/edits.ts";
import { conversationReader } from "../../support/conversation.ts";
import { branchOf, candidatesOf, dcpWith, holdingOf, idle, lines, messagesOf, PLACE, read } from "./history.ts";

const prices = { input: 3, output: 15, cacheRead: 0.3, cacheWrite: 3.75 };
const WARM = { warm: true, prices };
const at = (share, harnessClears = false) => ({ size: 100_000, used: share * 100_000, harnessClears });
/** Much that could go, but far more after it that must stay and would be written again. */
const BURIED = ["Go", read("a", lines(1000)), ...idle(12), lines(8000), ...idle(1)];

test.each([
  [undefined, "a rewrite that costs more than it saves", BURIED, WARM, at(0.3)],
  [undefined, "a window that only senpi would clear", BURIED, WARM, at(0.5)],
  [undefined, "a full window with little to free", ["Go", read("a"), ...idle(12)], WARM, at(0.9)],
  ["cold", "a cold cache", BURIED, { warm: false, prices }, at(0.3)],
  ["filling", "a full window", BURIED, WARM, at(0.7)],
  ["filling", "the eve of senpi's clearing", BURIED, WARM, at(0.46, true)],
  ["pays", "a large result with little after it", ["Go", read("a", lines(1000)), ...idle(12)], WARM, at(0.1)],
])("the trigger is %s for %s", (trigger, _, steps, cache, window) => {
  const holding = holdingOf(steps);
  expect(plan(holding, candidatesOf(holding), cache, window)?.trigger).toBe(trigger);
});

test.each([
  ["pays", "that stays valid", "claude-opus-4-5", WARM, at(0.1)],
  [undefined, "that would be lost", "claude-opus-5-5", WARM, at(0.1)],
  [undefined, "that would be lost, on a cold cache", "claude-opus-5-5", { warm: false, prices }, at(0.1)],
  ["filling", "that compaction would take anyway", "claude-opus-5-5", WARM, at(0.7)],
])("the trigger is %s before much thinking %s", (trigger, _, model, cache, window) => {
  const messages = messagesOf(["Go", read("a", lines(1000)), ...idle(12)]);
  Object.assign(messages.at(-2), { model }).content.unshift({ type: "thinking", thinking: lines(1000) });
  const holding = new ContextWindow(conversationReader(PLACE)(branchOf(messages)).heldTurns, []);
  expect(plan(holding, candidatesOf(holding), cache, window)?.trigger).toBe(trigger);
});

test("thirty turns of rereading on a warm cache, 30% full, change nothing", () => {
  const steps = ["Go", ...Array.from({ length: 30 }, (_, turn) => read(`file${turn % 5}`, lines(8)))];
  const plans = steps
    .map((_, turn) => holdingOf(steps.slice(0, turn + 1)))
    .map((h) => plan(h, candidatesOf(h), WARM, at(0.3)));
  expect(candidatesOf(holdingOf(steps)).length).toBeGreaterThan(20);
  expect(plans.filter(Boolean)).toEqual([]);
});

test("a pin counts in a rewrite that passes it, and lifting one costs what follows it", () => {
  const { turns } = holdingOf(BURIED);
  const pinAfter = (anchor) => ({ kind: "pin", id: "p", anchor, text: "x".repeat(4000) });
  const [{ stub }] = candidatesOf(holdingOf(BURIED));
  const lost = (standing, edit) => priceOf(holdingOf(BURIED, standing), [edit], WARM).cacheBreak.tokens;
  expect(lost([pinAfter(turns[3].anchor)], stub) - lost([], stub)).toBe(1000);
  const lifted = (anchor) => lost([pinAfter(anchor)], { kind: "undo", id: "p" });
  expect(lifted("compacted away") - lifted(turns[0].anchor)).toBe(turns[0].tokens);
  expect(lifted(turns.at(-2).anchor)).toBe(0);
});

test("a holding that is brought up to date equals one made afresh", () => {
  const branch = branchOf(messagesOf(["Go", [read("a"), read("b")], "More", ...idle(3)]));
  const [index, standing] = [conversationReader(PLACE), []];
  const facts = (holding) => [holding.intact.map(({ id }) => id), holding.tokensFrom(), holding.tokensFrom(3)];
  let holding = new ContextWindow([], standing);
  for (const at of branch.keys()) {
    const { heldTurns } = index(branch.slice(0, at + 1));
    holding = holding.updated(heldTurns, standing);
    expect(facts(holding)).toEqual(facts(new ContextWindow(heldTurns, standing)));
  }
});

test("a change is priced from its first turn to the last one sent, and undoing it gives the tokens back", () => {
  const holding = holdingOf(BURIED);
  const [{ stub, savedTokens }] = candidatesOf(holding);
  const after = holdingOf(BURIED, [stub]);
  const tokens = after.tokensFrom(2) - after.tokensOf(after.turns.at(-1));
  expect(priceOf(holding, [stub], WARM)).toEqual({
    savedTokens,
    cacheBreak: { tokens, estimatedCost: expect.closeTo((tokens * 3.45) / 1e6, 9) },
  });
  expect(priceOf(after, [undoOf(stub)], { warm: false, prices })).toEqual({
    savedTokens: -savedTokens,
    cacheBreak: { tokens: 0, estimatedCost: 0 },
  });
});

test("stats set the cache lost against what later requests saved, up to a compaction", () => {
  const reply = { type: "message", message: { role: "assistant", content: [] } };
  const data = {
    trigger: "pays",
    subject: "",
    details: [],
    savedTokens: 1e5,
    cacheBreak: { tokens: 1e4, estimatedCost: 0 },
  };
  const branch = [
    reply,
    { type: "custom", customType: "jev:prune", data },
    reply,
    reply,
    { type: "compaction" },
    reply,
  ];
  expect(statsLines(historyOf(branch), prices).at(-1)).toContain("Net saving: $0.0255");
  expect(statsLines(historyOf(branch.slice(0, 2)), prices).at(-1)).toContain("Net saving: -$0.0345");
});

const WORK = ["Go", read("a"), read("b"), read("c"), read("d"), read("e")];
const compress = (holding, ...ranges) =>
  blocksOf(
    holding,
    ranges.map(([startId, endId, summary = "Read."]) => ({ startId, endId, summary, topic: "Files" })),
    { firstNumber: holding.edits.length + 1, stays: () => false },
  );
const compressed = holdingOf(WORK, compress(holdingOf(WORK), ["m0002", "m0003"]));

test.each([
  [/not an id/, ["m0004", "m0006"]],
  [/not an id/, ["b7", "m0004"]],
  [/Swap/, ["m0005", "m0004"]],
  [/overlaps/, ["m0004", "m0005"], ["m0005", "m0005"]],
  [/cuts into b1/, ["m0003", "m0005"]],
  [/no shorter/, ["m0004", "m0004", lines(50)]],
])("a range is refused with %s", (message, ...ranges) => {
  expect(() => compress(compressed, ...ranges)).toThrow(message);
});

test("a block is listed once, and can go into a wider one", () => {
  const ids = (holding) => outline(holding).map((line) => line.split(" ")[0]);
  expect(ids(compressed)).toEqual(["m0001", "b1", "m0004", "m0005"]);
  const wider = [...compressed.edits, ...compress(compressed, ["b1", "m0004"])];
  expect(ids(holdingOf(WORK, wider))).toEqual(["m0001", "b2", "m0005"]);
});

const nudged = (turn) => [{ kind: "note", anchor: "a", advisor: "compress", key: `compress:${turn}`, text: "" }];
test.each([
  [undefined, {}, 0.8],
  [/natural break.*m0001 to m0005/, {}, 0.81],
  [/Before anything/, { nudgeForce: "strong", maxContextLimit: 5000 }, 0.1],
  [/limit/, { modelMaxLimits: { "mock/m": "5%" } }, 0.1],
  [/many turns/, { iterationNudgeThreshold: 5 }, 0.1],
  [undefined, { iterationNudgeThreshold: 5, minContextLimit: "20%" }, 0.1],
  [undefined, { iterationNudgeThreshold: 5, modelMinLimits: { "mock/m": 20_000 } }, 0.1],
  [undefined, {}, 0.9, nudged(4)],
  [/limit/, {}, 0.9, nudged(3)],
  [/limit/, {}, 0.8001, compressed.edits],
  [undefined, { summaryBuffer: true }, 0.8001, compressed.edits],
])("the nudge is %s with %j at %d of the window", (text, settings, share, edits = []) => {
  const nudge = nudgeOf(holdingOf(WORK, edits), dcpWith({ compress: settings }).compress, at(share), "mock/m");
  expect(nudge?.text).toEqual(text && expect.stringMatching(text));
});
