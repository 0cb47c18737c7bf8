export const RECALL_TOOL = "jev_recall";

/** Under the 50 kB at which harnesses cut a tool's output. */
const PAGE_BYTES = 40_000;

const continuesCharacter = (byte = 0): boolean => byte >> 6 === 0b10;

/** The original exactly. One that needs several pages ends each but the last with a line that names the next. */
export function pageOf(original: string, offset: number): string {
  const whole = Buffer.from(original);
  const size = whole.length;
  if (offset > size) throw new Error(`The offset ${offset} is past the end: the original has ${size} bytes.`);
  const bytes = whole.subarray(offset);
  let end = Math.min(bytes.length, PAGE_BYTES);
  while (end > 0 && continuesCharacter(bytes[end])) end -= 1;
  const page = bytes.toString("utf8", 0, end);
  const next = offset + end;
  return next < size ? `${page}\n[${size - next} more bytes: call ${RECALL_TOOL} again with offset ${next}]` : page;
}
