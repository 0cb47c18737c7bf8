import { type ParseError, parse } from "jsonc-parser";
import type * as z from "zod";

/** For JSON or JSONC that a program wrote. Undefined when the text is missing, broken or of another shape. */
export function parseAs<Value>(schema: z.ZodType<Value>, text: string | undefined): Value | undefined {
  const errors: ParseError[] = [];
  try {
    const value: unknown = parse(text ?? "", errors, { allowTrailingComma: true });
    return errors.length === 0 ? schema.safeParse(value).data : undefined;
  } catch (error) {
    // The parser recurses, so very deep text fills the stack.
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

/** Strict and fast, for a line of a log or a message. Undefined when the text is missing or broken. */
export function parseJson(text: string | undefined): unknown {
  try {
    return JSON.parse(text ?? "");
  } catch {
    return undefined;
  }
}

/** An object with keys: neither null nor a list. */
export function isRecord(value: unknown): value is Readonly<Record<string, unknown>> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
