import { join } from "node:path";
import type { ProgramName } from "../dialect.ts";
import type { EventName } from "../payload.ts";
import { guardScript } from "./guard-script.ts";
import { HOOK_TOOL, MARKETPLACE, PLUGIN, HOOK_TIMEOUT_SECONDS as timeout } from "./names.ts";

/** How one harness wants the plugin written. */
export interface PluginShape {
  readonly command: ProgramName;
  /** The name by which its hooks reach the plugin's server. */
  readonly server: string;
  /** A hook sends only the fields that it names: these at every event, and those of `events`. */
  readonly fields: string;
  readonly events: Partial<Record<EventName, string>>;
  readonly serverExtras?: object;
  /** Each skill's text, by its name. */
  readonly skills?: Readonly<Record<string, string>>;
}

/** Where the files find our code. A harness started from a desktop icon has almost nothing on PATH. */
export interface Launch {
  readonly runtime: string;
  readonly packageFolder: string;
}

const ABOUT = "A fast second opinion for the agent: notes, a verdict on its claims, presets and bans.";
/** Of these files, which outlast an update of the package. Codex keeps its copy under it. */
export const FILES_VERSION = "1.0.0";

const json = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;

export const serverScript = (packageFolder: string): string => join(packageFolder, "dist", "hook-server.js");

export const MARKETPLACE_FILES = {
  ".claude-plugin/marketplace.json": json({
    name: MARKETPLACE,
    owner: { name: MARKETPLACE },
    plugins: [{ name: PLUGIN, source: `./${PLUGIN}`, description: ABOUT }],
  }),
};

/** One harness's files, by their paths within the plugin. The other's lie beside them. */
export function pluginFiles(shape: PluginShape, { runtime, packageFolder }: Launch): Record<string, string> {
  const { command, serverExtras, skills } = shape;
  const server = { command: runtime, args: [serverScript(packageFolder), command], ...serverExtras };
  return {
    [`.${command}-plugin/plugin.json`]: json({
      name: PLUGIN,
      version: FILES_VERSION,
      description: ABOUT,
      hooks: `./${command}/hooks.json`,
      mcpServers: `./${command}/mcp.json`,
      skills: skills && `./${command}/skills`,
    }),
    [`${command}/hooks.json`]: json({ hooks: hooksOf(shape) }),
    [`${command}/mcp.json`]: json({ mcpServers: { [PLUGIN]: server } }),
    [`${command}/guard.sh`]: guardScript(command, runtime, join(packageFolder, "dist", "hook-guard.js")),
    ...Object.fromEntries(
      Object.entries(skills ?? {}).map(([name, text]) => [`${command}/skills/${name}/SKILL.md`, text]),
    ),
  };
}

function hooksOf({ command, server, fields, events }: PluginShape): object {
  const guard = { type: "command", command: `sh "\${CLAUDE_PLUGIN_ROOT}/${command}/guard.sh"`, timeout };
  const entries = Object.entries(events).map(([event, own]) => {
    const input = Object.fromEntries(`${fields} ${own}`.split(" ").map((field) => [field, `\${${field}}`]));
    const call = { type: "mcp_tool", server, tool: HOOK_TOOL, input, timeout };
    return [event, [{ hooks: event === "PreToolUse" ? [call, guard] : [call] }]];
  });
  return Object.fromEntries(entries);
}
