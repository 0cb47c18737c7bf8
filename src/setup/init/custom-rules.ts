import { loadConfig } from "../../config/load.ts";
import { MAX_PRESETS_BYTES, type Preset, parsePresets, type Rule } from "../../features/permissions/preset.ts";
import { projectPermissions } from "../../features/permissions/project.ts";
import { addPreset, presetNamed } from "../../features/permissions/store.ts";
import { switchPreset } from "../../features/permissions/switch.ts";
import { appendItem, setValue } from "../../lib/files/jsonc-edit.ts";
import { updateFile } from "../../lib/files/write.ts";
import { patternProblem } from "../../lib/paths/rules.ts";
import type { Surroundings } from "../../lib/surroundings.ts";
import { type CheckResult, ok } from "../doctor/check.ts";
import type { CustomRules } from "./plan.ts";

/** Holds the rules of a project that has no preset. */
const CUSTOM: Preset = { name: "custom", defaultPolicy: "allow-all", folderPermissions: [], toolPermissions: [] };

/** Splits at commas, except those inside a glob's braces. */
export function splitPaths(typed: string): string[] {
  return typed.split(/,(?![^{}]*\})/).flatMap((path) => path.trim() || []);
}

export function pathsProblem(typed: string): string | undefined {
  const problemOf = (path: string): string | undefined =>
    path.startsWith("!") ? 'A path cannot start with "!".' : patternProblem(path);
  return splitPaths(typed).map(problemOf).find(Boolean);
}

/** Empty when there are none. */
export function describeRules({ denied = [], readOnly = [], toolsOff = [] }: CustomRules = {}): string {
  return Object.entries({ denied, "read-only": readOnly, off: toolsOff })
    .flatMap(([label, items]) => (items.length > 0 ? `${label}: ${items.join(", ")}` : []))
    .join("; ");
}

/** Adds to the preset `chosen`, or else to the active one, and keeps its other rules. */
export async function addRules(
  rules: CustomRules,
  chosen: string | undefined,
  around: Surroundings,
): Promise<CheckResult[]> {
  const { cwd, home } = around;
  const loaded = await loadConfig({ cwd, home, projectTrusted: true, maintain: false });
  const { active, problem, file } = await projectPermissions(cwd, loaded, home);
  if (problem !== undefined) throw new Error(problem);
  const name = chosen ?? active?.preset.name ?? CUSTOM.name;
  if (chosen === undefined && !active) await addPreset(file, CUSTOM);
  await switchPreset(name, around);
  await updateFile(file, (text = "") => withRules(text, file, name, rules), { maxBytes: MAX_PRESETS_BYTES });
  return [ok(`${name} in ${file} has ${describeRules(rules)}`)];
}

function withRules(text: string, file: string, name: string, rules: CustomRules): string {
  const { presets } = parsePresets(text, file);
  const preset = presetNamed(name, presets, file);
  let next = text;
  const put = (list: keyof Preset, at: number, value: object): void => {
    const path = ["presets", presets.indexOf(preset), list];
    next = at < 0 ? appendItem(next, path, value) : setValue(next, [...path, at], value);
  };
  const wanted = new Map<string, Rule["access"]>();
  for (const path of rules.readOnly ?? []) wanted.set(path, "read-only");
  for (const path of rules.denied ?? []) wanted.set(path, "denied");
  for (const [path, access] of wanted) {
    const at = preset.folderPermissions.findIndex((rule) => rule.path === path);
    if (preset.folderPermissions[at]?.access !== access) put("folderPermissions", at, { path, access });
  }
  for (const category of rules.toolsOff ?? []) {
    const at = preset.toolPermissions.findIndex((rule) => rule.category === category);
    if (preset.toolPermissions[at]?.enabled !== false) put("toolPermissions", at, { category, enabled: false });
  }
  // A fault in this file would block every tool.
  parsePresets(next, file);
  return next;
}
