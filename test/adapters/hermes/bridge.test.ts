import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { messageSchema } from "../../../src/adapters/hermes/events.ts";
import { promptOf } from "../../../src/adapters/hermes/messages.ts";
import { eventOperation } from "../../../src/adapters/hermes/operation.ts";
import { scratch } from "../mcp/connect.ts";

const json = JSON.stringify;
const SECRET = "launch-code-4471";
const FAILED = json({ output: "Error: rounds half up", exit_code: 1, error: null });
const PRESET = { presets: [{ name: "p", folderPermissions: [{ path: "src/private", access: "denied" }] }] };
const GUARDED = { "project/.contexty/permissions.json": PRESET, "project/src/private/a": `key = ${SECRET}\n` };

/** Plays the Python plugin's part. */
function plugin({ files = {}, platform = "cli", messages = [], skills = [] } = {}) {
  const config = { mode: "advise", provider: { selected: "local" }, display: { startup: false } };
  const { cwd, home } = scratch({ "home/.omo/jev-plugin.jsonc": config, ...files });
  const operation = eventOperation({ home, env: { HOME: home } });
  onTestFinished(() => operation.close());
  async function send(event) {
    const message = { session_id: "s", event: { cwd, is_nested: false, can_ask: false, ...event } };
    const answer = await operation.run(messageSchema.parse(message));
    const start = { cwd, platform, skills, messages };
    return "needs_start" in answer ? operation.run(messageSchema.parse({ ...message, start })) : answer;
  }
  let count = 0;
  /** One response of the model. Gives each result as Hermes would have it. */
  async function turn(...calls) {
    const ids = calls.map(() => `call-${count++}`);
    await send({ type: "response", call_ids: ids });
    const results = [];
    for (const [index, [tool, args, result]] of calls.entries()) {
      await send({ type: "call", id: ids[index], tool, args });
      results.push((await send({ type: "result", id: ids[index], tool, args, result })).value ?? result);
    }
    return results;
  }
  return { cwd, send, turn };
}

const check = ["terminal", { command: "npm test" }, FAILED];
const edit = (content) => ["write_file", { path: "total.js", content }, json({ bytes_written: 1 })];
const saved = ([name, args, content], id) => [
  { role: "assistant", content: null, tool_calls: [{ id, function: { name, arguments: json(args) } }] },
  { role: "tool", tool_call_id: id, content },
];

test("a rebuilt session knows its failures, and its note is a field of the turn's last result", async () => {
  const earlier = [edit("a"), check, edit("b"), check, edit("c")].flatMap((each, at) => saved(each, `old-${at}`));
  const { turn } = plugin({ messages: [{ role: "user", content: "Mend the total" }, "damaged", ...earlier] });
  const [first, last] = await turn(check, ["todo", {}, json({ todos: [] })]);
  expect(first).toBe(FAILED);
  expect(JSON.parse(last)).toEqual({ jev_note: expect.stringMatching(/^\[jev\] .*failed 3 times/), todos: [] });
});

test.each([
  ["pdf-forms", true, false],
  ["pdf-forms", false, true],
  ["other", true, true],
])("after skill_view of %s (success: %s), the skill is hinted at: %s", async (name, success, isHinted) => {
  const { send, turn } = plugin({ skills: [{ name: "pdf-forms", description: "Fill in and flatten PDF forms" }] });
  await send({ type: "prompt", content: "Look around" });
  await turn(["skill_view", { name }, json({ success })]);
  await turn();
  await send({ type: "reply", text: "Seen." });
  const { value } = await send({ type: "prompt", content: "Fill in and flatten this PDF form" });
  expect(json(value ?? "").includes("pdf-forms")).toBe(isHinted);
});

test.each([
  ["cli", false],
  ["telegram", true],
])("on %s, the verdict is given once, and is in the reply: %s", async (platform, isInReply) => {
  const { send, turn } = plugin({ platform });
  await send({ type: "prompt", content: "Get the suite green" });
  await turn(edit("a"));
  await turn(check);
  await turn();
  const text = "All tests pass.";
  const answers = [await send({ type: "stopping", text }), await send({ type: "reply", text })];
  expect(answers.flatMap(({ lines }) => lines).filter((line) => /^Jev/.test(line))).toHaveLength(isInReply ? 0 : 1);
  expect(answers[1].value).toEqual(isInReply ? expect.stringMatching(/^All tests pass\.\n\nJev/) : undefined);
});

test.each([
  ["", "read_file", { path: "private/a" }, false],
  ["src", "read_file", { path: "private/a" }, true],
  ["src", "read_file", { path: "open.txt" }, false],
  ["src", "terminal", { command: "cat private/a" }, true],
  ["src", "terminal", { command: "cat a", workdir: "private" }, true],
  ["src", "patch", { mode: "patch", patch: "*** Begin Patch\n*** Move File: private/a -> b\n*** End Patch" }, true],
  ["", "patch", { mode: "patch", patch: "*** Begin Patch\n***Delete  File:src/private/a\n*** End Patch" }, true],
])("from %j, %s %j is blocked: %s", async (folder, tool, args, isBlocked) => {
  const { cwd, send } = plugin({ files: GUARDED });
  const { value, has_rules } = await send({ type: "call", id: "1", tool, args, cwd: join(cwd, folder) });
  expect([value?.action, has_rules]).toEqual([isBlocked ? "block" : undefined, true]);
});

test.each([
  [true, "approve"],
  [false, "block"],
])("where Hermes asks its user (%s), an unknown tool gets %s", async (can_ask, action) => {
  const presets = [{ name: "p", toolPermissions: [{ category: "shell", enabled: false }] }];
  const { send } = plugin({ files: { "project/.contexty/permissions.json": { presets } } });
  expect((await send({ type: "call", id: "1", tool: "kanban_create", args: {}, can_ask })).value.action).toBe(action);
});

test.each([
  ["search_files", { pattern: "key" }, { matches_text: `./src/private/a\n  1: key = ${SECRET}\n./b\n  2: OPEN` }],
  ["terminal", { command: "node dump.js" }, { output: `OPEN\nkey = ${SECRET}`, exit_code: 0 }],
])("a denied file's text is taken out of what %s gives", async (tool, args, result) => {
  const [shown] = await plugin({ files: GUARDED }).turn([tool, args, json(result)]);
  expect(json(JSON.parse(shown))).toContain("OPEN");
  expect(shown).not.toContain(SECRET);
});

test.each([
  [[{ type: "text", text: "Look" }], { request: { text: "Look" } }],
  [
    '[IMPORTANT: The user has invoked the "pdf" skill.]\nSteps\nThe user has provided the following instruction alongside the skill invocation: Fill it',
    { request: { text: "Fill it", invokedSkills: ["pdf"] } },
  ],
  [
    "[IMPORTANT: Background process proc_1 exited (exit code 2).\nCommand: npm test\nOutput:\nno]",
    { request: undefined, job: { status: "failed", jobId: "proc_1", text: "no" } },
  ],
  ["[ASYNC DELEGATION COMPLETE — 1]", { request: undefined }],
])("the prompt %j", (content, expected) => {
  expect(promptOf(content)).toMatchObject(expected);
});
