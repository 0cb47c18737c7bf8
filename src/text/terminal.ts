import { stripVTControlCharacters } from "node:util";

/** Outside text as one inert line: it can neither drive the terminal nor pose as a line of ours. */
export function inert(text: string): string {
  return stripVTControlCharacters(text).replace(/[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu, " ");
}

/** Inert, and with its spacing evened out. */
export function oneLine(text: string): string {
  return inert(text).replace(/\s+/g, " ").trim();
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
