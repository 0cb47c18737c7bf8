import { digest } from "../text/digest.ts";

/** A short digest of a file's text, the same whatever its line endings and byte-order mark. */
export function versionOf(_path: string, text: string): string {
  return digest(text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n"));
}
