import * as z from "zod";
import { configSchema } from "../../src/config/schema.ts";
import {
  addsItems,
  anyChange,
  noConsent,
  outline,
  rises,
  type Setting,
  settingsIn,
  turnsOn,
} from "../../src/config/setting.ts";
import { code, table } from "./markdown.ts";

const CONSENT_WORDS = new Map<unknown, string>([
  [noConsent, ""],
  ["adds", ""],
  [anyChange, "to change"],
  [turnsOn, "to turn on"],
  [rises, "to raise"],
  [addsItems, "to add"],
  ["ignored", "global only"],
  ["refused", "global only; an error in a project"],
]);

function consentOf({ key, project, consentWords = CONSENT_WORDS.get(project) }: Setting): string {
  if (consentWords === undefined) throw new Error(`"${key}" has a consent test of its own, so give it consentWords.`);
  return consentWords;
}

/** With the values to choose from, unless it names them itself. */
function meaningOf({ about, schema }: Setting): string {
  const choices = z.toJSONSchema(schema, { io: "input" }).enum?.map((value) => JSON.stringify(value)) ?? [];
  const sentence = about.replace(/\.$/, "");
  return choices.some((choice) => about.includes(choice)) || choices.length === 0
    ? sentence
    : `${sentence}: ${choices.join(", ")}`;
}

export function settingTable(): string {
  const rows = settingsIn(outline(configSchema)).map((setting) => {
    const initial = z.safeParse(setting.schema, undefined).data;
    const shown = initial === undefined ? "" : code(JSON.stringify(initial));
    return [code(setting.key), shown, meaningOf(setting), consentOf(setting)];
  });
  return table(["Key", "Default", "Meaning", "Consent"], rows);
}
