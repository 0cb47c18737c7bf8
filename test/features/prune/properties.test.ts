import fc from "fast-check";
import { expect, test } from "vitest";
import { anchorOf } from "../../../src/adapters/pi/messages.ts";
import { render } from "../../../src/adapters/pi/view.ts";
import { blocksOf, compressible } from "../../../src/features/prune/blocks.ts";
import { plan } from "../../../src/features/prune/planner.ts";
import { USUAL_RATIOS } from "../../../src/transcript/cache-price.ts";
import { ContextWindow } from "../../../src/transcript/context-window.ts";
import { turnId } from "../../../src/transcript/conversation.ts";
import { inForce, undoOf } from "../../../src/transcript/edits.ts";
import { pageOf } from "../../../src/transcript/recall.ts";
import { conversationReader } from "../../support/conversation.ts";
import { branchOf, candidatesOf, lines, messagesOf, PLACE, read, shell } from "./history.ts";

const RUNS = { seed: 7, numRuns: 20 };
const text = fc.tuple(fc.string({ unit: "grapheme" }), fc.nat(80)).map(([head, count]) => head + lines(count, "줄"));
const call = fc.oneof(
  fc.tuple(fc.constantFrom("a", "b", "c"), text).map((args) => read(...args)),
  fc
    .tuple(fc.constantFrom("npm test", "ls", `echo ${"x".repeat(500)}`), text, fc.boolean())
    .map((args) => shell(...args)),
);
const histories = fc.array(
  fc.record({
    step: fc.oneof(
      { weight: 5, arbitrary: fc.array(call, { minLength: 1, maxLength: 3 }) },
      { weight: 1, arbitrary: fc.constant("Go on") },
    ),
    warm: fc.nat(4).map(Boolean),
    compress: fc.option(fc.tuple(fc.nat(), fc.nat()), { freq: 2 }),
  }),
  { minLength: 8, maxLength: 20 },
);

function summaryOf(holding, [one, other]) {
  const turns = compressible(holding);
  const [startId, endId] = [one, other]
    .flatMap((pick) => turns[pick % turns.length] ?? [])
    .map(turnId)
    .sort();
  const options = { firstNumber: holding.edits.length, stays: ({ number }) => number % 4 === 0 };
  try {
    return blocksOf(holding, [{ startId, endId, topic: "Work", summary: "Done." }], options);
  } catch {
    return [];
  }
}

/** Each request of a run, with the edits decided just before it. */
function play(history, { compresses }) {
  const index = conversationReader(PLACE);
  const edits = [];
  return history.map(({ warm, compress }, at) => {
    const messages = messagesOf(history.slice(0, at + 1).map(({ step }) => step));
    const holding = new ContextWindow(index(branchOf(messages)).heldTurns, inForce(edits));
    const due = plan(
      holding,
      candidatesOf(holding),
      { warm, prices: USUAL_RATIOS },
      { size: 0, used: 0, harnessClears: false },
    );
    const added = [
      ...(due?.batch ?? []).map(({ stub }) => stub),
      ...(compresses && compress ? summaryOf(holding, compress) : []),
    ];
    edits.push(...added);
    return { messages, added, edits: [...edits], view: render(messages, edits) };
  });
}

function expectPaired(view) {
  const owed = [];
  for (const { role, content, toolCallId, timestamp } of view) {
    if (role === "toolResult") expect(`${timestamp}${toolCallId}`).toBe(owed.shift());
    else expect(owed).toEqual([]);
    if (role === "assistant") owed.push(...content.map(({ id }) => `${timestamp}${id}`));
  }
  expect(owed).toEqual([]);
}

test("calls keep their results, nothing old changes between batches, and all of it can be undone", () => {
  const kinds = new Set();
  fc.assert(
    fc.property(histories, fc.nat(20), (history, keptFrom) => {
      let before = [];
      const requests = play(history, { compresses: true });
      for (const { view, added } of requests) {
        expectPaired(view);
        if (added.length === 0) expect(view.slice(0, before.length)).toEqual(before);
        for (const { kind } of added) kinds.add(kind);
        before = view;
      }
      const { messages, edits } = JSON.parse(JSON.stringify(requests.at(-1)));
      expect(render(messages, edits)).toEqual(before);
      expect(render(messages, [...edits, ...edits.map(undoOf)])).toEqual(messages);
      expectPaired(
        render(
          messages.filter(({ timestamp }) => timestamp >= keptFrom),
          edits,
        ),
      );
    }),
    RUNS,
  );
  expect([...kinds].sort()).toEqual(["stub", "summary"]);
});

test("pruning drops no message, and the id in each stub finds the exact original after a resume", () => {
  fc.assert(
    fc.property(histories, (history) => {
      const { messages, view } = play(history, { compresses: false }).at(-1);
      const resumed = conversationReader(PLACE)(branchOf(messages));
      expect(view.map(anchorOf)).toEqual(messages.map(anchorOf));
      for (const [at, shown] of view.entries()) {
        if (shown.role !== "toolResult" || shown === messages[at]) continue;
        const [, id] = /id: ([\w-]+)/.exec(shown.content[0].text.slice(-70));
        expect(resumed.sourcesOf(id).map(({ text }) => text)).toEqual([messages[at].content[0].text]);
      }
    }),
    RUNS,
  );
});

test("the pages of a large original add up to it exactly", () => {
  fc.assert(
    fc.property(fc.string({ unit: "binary", minLength: 1 }), fc.nat(20_000), (unit, times) => {
      const original = unit.repeat(times);
      let whole = "";
      for (let offset = 0; offset >= 0; ) {
        const page = pageOf(original, offset);
        const next = /\n\[\d+ more bytes: .* offset (\d+)\]$/.exec(page);
        whole += page.slice(0, next?.index);
        offset = Number(next?.[1] ?? -1);
      }
      expect(whole === original).toBe(true);
    }),
    RUNS,
  );
});
