import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { CLAUDE } from "../../../src/adapters/hooks/claude/dialect.ts";
import { CODEX } from "../../../src/adapters/hooks/codex/dialect.ts";
import { guardCall } from "../../../src/adapters/hooks/guard.ts";
import { guardScript } from "../../../src/adapters/hooks/install/guard-script.ts";
import { HELD_FILE } from "../../../src/features/permissions/held.ts";
import { writeFiles } from "../../support/sandbox.ts";
import { decisionOf, event, GUARDED, inJson, scratch, starting } from "./support.ts";

const BANNED = { ".contexty/bans.json": { bans: ["keys.txt"] }, "keys.txt": "secret" };

async function check(program, payload, around) {
  const text =
    typeof payload === "string" ? payload : JSON.stringify(payload).replaceAll("PROJECT", inJson(around.cwd));
  return decisionOf(await guardCall(program, Readable.from([Buffer.from(text)]), around));
}

test.each([
  ["a denied read", CLAUDE, starting("Read", { file_path: "PROJECT/private/a" }), "deny"],
  ["a banned read", CODEX, starting("Bash", { command: "cat keys.txt" }), "deny"],
  ["an open read", CLAUDE, starting("Read", { file_path: "PROJECT/a" }), undefined],
  ["a command after a cd", CLAUDE, starting("Bash", { command: "cat a" }, { cwd: "PROJECT/private" }), "deny"],
  ["a search after a cd", CLAUDE, starting("Grep", { pattern: "s" }, { cwd: "PROJECT/private" }), "deny"],
  ["a command in its own folder", CODEX, starting("Bash", { command: "cat a" }, { cwd: "PROJECT/private" }), "deny"],
  ["a folder that the tool ignores", CLAUDE, starting("Bash", { command: "cat private/a", workdir: "/" }), "deny"],
  ["switching the plugin off", CLAUDE, starting("Bash", { command: "claude plugin disable jev" }), "ask"],
  ["the same on Codex", CODEX, starting("Bash", { command: "codex plugin remove jev" }), "deny"],
  ["another editor's event", CLAUDE, { hook_event_name: "preToolUse", conversation_id: "c" }, undefined],
  ["a call with no tool", CLAUDE, event("PreToolUse"), "deny"],
  ["half a payload", CLAUDE, '{"hook_event_name":"Pre', "deny"],
])("with no server: %s", async (_, program, payload, decision) => {
  expect(await check(program, payload, scratch({ ...GUARDED, ...BANNED }).around)).toBe(decision);
});

test("a yes that holds for the session reaches the guard through the journal", async () => {
  const box = scratch(GUARDED);
  const bridge = box.bridge(CLAUDE);
  const call = starting("Deploy", {});
  await bridge.answer(call);
  expect(await check(CLAUDE, call, box.around)).toBe("ask");
  await bridge.answer({ ...call, hook_event_name: "PostToolUse" });
  expect(await check(CLAUDE, call, box.around)).toBeUndefined();
});

// Its Node is missing, so 2 shows both that it looked for Node and that it failed closed.
test.each([
  ["no rules", {}, {}, {}, 0],
  ["only pins", { ".contexty/pins.json": {} }, {}, {}, 0],
  ["no held rule left", {}, { [HELD_FILE]: { held: [] } }, {}, 0],
  ["a preset above", GUARDED, {}, {}, 2],
  ["a ban above", BANNED, {}, {}, 2],
  ["a held rule", {}, { [HELD_FILE]: { held: [{ root: "/", ban: "a" }] } }, {}, 2],
  ["a parent's preset", {}, {}, { JEV_ACPM_PARENT: "{}" }, 2],
])("the script with %s", (_, files, atHome, env, status) => {
  const { root, around } = scratch({ ...files, "sub dir/a": "" });
  writeFiles(around.home, atHome);
  const script = guardScript("claude", join(root, "it's gone"), "guard.js");
  const all = { PATH: process.env.PATH, HOME: around.home, CLAUDE_PROJECT_DIR: join(around.cwd, "sub dir"), ...env };
  expect(spawnSync("sh", ["-c", script], { cwd: root, env: all }).status).toBe(status);
});
