import { dirname, join } from "node:path";
import * as z from "zod";
import { findFolder, prepareFolder, sessionPath } from "../../config/contexty/folder.ts";
import { nearestFolderWith } from "../../config/project.ts";
import { appendItem, setValue } from "../../lib/files/jsonc-edit.ts";
import { parseAs } from "../../lib/files/parse.ts";
import { readSmallFile } from "../../lib/files/read.ts";
import { updateFile } from "../../lib/files/write.ts";
import type { Place } from "../../lib/paths/place.ts";
import { errorMessage } from "../../lib/text/error.ts";
import { MAX_PRESETS_BYTES, type Preset, type PresetsFile, parsePresets } from "./preset.ts";
import { withCurrentSecrets } from "./secrets.ts";

export const PRESETS_FILE = join(".contexty", "permissions.json");
export const CHOICE_FILE = "active-preset.json";
const choiceSchema = z.object({ presetName: z.string() });

/** The nearest one up to the Git root, or where it would be made. A nearer `.contexty/` without one hides nothing. */
export async function findPresetsFile(cwd: string): Promise<string> {
  return join(await nearestFolderWith(PRESETS_FILE, cwd), PRESETS_FILE);
}

/** The folder that a presets file's paths start from. */
export function rootOf(file: string): string {
  return dirname(dirname(file));
}

/** Undefined when there is no file. Rejects with a message for the user. */
export async function readPresets(file: string): Promise<PresetsFile | undefined> {
  const text = await read(file);
  const content = text === undefined ? undefined : parsePresets(text, file);
  return content && { ...content, presets: content.presets.map(withCurrentSecrets) };
}

export function presetNamed(name: string, presets: readonly Preset[], file: string): Preset {
  const preset = presets.find((one) => one.name === name);
  if (preset) return preset;
  const known = presets.map((one) => one.name).join(", ");
  throw new Error(`There is no preset "${name}" in ${file}${known && `, which has ${known}`}.`);
}

export async function readSessionChoice(place: Place, sessionId: string): Promise<string | undefined> {
  const file = join(sessionPath(await findFolder(place), sessionId), CHOICE_FILE);
  const text = await read(file);
  if (text === undefined) return undefined;
  const choice = parseAs(choiceSchema, text);
  if (choice === undefined)
    throw new Error(`${file} must be { "presetName": "NAME" }; /jev permissions switch NAME rewrites it.`);
  return choice.presetName;
}

export async function saveSessionChoice(place: Place, sessionId: string, presetName: string): Promise<void> {
  const folder = await findFolder(place);
  await prepareFolder(folder);
  await updateFile(join(sessionPath(folder, sessionId), CHOICE_FILE), () => `${JSON.stringify({ presetName })}\n`);
}

/** Sets `activePreset`, and keeps the file's comments. */
export function saveActivePreset(file: string, name: string): Promise<void> {
  const change = (text?: string): string => {
    presetNamed(name, text === undefined ? [] : parsePresets(text, file).presets, file);
    return setValue(text ?? "", ["activePreset"], name);
  };
  return updateFile(file, change, { maxBytes: MAX_PRESETS_BYTES });
}

/** Appends a preset and keeps the others, with their comments. False when one of that name is there, which stays. */
export async function addPreset(file: string, preset: Preset): Promise<boolean> {
  let isNew = false;
  const change = (text = '{\n  "version": 1,\n  "presets": []\n}\n'): string | undefined => {
    isNew = parsePresets(text, file).presets.every(({ name }) => name !== preset.name);
    return isNew ? appendItem(text, ["presets"], preset) : undefined;
  };
  await updateFile(file, change, { maxBytes: MAX_PRESETS_BYTES });
  return isNew;
}

function read(file: string): Promise<string | undefined> {
  return readSmallFile(file, MAX_PRESETS_BYTES).catch((error: unknown) => {
    throw new Error(`${file}: ${errorMessage(error)}.`);
  });
}
