import { existsSync } from "node:fs";
import type { Place } from "../evidence/call.ts";
import { codeWritesFiles } from "../evidence/shell/rewriters.ts";
import { resolvePath } from "../paths/resolve.ts";

export type Use = "read" | "write";

/** One way in which a call may reach files. */
export interface Touch {
  readonly use: Use;
  /** Absolute. Absent when it could be anywhere. */
  readonly path?: string;
  /** It reaches what is below `path` too. */
  readonly deep?: boolean;
  /** Globs, one of which the name of a file below must match, as with `find -name`. */
  readonly names?: readonly string[];
  /** The words that leave it open whether the call really gets there. A rule then asks instead of denying. */
  readonly doubt?: string;
}

const QUOTED = /(?<=["'`])[^"'`\n\\]{1,300}(?=\\?["'`])/g;
/** Each costs a look at the disk. */
const MAX_QUOTED = 200;
/** senpi's and omp's cells have `read()` and `write()` of their own, which are no tool calls. */
const CELL_WRITE = /(?<![.\w])(write|append)\(/;
const OPENS_FILES =
  /(?<![.\w])(read|Path)\(|\bopen\w{0,4}\(|\bread_?(File|Text|text|bytes|csv|json|dir)|\b(Bun\.file|File\.read|file_get_contents)\(/;
const RUNS_COMMANDS = /\b(child_process|subprocess|os\.(system|popen)|Bun\.(spawn|\$))/;

/** Code does its own reading and writing, so all there is to go by is the paths that it holds in quotes. */
export function codeTouches(code: string, place: Place): Touch[] {
  const writes = codeWritesFiles(code) || CELL_WRITE.test(code);
  const runs = RUNS_COMMANDS.test(code);
  if (!writes && !runs && !OPENS_FILES.test(code)) return [];
  const texts = (code.match(QUOTED) ?? []).flatMap((text) => (runs ? text.split(" ") : text));
  const quoted = [...new Set(texts)].filter(
    (text) => /^[\p{L}\p{N}_.~/@][^\s(),;=]*$/u.test(text) && /[^./]/.test(text),
  );
  const touches = quoted.slice(0, MAX_QUOTED).flatMap((text): Touch[] => {
    const path = resolvePath(text, place);
    const isPath = existsSync(path) || (writes && /\/|\.\w+$/.test(text));
    return isPath ? [{ use: writes ? "write" : "read", path, doubt: `code that names ${text}` }] : [];
  });
  return writes && touches.length === 0
    ? [{ use: "write", path: place.cwd, doubt: "code that writes files" }]
    : touches;
}
