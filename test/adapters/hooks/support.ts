import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, sep } from "node:path";
import { onTestFinished } from "vitest";
import { HookBridge } from "../../../src/adapters/hooks/bridge.ts";
import { PLUGIN_CONFIG, writeFiles } from "../../support/sandbox.ts";

export const GUARDED = {
  ".contexty/permissions.json": {
    presets: [{ name: "guarded", folderPermissions: [{ path: "private", access: "denied" }] }],
  },
  "private/a": "secret",
};

/** A spelling of a path that needs no escape in JSON, however deeply that is nested. */
export const inJson = (path) => path.replaceAll(sep, "/");

export function scratch(files = {}, config = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "jev-")));
  const around = { cwd: join(root, "project"), home: join(root, "home"), env: {} };
  const bridges = [];
  onTestFinished(async () => {
    await Promise.all(bridges.map((bridge) => bridge.close()));
    rmSync(root, { recursive: true, force: true });
  });
  mkdirSync(around.cwd);
  writeFiles(around.cwd, files);
  writeFiles(around.home, {
    [PLUGIN_CONFIG]: { mode: "advise", provider: { selected: "local" }, display: { startup: false }, ...config },
  });
  return {
    root,
    around,
    bridge(dialect) {
      bridges.push(new HookBridge(dialect, around));
      return bridges.at(-1);
    },
    /** What Claude Code 2.1.358 and Codex 0.177.3 sent to an MCP hook, or saved, in a scripted run. */
    recorded: (name) =>
      readFileSync(new URL(`recorded/${name}.jsonl`, import.meta.url), "utf8")
        .replaceAll("/ROOT", inJson(root))
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line)),
  };
}

export const event = (hook_event_name, fields = {}) => ({ hook_event_name, session_id: "s", ...fields });
export const starting = (tool_name, tool_input, fields = {}) =>
  event("PreToolUse", { tool_name, tool_input, tool_use_id: "1", ...fields });
export const decisionOf = (reply) => reply.hookSpecificOutput?.permissionDecision;
