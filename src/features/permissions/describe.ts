import { oneLine } from "../../lib/text/terminal.ts";
import type { Permissions } from "./permissions.ts";

/** Enough to recognise a preset; the file has the rest. */
const MAX_PATHS_SHOWN = 20;
const NONE = "No permission preset is active, so everything is allowed. `jev permissions add no-secrets` makes one.";

export function statusLines({ problem, active, file }: Permissions): string[] {
  if (problem !== undefined) return [oneLine(`No tool runs until the permission presets are mended. ${problem}`)];
  if (active === undefined) return [NONE];
  const { name, folderPermissions, toolPermissions } = active.preset;
  const row = (label: string, items: readonly string[]): string[] => {
    const more = items.length > MAX_PATHS_SHOWN ? `, and ${items.length - MAX_PATHS_SHOWN} more` : "";
    return items.length === 0 ? [] : [`${label}: ${items.slice(0, MAX_PATHS_SHOWN).join(", ")}${more}`];
  };
  const paths = (access: string): string[] =>
    folderPermissions.flatMap((rule) => (rule.access === access ? rule.path : []));
  return [
    `Permission preset: ${name}, chosen by ${active.by}`,
    ...row(
      "Off",
      toolPermissions.flatMap(({ category, enabled }) => (enabled ? [] : category)),
    ),
    ...row("Denied", paths("denied")),
    ...row("Read-only", paths("read-only")),
    ...row("Read-write", paths("read-write")),
    `File: ${file}`,
  ].map(oneLine);
}

export function listLines(permissions: Permissions): string[] {
  const { presets, active, problem } = permissions;
  const rows = presets.map(
    ({ name, description }) =>
      `${name === active?.preset.name ? "*" : " "} ${oneLine(description ? `${name}: ${description}` : name)}`,
  );
  return problem !== undefined || rows.length === 0 ? [...rows, ...statusLines(permissions)] : rows;
}
