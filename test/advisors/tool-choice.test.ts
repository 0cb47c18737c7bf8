import { expect, test } from "vitest";
import { edit, read, script, sh, story } from "../support/story.ts";

const long = (purpose) => `${purpose}. ${"Pass it these arguments. ".repeat(20)}`.trim();
const names = ["read", "bash", "edit", "eval", "jira_ticket", "tool_search"];
const tools = Object.fromEntries(names.map((name) => [name, long(`Use ${name}`)]));
const broken = sh("node a.js", "ENOENT: no such file", 1);

/** How each call to the judge described the tools. */
async function described(beats, { progress = 2, config } = {}) {
  const run = await story({ tools, config, judge: () => ({ answers: { progress } }) });
  await run.play("Sort this out", ...beats);
  return run.requests.map(({ body: { questions } }) => {
    expect("discover_tools" in questions).toBe("tool" in questions);
    const text = questions.tool?.criteria.jira_ticket;
    if (text === undefined) return "none";
    expect(text).toMatch(/^Use jira_ticket\./);
    expect(Object.keys(questions.tool.criteria)).toHaveLength(names.length);
    return text === tools.jira_ticket ? "full" : "brief";
  });
}

test.each([
  ["a change of tool", [read("a"), edit("a"), read("b")], "full brief brief brief"],
  ["the same tool again", [read("a"), read("b"), [read("c"), read("d")]], "full brief none none"],
  ["a new tool inside a script", [script(read("a")), script(read("b")), script(edit("b"))], "full brief none brief"],
  ["a check", [sh("ls"), sh("npm test", "Tests  3 passed (3)")], "full brief brief"],
  ["a failure, and the turn after it", [sh("ls"), broken, sh("ls src")], "full brief full brief"],
  ["a failure beside a success", [read("a"), [broken, read("b")]], "full brief full"],
  ["a new request", [read("a"), "Now file a ticket", read("b")], "full brief full brief"],
])("the tools' descriptions after %s", async (_, beats, expected) => {
  expect((await described(beats)).join(" ")).toBe(expected);
});

test.each([
  ["progress is low", { progress: 0 }],
  ["the judge sees the output", { config: { includeToolOutput: true } }],
])("the same tool again is asked about when %s", async (_, options) => {
  expect(await described([read("a"), read("b")], options)).toEqual(["full", "brief", "brief"]);
});

test("a special tool is still suggested in mid-run", async () => {
  const judge = ({ raw }) => ({
    answers: { progress: 2, tool: raw.includes("changed_files") ? "jira_ticket" : "read" },
  });
  const notes = await (await story({ tools, judge })).play("Fix it, then report", read("a"), read("b"), edit("a"));
  expect(notes).toEqual({ 3: expect.stringContaining("`jira_ticket`") });
});
