import { existsSync } from "node:fs";
import { dirname, isAbsolute, join, parse, resolve } from "node:path";
import { expandGlob } from "../../../lib/paths/expand.ts";
import { realPath } from "../../../lib/paths/resolve.ts";
import type { SimpleCommand } from "../../../shell/command.ts";
import { isFile } from "../../../shell/files.ts";
import type { FileAccess } from "../file-access.ts";
import { quotedName } from "../wording.ts";

/** Past this, a loop's variable counts as unknown. */
const MAX_LOOP_VALUES = 200;
const COMPUTED = /[$`]|^~/;
/** These are always digits, so a scratch name such as `log-$$.txt` stays in its folder. */
const NUMBER_VARIABLE = /\$(?:\$|(?:RANDOM|BASHPID|PPID)\b|\{(?:RANDOM|BASHPID|PPID)\})/g;

/** What one word of a command reaches, with its loop's values and its glob filled in. */
export function wordAccesses(word: string, command: SimpleCommand, how: Omit<FileAccess, "path">): FileAccess[] {
  if (!isFile(word) || word === "-" || word === "{}") return [];
  const isDynamic = command.dynamic.some((typed) => typed.endsWith(word));
  return (isDynamic ? loopValues(word, command) : [word]).flatMap((value): FileAccess[] => {
    if (command.lost && !isAbsolute(value))
      return [{ use: how.use, doubt: `${quotedName(value)}, after a cd to an unknown folder` }];
    const paths = [resolve(command.directory, value), ...throughLinks(value, command.directory)];
    if (!isDynamic) return paths.map((path) => ({ ...how, path }));
    const glob = value.replace(NUMBER_VARIABLE, "[0-9]*");
    const matches = COMPUTED.test(glob) ? undefined : expandGlob(resolve(command.directory, glob));
    // Braces can name a new file, and a wildcard cannot.
    const found = matches?.filter((path) => value.includes("{") || existsSync(path));
    if (found) return [...paths, ...found].map((path) => ({ ...how, path }));
    const at = value.search(/[$`*?[{]|^~/);
    if (at === 0 && COMPUTED.test(value)) return [{ use: how.use, doubt: quotedName(word) }];
    const folder = resolve(command.directory, dirname(`${value.slice(0, at)}x`));
    const ending = /\.\w+$/.exec(value)?.[0];
    return [
      { use: how.use, path: folder, deep: true, names: ending ? [`*${ending}`] : undefined, doubt: quotedName(word) },
    ];
  });
}

function loopValues(word: string, { loops = {} }: SimpleCommand): string[] {
  let words = [word];
  // Inner loops first: their lists may use an outer loop's variable.
  for (const [name, values] of Object.entries(loops).reverse()) {
    if (!/^\w+$/.test(name)) continue;
    const variable = new RegExp(`\\$${name}\\b|\\$\\{${name}\\}`, "g");
    if (!words.some((one) => one.search(variable) >= 0)) continue;
    if (words.length * values.length > MAX_LOOP_VALUES) return [word];
    words = words.flatMap((one) => values.map((value) => one.replace(variable, () => value)));
  }
  return words;
}

/** The system takes `link/..` from where the link leads, unlike `resolve`. */
function throughLinks(word: string, directory: string): string[] {
  if (!/(^|\/)\.\.(\/|$)/.test(word)) return [];
  const start = isAbsolute(word) ? parse(word).root : directory;
  return [word.split("/").reduce((path, name) => (name === ".." ? dirname(realPath(path)) : join(path, name)), start)];
}
