import { TextDecoder } from "node:util";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";

/** The longest byte-order mark. */
export const MARK_BYTES = 3;

/** For text that starts with these bytes: UTF-8, or the encoding of its byte-order mark, as PowerShell writes one. */
export function decoderFor(start: Uint8Array): TextDecoder {
  return new TextDecoder(getBOMEncoding(start) ?? "utf-8");
}
