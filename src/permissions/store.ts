import { dirname, join } from "node:path";
import { applyEdits, findNodeAtLocation, modify } from "jsonc-parser";
import * as z from "zod";
import { parseJsonc } from "../config/jsonc.ts";
import { nearestFolderWith } from "../config/project.ts";
import { findFolder, prepareFolder, sessionPath } from "../contexty/folder.ts";
import type { Place } from "../evidence/call.ts";
import { errorMessage, readSmallFile } from "../files/read.ts";
import { updateFile } from "../files/write.ts";
import { json } from "../setup/formats/json.ts";
import { MAX_PRESETS_BYTES, type Preset, type PresetsFile, parsePresets } from "./preset.ts";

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
  return text === undefined ? undefined : parsePresets(text, file);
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
  const { root, error } = parseJsonc(text);
  const choice = root && !error ? choiceSchema.safeParse(json.parse(text)).data : undefined;
  if (choice === undefined) throw new Error(`${file} must be { "presetName": "NAME" }; /acpm switch NAME rewrites it.`);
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
    return json.set(text ?? "", ["activePreset"], name);
  };
  return updateFile(file, change, { maxBytes: MAX_PRESETS_BYTES });
}

/** Appends a preset and keeps the others, with their comments. False when one of that name is there, which stays. */
export async function addPreset(file: string, preset: Preset): Promise<boolean> {
  let isNew = false;
  const change = (text = '{\n  "version": 1,\n  "presets": []\n}\n'): string | undefined => {
    isNew = parsePresets(text, file).presets.every(({ name }) => name !== preset.name);
    return isNew ? appended(text, preset) : undefined;
  };
  await updateFile(file, change, { maxBytes: MAX_PRESETS_BYTES });
  return isNew;
}

function appended(text: string, preset: Preset): string {
  const eol = text.includes("\r\n") ? "\r\n" : "\n";
  const { root } = parseJsonc(text);
  const list = root && findNodeAtLocation(root, ["presets"]);
  const last = list?.children?.at(-1);
  if (list === undefined || last === undefined)
    return applyEdits(
      text,
      modify(text, ["presets", -1], preset, { formattingOptions: { insertSpaces: true, tabSize: 2 } }),
    );
  // By hand, since `modify` would move a comment beside the last preset onto the new one.
  const [end, close] = [last.offset + last.length, list.offset + list.length - 1];
  const between = text.slice(end, close).trimEnd();
  const comma = parseJsonc(`[0${between}\n0]`).error ? "," : "";
  const rows = JSON.stringify(preset, null, 2).replace(/^/gm, "    ").replaceAll("\n", eol);
  return `${text.slice(0, end)}${comma}${between}${eol}${rows}${eol}  ${text.slice(close)}`;
}

function read(file: string): Promise<string | undefined> {
  return readSmallFile(file, MAX_PRESETS_BYTES).catch((error: unknown) => {
    throw new Error(`${file}: ${errorMessage(error)}.`);
  });
}
