import { cut } from "./cut.ts";
import { oneLine } from "./terminal.ts";

/** Outside text as one short line. It is redacted first, since half a secret would no longer be recognised. */
export function quoteLine(text: string, redact: (text: string) => string, maxChars: number): string {
  return cut(oneLine(redact(text)), maxChars);
}
