import * as z from "zod";
import { oneLine } from "../../lib/text/terminal.ts";
import type { Feature } from "../../runtime/feature.ts";
import type { Session } from "../../runtime/session.ts";
import { registerTool } from "../../runtime/tools.ts";
import { ActivePreset } from "./active-preset.ts";
import { confirmOrRefuse } from "./ask.ts";
import { listLines, statusLines } from "./describe.ts";
import { hasRules } from "./has-rules.ts";
import type { RootedPreset } from "./policy.ts";

const toolInput = z.object({ command: z.enum(["status", "list", "switch", "reload"]), name: z.string().optional() });

function status({ permissions }: ActivePreset): string[] {
  const lines = statusLines(permissions);
  if (permissions.problem !== undefined) throw new Error(lines.join("\n"));
  return lines;
}

async function switchTo(activePreset: ActivePreset, name: string): Promise<string[]> {
  if (name === "") throw new Error("Name a preset to switch to; /jev permissions list shows them.");
  await activePreset.switchTo(name);
  return status(activePreset);
}

async function reload(activePreset: ActivePreset): Promise<string[]> {
  await activePreset.accept();
  return status(activePreset);
}

async function runTool(
  activePreset: ActivePreset,
  { command, name = "" }: z.output<typeof toolInput>,
): Promise<string[]> {
  if (command === "status") return status(activePreset);
  if (command === "list") return listLines(activePreset.permissions);
  const change = command === "switch" ? `switch to the preset "${name}"` : "read the presets again";
  const refusal = await confirmOrRefuse(
    activePreset.session,
    "Change the permissions?",
    `The agent asks to ${change}.`,
  );
  if (refusal)
    throw new Error(`Only the user can change the permissions, with /jev permissions ${command}. ${refusal}`);
  return command === "switch" ? switchTo(activePreset, name) : reload(activePreset);
}

/** None if the feature could not start. */
export function presetsInForce({ features }: Session): RootedPreset[] {
  try {
    return features.stateOf(permissions).permissions.inForce;
  } catch {
    return [];
  }
}

/** Permission presets, in every mode. */
export const permissions: Feature<ActivePreset> = {
  hasRules,
  async start(session) {
    const activePreset = await ActivePreset.start(session);
    const { problem, presets } = activePreset.permissions;
    if (problem !== undefined) session.tell("warning", `Jev: ${statusLines(activePreset.permissions)}`);
    if (presets.length > 0) {
      registerTool(session, {
        name: "acpm",
        label: "Permissions",
        description: "Show the user's permission presets. `switch` (with `name`) and `reload` ask the user first.",
        input: toolInput,
        run: async (input) => (await runTool(activePreset, input)).join("\n"),
      });
    }
    return activePreset;
  },
  inForce({ permissions: { problem, active } }) {
    if (problem !== undefined) return ["broken presets, so no tool runs"];
    return active ? [`preset ${oneLine(active.preset.name)}`] : [];
  },
  commands: {
    permissions: {
      group: "context",
      about: "show or switch what the agent may touch",
      otherNames: ["acpm"],
      run: status,
    },
    "permissions status": { about: "show the preset in force", run: status },
    "permissions list": { about: "list the presets", run: (activePreset) => listLines(activePreset.permissions) },
    "permissions switch": {
      takes: "NAME",
      about: "use another preset in this session",
      choices: (activePreset) => activePreset.permissions.presets.map(({ name }) => name),
      run: switchTo,
    },
    "permissions reload": { about: "read the presets file again", run: reload },
  },
};
