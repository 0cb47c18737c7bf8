// A result holds its output up to three times: for the model, in `details`, and on pi, at more length, for a script.
import * as z from "zod";
import { isRecord } from "../../lib/files/parse.ts";
import { mapJson } from "../../lib/json-walk.ts";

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
  const replace = (value: unknown, names: readonly string[]): unknown => {
    if (typeof value === "string") return KEYWORD.test(value) && names.at(-1) !== "text" ? value : change(value);
    return isRecord(value) && (value.type === "image" || ArrayBuffer.isView(value)) ? value : undefined;
  };
  const fields = Object.entries(result).filter(([name]) => FIELDS.includes(name));
  return Object.fromEntries(fields.map(([name, value]) => [name, mapJson(value, { replace, maxDepth: MAX_DEPTH })]));
}
