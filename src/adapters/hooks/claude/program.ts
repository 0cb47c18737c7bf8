import { dirname, join } from "node:path";
import * as z from "zod";
import { parseJson } from "../../../lib/files/parse.ts";
import { readSmallFile } from "../../../lib/files/read.ts";
import type { Surroundings } from "../../../lib/surroundings.ts";
import type { Program } from "../dialect.ts";
import { PLUGIN_FOLDER } from "../install/names.ts";
import { CLAUDE_VOCABULARY } from "./vocabulary.ts";

/** Older releases keep each project's prompts in this file. */
const MAX_STATE_BYTES = 64 * 1024 * 1024;
const stateSchema = z.object({
  projects: z.record(z.string(), z.object({ hasTrustDialogAccepted: z.boolean().catch(false) })),
});

/** A yes to a folder holds for those below it. `claude -p` asks nothing, and so trusts nothing. */
async function isTrusted({ cwd, home, env }: Surroundings): Promise<boolean> {
  const file = join(env.CLAUDE_CONFIG_DIR || home, ".claude.json");
  const text = await readSmallFile(file, MAX_STATE_BYTES).catch(() => undefined);
  const projects = stateSchema.safeParse(parseJson(text)).data?.projects ?? {};
  for (let folder = cwd; ; folder = dirname(folder)) {
    if (projects[folder.replaceAll("\\", "/")]?.hasTrustDialogAccepted) return true;
    if (folder === dirname(folder)) return false;
  }
}

export const CLAUDE_PROGRAM: Program = {
  name: "Claude Code",
  command: "claude",
  vocabulary: CLAUDE_VOCABULARY,
  canAsk: true,
  pluginSetup: {
    files: [
      `~/${PLUGIN_FOLDER}`,
      "~/.claude/settings.json",
      "~/.claude/plugins",
      ".claude/settings.json",
      ".claude/settings.local.json",
    ],
    commands: /^claude plugins? (?:disable|uninstall|remove|marketplace (?:remove|rm))\b/,
  },
  projectFolder: ({ cwd, env }) => env.CLAUDE_PROJECT_DIR || cwd,
  isTrusted,
};
