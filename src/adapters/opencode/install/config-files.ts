import { join } from "node:path";
import { getNodeValue } from "jsonc-parser";
import { lineAt, parseJsonc } from "../../../lib/files/jsonc.ts";
import { readSmallFile } from "../../../lib/files/read.ts";
import type { Surroundings } from "../../../lib/surroundings.ts";
import type { HostInstallation } from "../../../setup/installer.ts";
import { type Fields, fieldsOf, stringOf } from "../messages.ts";

/** Both versions read the first. The second is version 2's own. */
export const LIST_KEYS = ["plugin", "plugins"] as const;
/** The one whose list counts comes first. */
const FILE_NAMES = ["opencode.jsonc", "opencode.json"];

export interface ListedPlugin {
  readonly file: string;
  readonly scope: HostInstallation["scope"];
  readonly source: string;
}

export function userFiles({ home, env }: Surroundings): string[] {
  const folder = join(env.XDG_CONFIG_HOME || join(home, ".config"), "opencode");
  return [...FILE_NAMES, "config.json"].map((name) => join(folder, name));
}

/** Throws, naming the place, on a file that OpenCode could not read either. */
export function settingsIn(file: string, text = ""): Fields {
  const { root, error } = parseJsonc(text);
  if (error) throw new Error(`${file}:${lineAt(text, error.offset)}: ${error.message}. Mend it, and try again.`);
  const settings: Fields = { ...(root?.type === "object" && getNodeValue(root)) };
  const faulty = LIST_KEYS.find((key) => settings[key] !== undefined && !Array.isArray(settings[key]));
  if (faulty) throw new Error(`${file}: "${faulty}" must be a list. Mend it, and try again.`);
  if (root && root.type !== "object") throw new Error(`${file} must hold an object. Mend it, and try again.`);
  return settings;
}

/** An item is a source, or a source with options. */
export function sourcesIn(list: unknown): string[] {
  const items: unknown[] = Array.isArray(list) ? list : [];
  return items.map((item) => stringOf(Array.isArray(item) ? item[0] : (fieldsOf(item).package ?? item)));
}

/** Those of the user's and of this folder's files. One that cannot be read lists nothing. */
export async function listedPlugins(around: Surroundings): Promise<ListedPlugin[]> {
  const { cwd } = around;
  const own = userFiles(around);
  const shared = [cwd, join(cwd, ".opencode")].flatMap((folder) => FILE_NAMES.map((name) => join(folder, name)));
  const each = [...new Set([...own, ...shared])].map(async (file) => {
    const settings = await readSmallFile(file)
      .then((text) => settingsIn(file, text))
      .catch((): Fields => ({}));
    const scope = own.includes(file) ? "user" : "project";
    return LIST_KEYS.flatMap((key) => sourcesIn(settings[key])).map(
      (source): ListedPlugin => ({ file, scope, source }),
    );
  });
  return (await Promise.all(each)).flat();
}
