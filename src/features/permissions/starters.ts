import type { Category } from "../../evidence/vocabulary.ts";
import type { Preset, Rule } from "./preset.ts";
import { SECRETS } from "./secrets.ts";
import { addPreset, findPresetsFile, saveActivePreset } from "./store.ts";

function starter(name: string, description: string, folderPermissions: Rule[], ...off: Category[]): Preset {
  const toolPermissions = off.map((category) => ({ category, enabled: false }));
  return { name, description, defaultPolicy: "allow-all", folderPermissions, toolPermissions };
}

/** Presets to begin with, the one that suits most projects first. */
export const STARTERS: readonly Preset[] = [
  starter("no-secrets", "Everything but .env files, private keys and cloud credentials", SECRETS),
  starter("read-only", "No secrets and no edits; commands still run", SECRETS, "file-write"),
  starter("review", "No secrets; only reads and searches", SECRETS, "file-write", "shell", "web", "mcp"),
  starter("open", "No limits", []),
];

/**
 * Writes a starter into the presets of the project at `cwd`. A preset of that name is left as it is, and `added` is
 * then false. Rejects, and changes nothing, when the name is unknown or the file is broken.
 */
export async function addStarter(
  cwd: string,
  name: string,
  { activate = false } = {},
): Promise<{ file: string; added: boolean }> {
  const preset = STARTERS.find((one) => one.name === name);
  if (!preset) throw new Error(`There is no starter "${name}". Choose ${STARTERS.map((one) => one.name).join(", ")}.`);
  const file = await findPresetsFile(cwd);
  const added = await addPreset(file, preset);
  if (activate) await saveActivePreset(file, name);
  return { file, added };
}
