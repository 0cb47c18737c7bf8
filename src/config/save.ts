import { setValue } from "../lib/files/jsonc-edit.ts";
import { updateFile } from "../lib/files/write.ts";
import { configFileIn, readGlobal } from "./global.ts";
import { parseLayer } from "./layer.ts";
import { conflicts, merge } from "./merge.ts";
import { describeProblems, type Problem } from "./problem.ts";
import { newFileText } from "./template.ts";

export function throwIfAny(problems: Problem[]): void {
  if (problems.length > 0) throw new Error(describeProblems(problems, "The file was not changed."));
}

/** Sets dotted keys in the user's own file, keeping its comments. Rejects rather than leave a fault in it. */
export async function saveInGlobal(
  home: string,
  values: Readonly<Record<string, string | number | boolean>>,
  { backup = false } = {},
): Promise<void> {
  const file = configFileIn(home);
  // An older layout is brought up to date first, or a key would stand in two places.
  const { layer } = await readGlobal(home, true);
  throwIfAny(layer.problems);
  const edit = (text = newFileText()): string => {
    const next = Object.entries(values).reduce((edited, [key, value]) => setValue(edited, key.split("."), value), text);
    const { entries, problems } = parseLayer(next, file, "global");
    throwIfAny([...problems, ...conflicts(merge(entries), entries)]);
    return next;
  };
  await updateFile(file, edit, { backup });
}
