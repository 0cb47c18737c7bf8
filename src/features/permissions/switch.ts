import { loadConfig } from "../../config/load.ts";
import type { Surroundings } from "../../lib/surroundings.ts";
import { HeldRules, isPreset } from "./held.ts";
import { inheritedPreset } from "./inheritance.ts";
import { projectPermissions } from "./project.ts";
import { addStarter, STARTERS } from "./starters.ts";
import { findPresetsFile, saveActivePreset } from "./store.ts";

/** Chooses the preset for new sessions, from a terminal, and gives its file. Rejects when that has no effect. */
export async function switchPreset(
  name: string,
  { cwd, home, env }: Surroundings,
  { orStarter = false } = {},
): Promise<string> {
  // The call gate cannot see into a script that the agent runs, but the script's environment tells.
  if (inheritedPreset(env))
    throw new Error(
      "This command was started from a session with a preset. Type /jev permissions switch NAME there instead.",
    );
  const file = await findPresetsFile(cwd);
  if (orStarter && STARTERS.some((starter) => starter.name === name)) await addStarter(cwd, name, { activate: true });
  else await saveActivePreset(file, name);

  await new HeldRules({ cwd, home }).release(isPreset);

  const loaded = await loadConfig({ cwd, home, projectTrusted: true, maintain: false });
  const { active, problem } = await projectPermissions(cwd, loaded, home);
  if (active?.preset.name === name) return file;
  throw new Error(`Saved activePreset, but ${problem ?? `${active?.by} outranks it: change or remove that setting.`}`);
}
