import { chmod } from "node:fs/promises";
import * as z from "zod";
import { readOwnContexty } from "../../config/contexty/file.ts";
import { configFileIn, readGlobal } from "../../config/global.ts";
import { merge, valueAt } from "../../config/merge.ts";
import { saveInGlobal, throwIfAny } from "../../config/save.ts";
import { type Config, configSchema } from "../../config/schema.ts";
import { outline, type Setting, settingsIn } from "../../config/setting.ts";
import { OWNER_ONLY_FILE } from "../../lib/files/write.ts";
import type { Settings } from "./plan.ts";

interface Change {
  readonly setting: Setting;
  readonly value: string | number | boolean;
}

const SETTINGS = settingsIn(outline(configSchema));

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

  const secrets = changes.filter(({ setting }) => setting.secret);
  if (secrets.length > 0) {
    // The file must exist, and be private, before a key is in it.
    await readGlobal(home, true);
    await chmod(file, OWNER_ONLY_FILE);
  }
  const backup = secrets.some(({ setting }) => valueAt(before, setting.key));
  await saveInGlobal(home, Object.fromEntries(changes.map(({ setting, value }) => [setting.key, value])), { backup });
  const list = changes.length > 0 ? `: ${changes.map(describeChange).join(", ")}` : "";
  return `${isNew ? "created" : "updated"} ${file}${list}${backup ? "; the old key is in a .bak file beside it" : ""}`;
}
