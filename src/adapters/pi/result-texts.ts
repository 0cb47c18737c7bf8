// A result holds its output up to three times: for the model, in `details`, and on pi, at more length, for a script.
import * as z from "zod";
import { isRecord } from "../../lib/files/parse.ts";

const FIELDS = ["content", "details", "structuredContent"];
/** Deeper than any host's details. What lies below is dropped with the rest of a result that changes. */
const MAX_DEPTH = 12;
/** A word such as `running` or `text` is a host's own, and code depends on it. */
const KEYWORD = /^[a-z_-]{1,16}$/;
const logSchema = z.object({ details: z.object({ fullOutputPath: z.string() }) });

export function fullOutputPathOf(result: object): string | undefined {
  return logSchema.safeParse(result).data?.details.fullOutputPath;
}

export function textsOf(result: object): string[] {
  const texts: string[] = [];
  mapResult(result, (text) => {
    texts.push(text);
    return text;
  });
  return texts;
}

/** The same fields, with a replacement for some of `textsOf`, by their place. */
export function rewriteResult(result: object, replacements: readonly (string | undefined)[]): object {
  let at = 0;
  return mapResult(result, (text) => replacements[at++] ?? text);
}

function mapResult(result: object, change: (text: string) => string): object {
  const visit = (value: unknown, key: string, depth: number): unknown => {
    if (typeof value === "string") return KEYWORD.test(value) && key !== "text" ? value : change(value);
    if (depth > MAX_DEPTH) return undefined;
    if (Array.isArray(value)) return value.map((item) => visit(item, key, depth + 1));
    if (!isRecord(value) || value.type === "image" || ArrayBuffer.isView(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, visit(item, name, depth + 1)]));
  };
  const fields = Object.entries(result).filter(([name]) => FIELDS.includes(name));
  return Object.fromEntries(fields.map(([name, value]) => [name, visit(value, name, 0)]));
}
