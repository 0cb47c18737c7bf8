import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { edit, fake, shell } from "../../support/fake-harness.ts";
import { assertEachExtendsTheLast, newNotes, toolsIn } from "../../support/requests.ts";
import { configFor, FILES, judgeServer } from "../../support/scenario.ts";
import { ACT, decisions, picking, priced, setups } from "./setting.ts";

const HARNESS = {
  models: [priced("large", 5), priced("small", 1)],
  tools: { browser: { description: "Open a page", isDormant: true, run: () => "ok" } },
};

test("act switches after one call, yields to the user, and records the cost", async () => {
  const judge = await judgeServer(picking);
  const box = fake({ ...HARNESS, config: configFor(judge, ACT), replies: ["One.", "Two.", "Three."] });
  const session = await box.open();
  await session.prompt("Fix a typo");
  expect(judge.requests).toHaveLength(1);
  expect(judge.requests[0].raw).not.toContain("absent/model");

  await session.choose("mock/large", "medium");
  await session.prompt("Fix another");
  await session.prompt("Fix a third");

  expect(setups(box)).toEqual(["small low true", "large medium true", "small low true"]);
  expect(toolsIn(box.model.requests[0])).toContain("view");
  const [first, second] = decisions(box, "switch");
  expect(first).toMatchObject({ model: "mock/small", activatedTools: ["browser"], cacheBreak: { estimatedCost: 0 } });
  expect(second.cacheBreak.tokens).toBeGreaterThan(0);
  expect(second.cacheBreak.estimatedCost).toBeCloseTo((second.cacheBreak.tokens * (1.25 - 0.5)) / 1e6, 9);
});

test("shadow records every pick and changes nothing", async () => {
  const judge = await judgeServer(picking);
  const box = fake({ ...HARNESS, files: FILES, config: configFor(judge, { ...ACT, mode: "shadow" }) });
  box.model.script(shell("rm total.js"), "Done.");
  const session = await box.open();
  await session.prompt("Fix a typo");
  await vi.waitFor(() => {
    const findings = { model: "mock/small", thinkingLevel: "low", activateTool: "browser" };
    expect(decisions(box, "turn")).toContainEqual(expect.objectContaining(findings));
    expect(decisions(box, "preflight")).toMatchObject([{ tool: "terminal", blocked: true, mode: "shadow" }]);
  }, 10_000);
  expect(setups(box)).toEqual(["large high false", "large high false"]);
  expect(existsSync(join(box.project, "total.js"))).toBe(false);
});

test("one follow-up asks for a check, and a resume brings no second for the same edits", async () => {
  const box = fake({
    files: FILES,
    config: { mode: "act", provider: { selected: "local" }, decisions: { completionFollowUp: true } },
    replies: [
      edit("draft 2"),
      "Done.",
      "It needs none.",
      "Still done.",
      edit("fixed"),
      "Done.",
      shell("npm test"),
      "Ok.",
    ],
  });
  await box.run("Mend the total");
  await box.run(["continue", "Mend it again"], { resume: true });

  const asked = newNotes(box.model.requests).map((notes) => notes.join().includes("No passed check covers total.js"));
  expect(asked).toEqual([false, false, true, false, false, false, true, false]);
  assertEachExtendsTheLast(box.model.requests.slice(0, 3));
});

test("with no judge, the start says that every call will be blocked", async () => {
  const box = fake({
    config: { ...ACT, provider: { selected: "local" }, preflightOnError: "block" },
    replies: [shell("touch made.txt"), "Done."],
  });
  const { shown } = await box.run("Make made.txt");
  expect(shown).toContain("every tool call but a plain read will be blocked");
  expect(existsSync(join(box.project, "made.txt"))).toBe(false);
});
