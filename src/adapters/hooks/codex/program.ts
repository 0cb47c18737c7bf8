import { basename, dirname } from "node:path";
import { projectId, workspaceRoot } from "../../../config/project.ts";
import type { Surroundings } from "../../../lib/surroundings.ts";
import type { Program } from "../dialect.ts";
import { PLUGIN_FOLDER } from "../install/names.ts";
import { readCodexConfig } from "./config.ts";
import { CODEX_VOCABULARY } from "./vocabulary.ts";

/** Codex keeps the answer under the folder itself, or under its repository, which a worktree shares. */
async function isTrusted(around: Surroundings): Promise<boolean> {
  const { projects } = await readCodexConfig(around);
  const root = await workspaceRoot(around.cwd);
  const id = await projectId(root);
  const folders = [around.cwd, root, basename(id) === ".git" ? dirname(id) : root];
  return folders.map((folder) => projects[folder]?.trust_level).find(Boolean) === "trusted";
}

export const CODEX_PROGRAM: Program = {
  name: "Codex",
  command: "codex",
  vocabulary: CODEX_VOCABULARY,
  // A hook's "ask" lets the call run.
  canAsk: false,
  pluginSetup: {
    files: [`~/${PLUGIN_FOLDER}`, "~/.codex/config.toml", "~/.codex/plugins", ".codex/config.toml"],
    commands: /^codex (?:plugin (?:marketplace )?remove|features disable)\b/,
  },
  projectFolder: ({ cwd }) => cwd,
  isTrusted: (around) => isTrusted(around).catch(() => false),
};
