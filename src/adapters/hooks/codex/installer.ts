import { join } from "node:path";
import { fault, ok } from "../../../setup/doctor/check.ts";
import { FORWARDED } from "../../../setup/mcp-clients.ts";
import { hooksInstaller, type Registration } from "../install/installer.ts";
import { MARKETPLACE, PLUGIN, PLUGIN_ID } from "../install/names.ts";
import { FILES_VERSION } from "../install/plugin-files.ts";
import { codexConfigFile, readCodexConfig } from "./config.ts";
import { listHooks } from "./list-hooks.ts";
import { ROUTE_SKILL } from "./route-skill.ts";
import { codexHome } from "./sessions/skills.ts";

const CALL = "tool_name tool_input tool_use_id";
const REVIEW = 'Start `codex`, and trust the hooks of "jev" when it says "Hooks need review", or under /hooks.';

export const CODEX_REGISTRATION: Registration = {
  command: "codex",
  server: PLUGIN,
  // A hook fails if it names a field that its event lacks.
  fields: "hook_event_name session_id transcript_path cwd turn_id",
  events: {
    UserPromptSubmit: "prompt",
    PreToolUse: CALL,
    PostToolUse: `${CALL} tool_response`,
    Stop: "last_assistant_message",
  },
  serverExtras: { env_vars: [...FORWARDED, "CODEX_HOME", "XDG_CACHE_HOME", "JEV_ACPM_PARENT"] },
  skills: { "jev-route": ROUTE_SKILL },
  verbs: { add: "add", remove: "remove" },
  approval: `Codex skips the hooks until you have reviewed them. ${REVIEW}`,
  cannot: [
    ...["pins", "pruning", "filtering or shortening results", "the review", "switching the model", "slash commands"],
    "a preset's questions (the call is denied)",
  ],
  async listedIn(around) {
    const config = await readCodexConfig(around).catch(() => undefined);
    return config?.plugins[PLUGIN_ID] && codexConfigFile(around);
  },
  copyFolder: (around) => join(codexHome(around), "plugins", "cache", MARKETPLACE, PLUGIN, FILES_VERSION),
  async checkHooks({ listedIn, folder }, around) {
    const hooks = (await listHooks(around)).filter(({ pluginId }) => pluginId === PLUGIN_ID);
    if (hooks.length === 0 || hooks.some(({ enabled }) => !enabled))
      return fault(
        "Codex has the plugin or some of its hooks switched off",
        "Switch them on under /plugins and /hooks.",
      );
    const waiting = hooks.filter(({ trustStatus }) => trustStatus !== "trusted" && trustStatus !== "managed").length;
    if (waiting > 0)
      return fault(
        `${waiting} of the plugin's ${hooks.length} hooks are not yet reviewed, so Codex skips them`,
        REVIEW,
      );
    return ok(`${listedIn} loads ${folder}, and its ${hooks.length} hooks are reviewed`);
  },
};

export const codexInstaller = hooksInstaller(CODEX_REGISTRATION);
