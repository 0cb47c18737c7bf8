import * as z from "zod";
import type { Feature } from "../../runtime/feature.ts";
import { registerTool } from "../../runtime/tools.ts";
import { Keeper } from "./active-preset.ts";
import { refusalOf } from "./ask.ts";
import { listLines, statusLines } from "./describe.ts";

const USAGE = "Use /acpm status, list, switch NAME or reload.";
const toolInput = z.object({ command: z.enum(["status", "list", "switch", "reload"]), name: z.string().optional() });

function status({ permissions }: Keeper, argument = ""): string[] {
  if (argument !== "") throw new Error(USAGE);
  const lines = statusLines(permissions);
  if (permissions.problem !== undefined) throw new Error(lines.join("\n"));
  return lines;
}

async function switchTo(keeper: Keeper, name: string): Promise<string[]> {
  if (name === "") throw new Error("Name a preset to switch to; /acpm list shows them.");
  await keeper.switchTo(name);
  return status(keeper);
}

async function reload(keeper: Keeper): Promise<string[]> {
  await keeper.accept();
  return status(keeper);
}

async function runTool(keeper: Keeper, { command, name = "" }: z.output<typeof toolInput>): Promise<string[]> {
  if (command === "status") return status(keeper);
  if (command === "list") return listLines(keeper.permissions);
  const wish = command === "switch" ? `switch to the preset "${name}"` : "read the presets again";
  const refusal = await refusalOf(keeper.session, "Change the permissions?", `The agent asks to ${wish}.`);
  if (refusal) throw new Error(`Only the user can change the permissions, with /acpm ${command}. ${refusal}`);
  return command === "switch" ? switchTo(keeper, name) : reload(keeper);
}

/** Permission presets, in every mode. */
export const permissions: Feature<Keeper> = {
  holdsRules: true,
  async start(session) {
    const keeper = await Keeper.start(session);
    const { problem, presets } = keeper.permissions;
    if (problem !== undefined) session.tell("warning", `Jev: ${statusLines(keeper.permissions)}`);
    if (presets.length > 0) {
      registerTool(session, {
        name: "acpm",
        label: "Permissions",
        description: "Show the user's permission presets. `switch` (with `name`) and `reload` ask the user first.",
        input: toolInput,
        run: async (input) => (await runTool(keeper, input)).join("\n"),
      });
    }
    return keeper;
  },
  commands: {
    acpm: { about: "show the permission preset in force", run: (keeper, argument) => status(keeper, argument) },
    "acpm status": { about: "show the preset in force", run: (keeper) => status(keeper) },
    "acpm list": { about: "list the presets", run: (keeper) => listLines(keeper.permissions) },
    "acpm switch": {
      about: "use another preset in this session",
      choices: (keeper) => keeper.permissions.presets.map(({ name }) => name),
      run: switchTo,
    },
    "acpm reload": { about: "read the presets file again", run: reload },
  },
};
