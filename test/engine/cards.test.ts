import { expect, test } from "vitest";
import { decisionLine } from "../../src/engine/cards.ts";

const cacheBreak = { tokens: 900, estimatedCost: 0.01 };

test.each([
  [
    { kind: "switch", activatedTools: ["browser"], cacheBreak },
    "activated browser · 900 cached tokens lost, about $0.0100",
  ],
  [{ kind: "preflight", tool: "bash", blocked: true }, "preflight blocked bash"],
  [{ kind: "follow-up" }, "asked for a check"],
  [{ kind: "turn", skill: "pdf" }, "skill pdf"],
])("the card of %j", (decision, line) => {
  expect(decisionLine({ mode: "act", ...decision })).toBe(`Jev: ${line}`);
});
