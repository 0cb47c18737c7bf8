// The tools of other harnesses, to show that the core needs nothing of a harness but this data.
import type { Vocabulary } from "../../src/evidence/vocabulary.ts";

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
