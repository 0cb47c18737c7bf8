import { open } from "node:fs/promises";
import { extname } from "node:path";
import { statOf } from "./stamp.ts";

/** As much as Git and grep look at. */
const PROBE_BYTES = 8000;
const UTF16_MARK = /^(\xff\xfe|\xfe\xff)/;
/** The bytes that no text holds, by WHATWG's MIME Sniffing Standard. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it looks for
const BINARY_BYTE = /[\x00-\x08\x0b\x0e-\x1a\x1c-\x1f]/;

/** Only for the wording: any other extension is "a binary file". */
const KINDS: readonly (readonly [string, RegExp])[] = [
  ["an image", /^\.(a?png|jpe?g|gif|webp|avif|bmp|ico|icns|tiff?|hei[cf]|psd)$/],
  ["a PDF", /^\.pdf$/],
  ["an office document", /^\.((doc|xls|ppt)x?|od[tsp]|hwpx?)$/],
  ["an archive", /^\.(zip|tar|t?gz|bz2|xz|zst|7z|rar|jar)$/],
  ["audio", /^\.(mp3|wav|flac|ogg|m4a|aac)$/],
  ["a video", /^\.(mp4|mov|mkv|webm|avi)$/],
  ["a font", /^\.(woff2?|[ot]tf)$/],
];

/**
 * What a file that could not be read as UTF-8 text is, such as "an image". Undefined for text in another encoding, and
 * for what cannot be opened.
 */
export async function binaryKindOf(path: string): Promise<string | undefined> {
  const start = await startOf(path).catch(() => "");
  if (start === "" || UTF16_MARK.test(start)) return undefined;
  const named = KINDS.find(([, extensions]) => extensions.test(extname(path).toLowerCase()))?.[0];
  return named ?? (BINARY_BYTE.test(start) ? "a binary file" : undefined);
}

async function startOf(path: string): Promise<string> {
  // Opening a pipe would wait for its writer.
  if (!statOf(path)?.isFile()) return "";
  const file = await open(path);
  const { buffer, bytesRead } = await file.read(Buffer.alloc(PROBE_BYTES)).finally(() => file.close());
  return buffer.toString("latin1", 0, bytesRead);
}
