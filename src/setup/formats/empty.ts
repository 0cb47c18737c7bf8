import { isRecord } from "../../lib/files/parse.ts";
import { updateFile } from "../../lib/files/write.ts";
import type { Format } from "./format.ts";
import { json } from "./json.ts";

const commentMarks = (text: string): number => text.split(/\/[/*]|#/).length;

/** The text without the list or table at `path`, if that is empty and holds none of the user's comments. */
export function withoutEmpty(format: Format, text: string, path: readonly string[]): string {
  const value = path.reduce((parent, key) => (isRecord(parent) ? parent[key] : undefined), format.parse(text));
  if (typeof value !== "object" || value === null || Object.keys(value).length > 0) return text;
  const next = format.remove(text, path);
  return commentMarks(next) === commentMarks(text) ? next : text;
}

/** Takes out what a harness's own uninstall leaves in its settings. An empty key does no harm, so this never rejects. */
export async function dropEmptyKeys(file: string, keys: readonly string[]): Promise<void> {
  const change = (text: string | undefined): string | undefined =>
    text && keys.reduce((edited, key) => withoutEmpty(json, edited, [key]), text);
  await updateFile(file, change).catch(() => {});
}
