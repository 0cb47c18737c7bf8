import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { CLAUDE } from "../../../src/adapters/hooks/claude/dialect.ts";
import { guardCall } from "../../../src/adapters/hooks/guard.ts";
import { MAX_PAYLOAD_BYTES } from "../../../src/adapters/hooks/payload.ts";
import { CHECKOUT } from "../../support/host.ts";
import { scratchEnv } from "../../support/scratch-env.ts";
import { decisionOf, event, GUARDED, scratch, starting } from "./support.ts";

const HUGE = "x".repeat(MAX_PAYLOAD_BYTES);

test("the server lists no tool, refuses a huge event under its id, and answers the next", () => {
  const { cwd, home } = scratch().around;
  const hook = (payload) => ({ method: "tools/call", params: { name: "hook", arguments: payload } });
  const input = [
    { method: "initialize" },
    { method: "tools/list" },
    hook(event("PostToolUse", { tool_response: HUGE })),
    hook(event("UserPromptSubmit", { prompt: "jev status" })),
  ].map((message, id) => `${JSON.stringify({ ...message, jsonrpc: "2.0", id })}\n`);
  const args = [join(CHECKOUT, "dist/hook-server.js"), "claude"];
  const { stdout } = spawnSync(process.execPath, args, { cwd, env: scratchEnv(home), input: input.join("") });
  const answers = String(stdout)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(answers.toSorted((a, b) => a.id - b.id).slice(1)).toMatchObject([
    { id: 1, result: { tools: [] } },
    { id: 2, error: { message: expect.stringContaining("over 64 MiB") } },
    { id: 3, result: { structuredContent: { decision: "block" } } },
  ]);
});

test("the guard denies a call that is too large to check", async () => {
  const input = Readable.from([Buffer.from(JSON.stringify(starting("Write", { file_path: "a", content: HUGE })))]);
  expect(decisionOf(await guardCall(CLAUDE, input, scratch(GUARDED).around))).toBe("deny");
});
