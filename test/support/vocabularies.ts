// The tools of other harnesses, to show that the core needs nothing of a harness but this data.
import type { Vocabulary } from "../../src/evidence/vocabulary.ts";

export const CLAUDE_CODE: Vocabulary = {
  tools: [
    { names: ["Bash"], kind: "shell" },
    { names: ["Read"], kind: "read", lines: { first: "offset", count: "limit" } },
    { names: ["Grep"], kind: "search", printsLines: true },
    { names: ["Edit"], kind: "edit", onlyUpdates: true },
    { names: ["Write"], kind: "edit" },
    { names: ["Agent"], kind: "delegate", prompt: ["prompt"], background: "run_in_background" },
    { names: ["WebFetch"], kind: "web" },
    { names: ["Skill"], kind: "other" },
    { names: ["mcp__*"], kind: "other", categories: ["mcp"] },
  ],
  fields: {
    paths: ["file_path", "path"],
    command: ["command"],
    content: ["content"],
    replacement: { before: "old_string", after: "new_string" },
    pattern: ["pattern"],
    glob: ["glob"],
  },
};

export const CODEX: Vocabulary = {
  tools: [
    { names: ["Bash"], kind: "shell", command: ["command"] },
    { names: ["apply_patch"], kind: "edit", patch: ["command"] },
  ],
  fields: {},
};

export const OPENCODE: Vocabulary = {
  tools: [
    { names: ["bash", "shell"], kind: "shell" },
    { names: ["read"], kind: "read", lines: { first: "offset", count: "limit" } },
    { names: ["edit"], kind: "edit", onlyUpdates: true },
    { names: ["write", "apply_patch", "patch"], kind: "edit" },
  ],
  fields: {
    paths: ["filePath", "path"],
    command: ["command"],
    directory: ["workdir"],
    patch: ["patchText"],
    content: ["content"],
    replacement: { before: "oldString", after: "newString" },
  },
};
