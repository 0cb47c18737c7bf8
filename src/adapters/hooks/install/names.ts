/** Below the user's home. It is a marketplace, as both harnesses call a folder of plugins, and holds one. */
export const PLUGIN_FOLDER = ".omo/jev-plugin-hooks";
export const MARKETPLACE = "omo-jev-plugin";
/** The plugin's name, and its server's. */
export const PLUGIN = "jev";
export const PLUGIN_ID = `${PLUGIN}@${MARKETPLACE}`;
/** The MCP tool that the hooks call. */
export const HOOK_TOOL = "hook";
/** Far longer than a wait for the judge or a rebuild, and a tenth of the harnesses' default. */
export const HOOK_TIMEOUT_SECONDS = 60;
