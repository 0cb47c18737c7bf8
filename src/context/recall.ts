import { open } from "node:fs/promises";
import * as z from "zod";

export const RECALL_TOOL = "jev_recall";

/** The full output of a call whose result was shortened as it arrived. */
export const OUTPUT_ENTRY = "jev:output";
export const outputSchema = z.intersection(
  z.object({ id: z.string(), toolCallId: z.string() }),
  z.union([z.object({ text: z.string() }), z.object({ file: z.string() })]),
);

/** Under the 50 kB at which hosts cut a tool's output. */
const PAGE_BYTES = 40_000;
const LONGEST_CHARACTER_BYTES = 4;

export type Original = { readonly text: string } | { readonly file: string };

async function bytesFrom(original: Original, offset: number): Promise<{ bytes: Buffer; size: number }> {
  const length = PAGE_BYTES + LONGEST_CHARACTER_BYTES;
  if ("text" in original) {
    const whole = Buffer.from(original.text);
    return { bytes: whole.subarray(offset, offset + length), size: whole.length };
  }
  const file = await open(original.file);
  try {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, offset);
    return { bytes: buffer.subarray(0, bytesRead), size: (await file.stat()).size };
  } finally {
    await file.close();
  }
}

const continuesCharacter = (byte = 0): boolean => byte >> 6 === 0b10;

/** The original exactly. One that needs several pages ends each but the last with a line that names the next. */
export async function pageOf(original: Original, offset: number): Promise<string> {
  const { bytes, size } = await bytesFrom(original, offset);
  if (offset > size) throw new Error(`The offset ${offset} is past the end: the original has ${size} bytes.`);
  let end = Math.min(bytes.length, PAGE_BYTES);
  while (end > PAGE_BYTES - LONGEST_CHARACTER_BYTES && continuesCharacter(bytes[end])) end -= 1;
  const page = bytes.toString("utf8", 0, end);
  const next = offset + end;
  return next < size ? `${page}\n[${size - next} more bytes: call ${RECALL_TOOL} again with offset ${next}]` : page;
}
