import { stripVTControlCharacters } from "node:util";

/** Outside text as one inert line: it can neither drive the terminal nor pose as a line of ours. */
export function inert(text: string): string {
  return stripVTControlCharacters(text).replace(/[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu, " ");
}

/** Inert, and with its spacing evened out. */
export function oneLine(text: string): string {
  return inert(text).replace(/\s+/g, " ").trim();
}

/** The same JSON, without the characters that `JSON.stringify` leaves as they are and a terminal would obey. */
export function inertJson(json: string): string {
  return json.replace(
    /[\u007f-\u009f\p{Bidi_Control}\p{Zl}\p{Zp}]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** JSON for stdout. */
export function printableJson(value: object, indent = 0): string {
  return inertJson(JSON.stringify(value, null, indent));
}
