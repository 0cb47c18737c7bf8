import { expect, test } from "vitest";
import { act, EVERYDAY_TOOLS, read, refused, story } from "../support/story.ts";

const only = ["toolDiscovery"];
const tools = { ...EVERYDAY_TOOLS, tool_search: "Find more tools" };
const unknownTool = refused(act("jira", {}), "Tool jira not found");

test.each([
  ["tool_search is not active", EVERYDAY_TOOLS, { discover_tools: 1 }],
  ["a present tool fits", tools, { discover_tools: 1, tool: "bash" }],
  ["the need is under thresholds.fit", tools, { discover_tools: 0.59 }],
])("is silent when %s", async (_, active, answers) => {
  const run = await story({ only, tools: active, judge: () => ({ answers }) });
  expect(await run.play("File a ticket", read("a.ts"))).toEqual({});
});

test("speaks once when no present tool fits", async () => {
  const run = await story({ only, tools, judge: () => ({ answers: { discover_tools: 0.6 } }) });
  expect(await run.play("File a ticket", read("a.ts"))).toEqual({ 0: expect.stringContaining("`tool_search`") });
});

test.each([
  ["speaks on a call to an unknown tool", tools, [unknownTool], ["1"]],
  ["is silent once the agent has searched", tools, [act("tool_search", { query: "jira" }), unknownTool], []],
  ["is silent with no tool_search", EVERYDAY_TOOLS, [unknownTool], []],
])("without a judge, %s", async (_, active, beats, at) => {
  expect(Object.keys(await (await story({ only, tools: active })).play("File a ticket", ...beats))).toEqual(at);
});
