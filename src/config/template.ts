import * as z from "zod";
import { contextySections } from "./contexty/schema.ts";
import { configSchema, type Mode } from "./schema.ts";
import { NO_EFFECT, outline, type Section, type Setting } from "./setting.ts";

/** Installing the plugin is the choice to use it, while a file that names no mode stays off. */
const FIRST_MODE: Mode = "advise";

const HEADER = `// omo-jev-plugin settings. Changes apply on reload or in a new session.
// Remove the // before a key to set it. docs/configuration.md, in the package, lists every key.`;

/** The commented file that a first start creates. */
export function newFileText(): string {
  const rows = rowsOf(outline(configSchema));
  return `${[HEADER, "{", ...indented(rows), "}"].join("\n")}\n`;
}

function rowsOf(section: Section): string[] {
  // This file outranks contexty.config.json, so a default written here would override the user's value there.
  const isShared = section.key in contextySections;
  const members = [...section.children].map(([name, child]) => {
    if (child.kind === "setting") return settingRows(name, child, isShared);
    // Pruning's subsections hold two dozen keys for tuning, which would bury the rest.
    return child.optional || isShared ? [] : [`"${name}": {`, ...indented(rowsOf(child)), "},"];
  });
  // Commented keys come first, so that uncommenting one needs no comma on another line.
  const commented = members.filter((rows) => rows.at(-1)?.startsWith("//"));
  const live = members.filter((rows) => !commented.includes(rows)).flat();
  return [...commented.flat(), ...live.map((row, at) => (at === live.length - 1 ? row.replace(/,$/, "") : row))];
}

function settingRows(name: string, { key, about, schema, emptyIsAbsent }: Setting, commented: boolean): string[] {
  const initial = key === "mode" ? FIRST_MODE : z.parse(schema, undefined);
  if (about === NO_EFFECT || (initial === undefined && !emptyIsAbsent)) return [];
  const member = `"${name}": ${JSON.stringify(initial ?? "")},`;
  return [`// ${about}`, commented || initial === undefined ? `// ${member}` : member];
}

function indented(rows: readonly string[]): string[] {
  return rows.map((row) => `  ${row}`);
}
