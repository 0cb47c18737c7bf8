import { chmod } from "node:fs/promises";
import * as z from "zod";
import { readOwnContexty } from "../../config/contexty/file.ts";
import { configFileIn, readGlobal } from "../../config/global.ts";
import { parseLayer } from "../../config/layer.ts";
import { conflicts, merge, valueAt } from "../../config/merge.ts";
import { describeProblems, type Problem } from "../../config/problem.ts";
import { type Config, configSchema } from "../../config/schema.ts";
import { outline, type Setting, settingsIn } from "../../config/setting.ts";
import { newFileText } from "../../config/template.ts";
import { setValue } from "../../lib/files/jsonc-edit.ts";
import { OWNER_ONLY_FILE, updateFile } from "../../lib/files/write.ts";
import type { Settings } from "./plan.ts";

interface Change {
  readonly setting: Setting;
  readonly value: string | number | boolean;
}

const SETTINGS = settingsIn(outline(configSchema));

function throwIfAny(problems: Problem[]): void {
  if (problems.length > 0) throw new Error(describeProblems(problems, "The file was not changed."));
}

/** Why `value` is invalid for `key`, if it is. It never quotes the value. */
export function valueProblem(key: string, value: unknown): string | undefined {
  const schema = SETTINGS.find((one) => one.key === key)?.schema;
  return schema ? z.safeParse(schema, value).error?.issues[0]?.message : `there is no setting ${key}`;
}

/** The user's own settings, without any project's. Writes nothing, and rejects when their file has a fault. */
export async function ownConfig(home: string): Promise<Config> {
  const [{ layer }, contexty] = await Promise.all([readGlobal(home, false), readOwnContexty(home)]);
  throwIfAny(layer.problems);
  return merge([contexty, layer].flatMap((one) => one?.entries ?? []));
}

/** Only what differs is written, so that an unchanged answer does not override contexty.config.json later. */
export function changesTo(config: Config, settings: Settings): Change[] {
  return SETTINGS.flatMap((setting) => {
    const value = settings[setting.key];
    return value === undefined || value === (valueAt(config, setting.key) ?? "") ? [] : { setting, value };
  });
}

export function describeChange({ setting, value }: Change): string {
  return `${setting.key} = ${setting.secret && value !== "" ? "(hidden)" : JSON.stringify(value)}`;
}

/** Creates or edits the user's file, keeping its comments, and says what happened. Rejects rather than leave a fault in it. */
export async function saveSettings(home: string, settings: Settings): Promise<string> {
  const file = configFileIn(home);
  const isNew = !(await readGlobal(home, false)).onDisk;
  const before = await ownConfig(home);
  const changes = changesTo(before, settings);
  if (changes.length === 0 && !isNew) return `kept ${file} as it is`;

  // An older layout is brought up to date first, or a key would stand in two places.
  await readGlobal(home, true);
  const secrets = changes.filter(({ setting }) => setting.secret);
  if (secrets.length > 0) await chmod(file, OWNER_ONLY_FILE);
  const backup = secrets.some(({ setting }) => valueAt(before, setting.key));
  const edit = (text = newFileText()): string => {
    const next = changes.reduce((edited, { setting, value }) => setValue(edited, setting.key.split("."), value), text);
    const { entries, problems } = parseLayer(next, file, "global");
    throwIfAny([...problems, ...conflicts(merge(entries), entries)]);
    return next;
  };
  await updateFile(file, edit, { backup });
  const list = changes.length > 0 ? `: ${changes.map(describeChange).join(", ")}` : "";
  return `${isNew ? "created" : "updated"} ${file}${list}${backup ? "; the old key is in a .bak file beside it" : ""}`;
}
