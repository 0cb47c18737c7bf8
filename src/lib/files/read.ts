import { lstat, readFile, stat } from "node:fs/promises";
import { errorCode } from "../text/error.ts";

/** Far above any settings file written by hand, and small enough to parse in a moment. */
export const MAX_BYTES = 256 * 1024;

/**
 * Reads a small UTF-8 file without its byte-order mark, or gives undefined when there is none.
 * Anything else rejects with a message for the user: a cloned repository can link a name to a device or a huge file.
 */
export async function readSmallFile(path: string, maxBytes = MAX_BYTES): Promise<string | undefined> {
  const entry = await lstat(path).catch(undefinedIfAbsent);
  if (entry === undefined) return undefined;
  const file = entry.isSymbolicLink() ? await stat(path).catch(undefinedIfAbsent) : entry;
  if (file === undefined)
    throw new Error("it links to a file that does not exist; restore that file or remove the link");
  if (!file.isFile()) throw new Error("it is not a regular file");
  if (file.size > maxBytes) throw new Error(`it is larger than ${maxBytes / 1024} KiB`);
  // Kernel files report no size, and reading some of them never ends.
  if (file.size === 0) return "";
  const bytes = await readFile(path);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error("it is not UTF-8 text; save it as UTF-8");
  }
}

/** For `.catch()`: a path that does not exist is an answer, any other failure is still a failure. */
export function undefinedIfAbsent(error: unknown): undefined {
  if (errorCode(error) === "ENOENT" || errorCode(error) === "ENOTDIR") return undefined;
  throw error;
}
