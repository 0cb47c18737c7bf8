import { expect, test } from "vitest";
import { CLAUDE_VOCABULARY } from "../../../src/adapters/hooks/claude/vocabulary.ts";
import { parseAction } from "../../../src/evidence/action.ts";
import { Bans } from "../../../src/features/permissions/bans.ts";
import { fake } from "../../support/fake-harness.ts";
import { resultsIn } from "../../support/requests.ts";
import { call } from "../../support/scripted-model.ts";
import { GUARDED, load, PRESETS, preset, project, verdict } from "./project.ts";

const under = (...presets) => project({ [PRESETS]: { version: 1, presets } });
const place = under(GUARDED);

test.each([
  ["no preset", [], "pass"],
  ["a preset that forbids nothing", [preset("open", { src: "read-write" })], "pass"],
  ["a category off", [preset("offline", {}, ["web"])], "ask"],
  ["a read-only folder", [preset("vendored", { vendor: "read-only" })], "ask"],
])("an unlisted tool under %s", async (_, presets, expected) => {
  expect(verdict(await load(under(...presets)), "deploy", {})).toBe(expected);
});

test.each([
  ["deploy", { notebook_path: "private/new" }, "deny"],
  ["deploy", { jobs: [{ files: ["src/a.ts", "docs/x/a"] }] }, "deny"],
  ["deploy", { what: "certs/site.pem" }, "deny"],
  ["edit_notebook", { target: "vendor/a" }, "deny"],
  ["deploy", { topic: "private", dir: "vendor" }, "ask"],
  ["tool_search", { query: "private/a" }, "pass"],
  ["kill_bash", {}, "pass"],
  ["ask", {}, "pass"],
  ["jev_recall", {}, "pass"],
  ["mcp__docs__find", {}, "pass"],
])("%s %j", async (tool, input, expected) => expect(verdict(await load(place), tool, input)).toBe(expected));

test("another harness's tool is unlisted, however harmless it is there", async () => {
  const permissions = await load({ ...place, vocabulary: CLAUDE_VOCABULARY });
  expect(["Skill", "todo"].map((tool) => verdict(permissions, tool, {}))).toEqual(["pass", "ask"]);
});

test("a yes to a tool does not cover a change to the rules", async () => {
  const permissions = await load(place);
  const objection = (input) => {
    const made = { id: "1", tool: "write_json", input };
    return permissions.objection(made, parseAction(made, place));
  };
  expect(objection({ target: "src/a.json" }).isAskedOnce).toBe(true);
  expect(objection({ target: PRESETS })).toEqual({
    verdict: "ask",
    reason: expect.stringMatching(/settings.*write_json/),
  });
});

test("bans check an unlisted tool's paths, and ask nothing about the tool", () => {
  const bans = new Bans(["private"], place, place);
  const calls = [{}, { dir: "private" }].map((input) => ({ id: "1", tool: "deploy", input }));
  expect(calls.map((made) => bans.objection(made, parseAction(made, place))?.rule)).toEqual([undefined, "private"]);
});

test("the user is asked until they say yes, and paths are still checked after that", async () => {
  const deploy = (dir) => call("deploy", { dir });
  const box = fake({
    files: { "private/a": "a", [PRESETS]: { version: 1, presets: [GUARDED] } },
    tools: { deploy: { description: "Deploy", run: () => "deployed" } },
    replies: [deploy("site"), "No.", deploy("site"), deploy("docs"), deploy("private"), "Done."],
  });
  const session = await box.open();
  await session.prompt("One");
  session.confirms = true;
  await session.prompt("Two");
  expect(resultsIn(box.model.requests.at(-1))).toEqual(
    ["The user said no", "deployed", "deployed", "denies private"].map((text) => expect.stringContaining(text)),
  );
  expect(session.dialogs.map(({ title }) => title)).toEqual(Array(2).fill("Allow this tool for the session?"));
});
