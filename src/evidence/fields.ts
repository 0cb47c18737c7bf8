// Reads and changes a call's input by the names of its fields, as a vocabulary gives them.
import { isRecord } from "../lib/files/parse.ts";
import type { ToolCall } from "./call.ts";

type Input = ToolCall["input"];

/** A text, or the texts of a list. Empty ones are left out. */
export function strings(value: unknown): string[] {
  return (Array.isArray(value) ? value : [value]).filter(
    (item): item is string => typeof item === "string" && item !== "",
  );
}

export function valuesIn(input: Input, fields: readonly string[] = []): unknown[] {
  return fields.flatMap((field) => {
    const [name = "", inner] = field.split(".");
    const value = input[name];
    if (inner === undefined) return [value];
    return Array.isArray(value) ? value.filter(isRecord).map((item) => item[inner]) : [];
  });
}

export function textsIn(input: Input, fields: readonly string[] | undefined): string[] {
  return valuesIn(input, fields).flatMap(strings);
}

/** A copy with `ending` after the text of each of these fields. */
export function withEnding(input: Input, fields: readonly string[], ending: string): Input {
  const changed = { ...input };
  for (const field of fields) {
    const [name = "", inner] = field.split(".");
    const value = changed[name];
    if (inner === undefined && typeof value === "string") changed[name] = value + ending;
    if (inner !== undefined && Array.isArray(value))
      changed[name] = value.map((item) => (isRecord(item) ? withEnding(item, [inner], ending) : item));
  }
  return changed;
}
