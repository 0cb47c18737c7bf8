import * as z from "zod";
import { configSchema, type Mode } from "./schema.ts";
import { outline, type Section, type Setting } from "./setting.ts";

/** Installing the plugin is the choice to use it, while a file that names no mode stays off. */
const FIRST_MODE: Mode = "advise";

/** The commented file that a first start creates. */
export function newFileText(): string {
  return `// omo-jev-plugin settings. Changes apply on reload or in a new session.\n${render(outline(configSchema), "")}\n`;
}

function render(section: Section, indent: string): string | undefined {
  const inner = `${indent}  `;
  const members = [...section.children].flatMap(([name, child]) => {
    const value = child.kind === "setting" ? initialValue(child) : child.optional ? undefined : render(child, inner);
    if (value === undefined) return [];
    return `${child.kind === "setting" ? `${inner}// ${child.about}\n` : ""}${inner}"${name}": ${value}`;
  });
  return members.length === 0 ? undefined : `{\n${members.join(",\n")}\n${indent}}`;
}

function initialValue({ key, schema, generated }: Setting): string | undefined {
  if (generated === false) return undefined;
  return JSON.stringify(key === "mode" ? FIRST_MODE : z.parse(schema, undefined));
}
