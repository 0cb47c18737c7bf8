import { expect, test } from "vitest";
import { candidatesOf, holdingOf, idle, lines, read, shell } from "./history.ts";

const failing = shell("cat missing", `${lines(40)}\nNo such file\n\nCommand exited with code 2`, true);
const passing = shell("npm test", `${lines(40)}\n Tests  3 passed (3)`);
const write = { tool: "write", input: { path: "a.ts", content: "x" }, text: lines(40) };
const tool = (name) => ({ tool: name, input: {}, text: lines(40) });
const image = { ...read("a.png"), content: [{ type: "image", data: "" }] };
const rulesFor = (steps, dcp, edits) => candidatesOf(holdingOf(steps, edits), dcp).map(({ rule }) => rule);
const sparing = (strategy, settings) => ({ strategies: { [strategy]: settings } });

test.each([
  ["a recent duplicate", [read("a"), read("a")]],
  ["another part of the file", [read("a"), read("a", lines(40), { offset: 30 }), ...idle(3)]],
  ["a read whose repeat failed", [read("a"), { ...read("a", "gone"), isError: true }, ...idle(3)]],
  ["polls, which differ each time", [tool("bash_output"), tool("bash_output"), ...idle(3)]],
  ["a short old result", [read("a", "tiny"), ...idle(12)]],
  ["the proof of a check, though files changed since", [passing, write, ...idle(12)]],
  ["a skill, a plan and a subagent's report", [read("x/SKILL.md"), tool("todo"), tool("task"), ...idle(12)]],
  ["an image", [image, ...idle(12)]],
  ["a protected file", [read("docs/a.md"), ...idle(12)], { protectedFilePatterns: ["**/*.md"] }],
  [
    "a protected tool",
    [tool("mcp_db"), tool("mcp_db"), ...idle(12)],
    sparing("deduplication", { protectedTools: ["mcp_*"] }),
  ],
  ["a protected tool's failure", [failing, ...idle(12)], sparing("purgeErrors", { protectedTools: ["bash"] })],
  ["duplicates, when switched off", [read("a"), read("a"), ...idle(3)], sparing("deduplication", { enabled: false })],
  ["failures, when switched off", [failing, ...idle(12)], sparing("purgeErrors", { enabled: false })],
  ["a failure younger than `turns`", [failing, ...idle(5)], sparing("purgeErrors", { turns: 6 })],
  ["protected turns", [read("a"), ...idle(12)], { turnProtection: { enabled: true, turns: 13 } }],
  [
    "a pinned folder",
    [read("src/a"), ...idle(12)],
    {},
    [{ kind: "pin", id: "p", anchor: "", text: "", path: "/project/src" }],
  ],
])("leaves %s", (_, steps, dcp = {}, edits = []) => {
  expect(rulesFor(steps, dcp, edits)).toEqual([]);
});

test.each([
  ["duplicate", [read("a", lines(40), { limit: null }), read("a"), ...idle(3)]],
  ["duplicate", [passing, passing, ...idle(12)]],
  ["superseded", [read("a", lines(20), { offset: 5, limit: 20 }), read("./a"), ...idle(3)]],
  ["superseded", [read("a.ts"), write, ...idle(3)]],
  ["error", [failing, ...idle(3)]],
  ["old", [read("a"), ...idle(10)]],
])("takes only the first result as %s", (rule, steps) => {
  expect(candidatesOf(holdingOf(steps)).map((each) => [each.rule, each.call.turn.number])).toEqual([[rule, 1]]);
});

test("a stub gives the outcome and the id, and a failed call loses its long arguments", () => {
  const opened = shell("gh pr create --fill", `${lines(40)}\nhttps://example.test/pull/12\n`);
  const script = { ...failing, input: { command: `cat missing # ${"x".repeat(2000)}` } };
  const [first, second] = candidatesOf(holdingOf([opened, script, ...idle(12)]));
  expect(first.stub.text).toBe(
    `[Pruned (old). The call succeeded, ending: https://example.test/pull/12. jev_recall id: ${first.call.id}]`,
  );
  expect(second.stub.text).toContain("failed with exit code 2, ending: No such file.");
  expect(second.stub.call.input.command).toHaveLength(200);
});
