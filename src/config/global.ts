import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { updateFile } from "../lib/files/write.ts";
import { errorCode, errorMessage } from "../lib/text/error.ts";
import { oneLine } from "../lib/text/terminal.ts";
import { type ConfigLayer, parseLayer, readLayer } from "./layer.ts";
import { merge } from "./merge.ts";
import { migrateText } from "./migrate.ts";
import { newFileText } from "./template.ts";

/** The global file is under the home directory, a project's under its own folder. */
export function configFileIn(folder: string): string {
  return join(folder, ".omo", "jev-plugin.jsonc");
}

interface GlobalFile {
  layer: ConfigLayer;
  onDisk: boolean;
  warning?: string;
}

/**
 * Never rejects, and never waits for another writer: what it would write is known, so the settings are the same
 * whether this process, another one or nobody updates the file.
 */
export async function readGlobal(home: string, maintain: boolean): Promise<GlobalFile> {
  const file = configFileIn(home);
  const layer = await readLayer(file, "global");
  if (layer) {
    // A file that cannot be rewritten is migrated in memory at each start, which needs no warning.
    if (maintain && layer.hasLegacyKeys && layer.problems.length === 0) await migrate(file).catch(() => undefined);
    return { layer, onDisk: true };
  }
  const text = newFileText();
  const fresh = parseLayer(text, file, "global");
  if (!maintain) return { layer: fresh, onDisk: false };
  try {
    await updateFile(file, (current) => current ?? text, { waitMs: 0 });
    return { layer: fresh, onDisk: true };
  } catch (error) {
    if (errorCode(error) === "ELOCKED") return { layer: fresh, onDisk: false };
    const warning = oneLine(`Could not create ${file} (${errorMessage(error)}). Using the default settings.`);
    return { layer: fresh, onDisk: false, warning };
  }
}

function migrate(file: string): Promise<void> {
  const meaning = (text: string): unknown => {
    const { entries, problems } = parseLayer(text, file, "global");
    return { ...merge(entries), _migrations: undefined, problems };
  };
  const change = (current = ""): string | undefined => {
    const next = migrateText(current);
    return next !== undefined && isDeepStrictEqual(meaning(next), meaning(current)) ? next : undefined;
  };
  return updateFile(file, change, { waitMs: 0, backup: true });
}
