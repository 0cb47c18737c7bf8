import { join } from "node:path";
import * as z from "zod";
import { parseAs } from "../../../lib/files/parse.ts";
import { readSmallFile } from "../../../lib/files/read.ts";
import type { Surroundings } from "../../../lib/surroundings.ts";
import { fault, ok } from "../../../setup/doctor/check.ts";
import { hooksInstaller, type Registration } from "../install/installer.ts";
import { PLUGIN, PLUGIN_ID } from "../install/names.ts";
import { claudeHome } from "./sessions/skills.ts";

const CALL = "tool_name tool_input tool_use_id";

const settingsSchema = z.object({
  enabledPlugins: z.record(z.string(), z.unknown()).optional(),
  disableAllHooks: z.boolean().optional(),
});

const userSettings = (around: Surroundings): string => join(claudeHome(around), "settings.json");

async function readSettings(file: string): Promise<z.output<typeof settingsSchema>> {
  return parseAs(settingsSchema, await readSmallFile(file).catch(() => undefined)) ?? {};
}

export const CLAUDE_REGISTRATION: Registration = {
  command: "claude",
  server: `plugin:${PLUGIN}:${PLUGIN}`,
  fields: "hook_event_name session_id transcript_path cwd prompt_id agent_id",
  events: {
    UserPromptSubmit: "prompt",
    PreToolUse: CALL,
    PostToolUse: `${CALL} tool_response`,
    PostToolUseFailure: `${CALL} error`,
    PostToolBatch: "tool_calls",
    Stop: "last_assistant_message",
  },
  verbs: { add: "install", remove: "uninstall" },
  leftovers: ["enabledPlugins", "extraKnownMarketplaces"],
  approval: "Claude Code runs the hooks in any folder that you trust, and asks for nothing else.",
  cannot: ["pins", "pruning", "filtering or shortening results", "the review", "switching the model", "slash commands"],
  async listedIn(around) {
    const file = userSettings(around);
    return (await readSettings(file)).enabledPlugins?.[PLUGIN_ID] === undefined ? undefined : file;
  },
  async checkHooks({ listedIn, folder }, around) {
    // The first that sets a key decides it.
    const files = [
      ...["settings.local.json", "settings.json"].map((name) => join(around.cwd, ".claude", name)),
      listedIn,
    ];
    const all = await Promise.all(files.map(async (file) => ({ file, ...(await readSettings(file)) })));
    const plugin = all.find(({ enabledPlugins }) => enabledPlugins?.[PLUGIN_ID] !== undefined);
    if (plugin?.enabledPlugins?.[PLUGIN_ID] === false)
      return fault(`${plugin.file} switches the plugin off`, `Run \`claude plugin enable ${PLUGIN_ID}\`.`);
    const hooks = all.find(({ disableAllHooks }) => disableAllHooks !== undefined);
    if (hooks?.disableAllHooks) return fault(`${hooks.file} switches every hook off`, 'Remove its "disableAllHooks".');
    return ok(`${listedIn} loads ${folder}`);
  },
};

export const claudeInstaller = hooksInstaller(CLAUDE_REGISTRATION);
