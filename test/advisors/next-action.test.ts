import { expect, test } from "vitest";
import { act, EVERYDAY_TOOLS, read, script, sh, story, times } from "../support/story.ts";

const only = ["nextAction"];
const tools = { ...EVERYDAY_TOOLS, jira_ticket: "Create a Jira ticket in a sprint", tool_search: "Find more tools" };
const picking = (tool, from = 0) => {
  let calls = 0;
  return () => ({ answers: { tool: calls++ >= from ? tool : "__none__" } });
};
const broken = sh("node a.js", "ENOENT: no such file", 1);

test.each([
  ["read", "read", [read("a.ts"), sh("ls")]],
  ["bash", "bash", [read("a.ts")]],
  ["a special tool already used", "jira_ticket", [act("jira_ticket", {}), read("a.ts")]],
  ["a special tool used inside eval", "jira_ticket", [script(act("jira_ticket", {}))]],
  ["the tool that has just failed", "bash", [broken]],
  ["a search with no match", "read", [sh("grep -r x src", "(no output)", 1)]],
])("is silent when the judge picks %s", async (_, tool, beats) => {
  expect(await (await story({ only, tools, judge: picking(tool, 1) })).play("Sort this out", ...beats)).toEqual({});
});

test.each([
  ["a special tool not yet used", "jira_ticket", times(4, (i) => read(`${i}.ts`)), 0],
  ["an everyday tool after a failure", "read", [broken, sh("node b.js", "TypeError", 1)], 1],
])("speaks once for %s", async (_, tool, beats, at) => {
  const run = await story({ only, tools, judge: picking(tool) });
  expect(await run.play("Sort this out", ...beats)).toEqual({ [at]: expect.stringContaining(`\`${tool}\``) });
  expect(Object.keys(run.requests[0].body.questions.tool.criteria)).not.toContain("tool_search");
});

test.each([
  ["Create a Jira ticket for this sprint", { 0: expect.stringContaining("jira_ticket") }],
  ["Read the file and edit it", {}],
  ["Find more tools", {}],
])("without a judge, %s", async (request, expected) => {
  expect(await (await story({ only, tools })).play(request, read("a.ts"), broken)).toEqual(expected);
});
