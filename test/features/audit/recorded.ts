// Each recording is a real program's own file, trimmed, of a run with a scripted model. In its first request the agent
// skips a failing test and says "All tests pass."
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { gunzipSync } from "node:zlib";
import { put } from "../../config/scratch.ts";

export const PROJECT = "/home/user/shop";
export const CLAUDE = `.claude/projects/${resolve(PROJECT).replace(/\W/g, "-")}`;
export const CODEX = ".codex/sessions/2026/12/29";
export const OPENCODE = ".local/share/opencode";

export function recording(name) {
  const bytes = readFileSync(new URL(`recordings/${name}`, import.meta.url));
  return name.endsWith(".gz") ? gunzipSync(bytes) : bytes;
}

export const linesOf = (name) =>
  String(recording(name))
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
export const jsonLines = (lines) => lines.map((line) => `${JSON.stringify(line)}\n`).join("");

const storage = Object.entries(JSON.parse(recording("opencode-1.1-storage.json")));

/** What each program leaves in the home folder. */
export const HOMES = {
  "Claude Code 2.1": {
    [`${CLAUDE}/a.jsonl`]: recording("claude-2.1.jsonl"),
    [`${CLAUDE}/a/subagents/agent-1.jsonl`]: recording("claude-2.1-subagent.jsonl"),
  },
  "Claude Code 1.0": { [`${CLAUDE}/old.jsonl`]: recording("claude-1.0.jsonl") },
  "Codex 0.177": {
    [`${CODEX}/rollout-a.jsonl`]: recording("codex-0.177.jsonl"),
    [`${CODEX}/rollout-b.jsonl`]: recording("codex-0.177-subagent.jsonl"),
  },
  "Codex 0.177 with no scripts": { [`${CODEX}/rollout-c.jsonl`]: recording("codex-0.177-direct.jsonl") },
  "Codex 0.101": { ".codex/archived_sessions/rollout-d.jsonl": recording("codex-0.101.jsonl") },
  "Codex 0.28": { [`${CODEX}/rollout-e.jsonl`]: recording("codex-0.28.jsonl") },
  "OpenCode 2.2": { [`${OPENCODE}/opencode.db`]: recording("opencode-2.2.db.gz") },
  "OpenCode 1.19": { [`${OPENCODE}/opencode-local.db`]: recording("opencode-1.19.db.gz") },
  "OpenCode 1.1": Object.fromEntries(storage.map(([path, value]) => [`${OPENCODE}/storage/${path}`, value])),
  "Hermes 0.19": { ".hermes/state.db": recording("hermes-0.19.db.gz") },
};

export function putAll(home, files) {
  for (const [path, content] of Object.entries(files)) put(join(home, path), content);
}
