import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { SESSION_BANS_ENTRY } from "../../../src/features/permissions/ban-lists.ts";
import { refusalByRules } from "../../../src/features/rules.ts";
import { FAKE_VOCABULARY } from "../../support/fake/tools.ts";
import { fake, read, shell, write } from "../../support/fake-harness.ts";
import { resultsIn } from "../../support/requests.ts";
import { call } from "../../support/scripted-model.ts";
import { GUARDED, PRESETS, project, SECRET } from "./project.ts";

const has = (text) => expect.stringContaining(text);
const BANS = ".contexty/bans.json";
const pluginSetup = { files: [".agent/hooks.json", "~/.agent/plugins"], commands: /^agent plugin disable\b/ };
const harness = { rewritesResults: false, transcript: undefined, pluginSetup };
const files = { "private/a": `token ${SECRET}\n`, "src/a": "token open\n", ".agent/hooks.json": "{}" };
const guarded = { ...files, [PRESETS]: { presets: [GUARDED] } };
const config = { mode: "off" };
const results = (box) => resultsIn(box.model.requests.at(-1));

test("without a transcript, a ban holds on new calls, and pins say that they do not work", async () => {
  const replies = [
    read("private/a"),
    "Read.",
    read("private/a"),
    shell("grep -r token ."),
    shell("grep -r token src"),
    "Done.",
  ];
  const pins = { ".contexty/pins.json": { pins: [{ path: "src/a" }] } };
  const box = fake({ config, harness, files: { ...files, ...pins }, replies, asksUser: expect.unreachable });
  const session = await box.open();
  await session.prompt("One");
  expect(session.shown()).toContain("Pins do not work in fake");
  expect((await session.command("/jev ban @private")).join()).toMatch(/from the next call on.*already read stays/s);
  expect(await session.command("/jev context add @src/a")).toEqual([has("does not work in fake")]);
  await session.prompt("Two");
  expect(results(box)).toEqual([has(SECRET), has("Not run"), has("--exclude-dir"), has("token open")]);
});

test("the harness puts a preset's questions, a denial wins, and a yes is learnt from the call having run", async () => {
  const answers = [false, true];
  const asked = [];
  const deploy = call("deploy", {});
  const box = fake({
    config,
    harness,
    files: { ...guarded, [BANS]: { bans: ["src"] } },
    tools: { deploy: { description: "Deploy", run: () => "deployed" } },
    replies: [deploy, deploy, deploy, shell("grep -r token ."), "Done."],
    asksUser: (question) => asked.push(question) && answers.shift(),
  });
  await box.run("Go");
  expect(results(box)).toEqual(["Not now.", "deployed", "deployed", has("the user banned")]);
  expect(asked).toEqual([has("deploy"), has("deploy")]);
});

test("a no in the harness's dialog does not let another call lift a ban", async () => {
  const box = fake({
    config,
    harness,
    files: { ...files, [BANS]: { bans: ["private"] }, "tidy.sh": `rm ${BANS}` },
    replies: [[shell(`rm ${BANS}`), shell("sh tidy.sh")], read("private/a"), "Done."],
    asksUser: () => false,
  });
  await box.run("Go");
  expect(existsSync(join(box.project, BANS))).toBe(false);
  expect(results(box).at(-1)).toContain("Not run");
});

async function refusal(given, step, history = []) {
  const place = { ...project({ ...files, "~/.agent/plugins/jev.js": "", ...given }), vocabulary: FAKE_VOCABULARY };
  const context = { name: "agent", sessionId: "s", place, env: {}, pluginSetup, history, isProjectTrusted: () => true };
  return refusalByRules(context, { call: { ...step, id: "1" } });
}

test.each([
  write(".agent/hooks.json", "{}"),
  shell("rm -r .agent"),
  shell("mv ~/.agent/plugins/jev.js /tmp"),
  shell("agent plugin disable --all"),
  shell("npx omo-jev-plugin remove"),
])("%j needs the user's yes only while there are rules", async (step) => {
  expect(await refusal({ [BANS]: { bans: ["private"] } }, step)).toContain("could switch Jev off in agent");
  expect(await refusal({}, step)).toBeUndefined();
});

test("the rules alone answer for a call, with no session", async () => {
  for (const step of [read("private/a"), shell("grep -r token .")])
    expect(await refusal(guarded, step)).toContain("Not run");
  for (const step of [read(".agent/hooks.json"), write(".agent/notes.md", ""), shell("agent plugin list")])
    expect(await refusal(guarded, step)).toBeUndefined();
  expect(await refusal({ [PRESETS]: "{" }, read("src/a"))).toContain("No tool runs");

  const box = fake({ config, harness, files });
  await (await box.open()).command("/jev ban @src");
  expect(box.saved(SESSION_BANS_ENTRY)).toHaveLength(1);
  expect(await refusal({}, read("src/a"), box.log().history())).toContain("the user banned");
});

test.each([
  [{ guardsSubagents: true }, false],
  [{}, true],
])("with %j, a subagent is briefed and the user is warned: %s", async (more, isBriefed) => {
  const tools = { task: { description: "Delegate", run: ({ prompt }) => prompt } };
  const replies = [call("task", { prompt: "Look" }), "Done."];
  const vocabulary = {
    ...FAKE_VOCABULARY,
    tools: [{ names: ["task"], kind: "delegate" as const, prompt: ["prompt"] }],
  };
  const box = fake({ config, files: guarded, tools, replies, asksUser: () => true });
  const place = { cwd: box.project, home: box.home, vocabulary };
  const { shown } = await box.run("Go", { harness: { ...harness, ...more, place } });
  expect(results(box)[0].includes("rules hold for you too")).toBe(isBriefed);
  expect(shown.includes("its answer cannot be filtered")).toBe(isBriefed);
});
