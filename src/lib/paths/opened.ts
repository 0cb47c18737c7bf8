import { fileURLToPath } from "node:url";
import type { Place } from "./place.ts";
import { typedPath } from "./resolve.ts";

/** The path that a file tool is given, made absolute. Touches no file. */
export function toolPath(typed: string, place: Place): string {
  return typedPath(fromFileUrl(place.dropsAt ? typed.replace(/^@/, "") : typed.replace(/^@(?=[/~]|file:)/, "")), place);
}

/** A resource that a harness serves itself, such as `skill://review`. */
export function isUrl(typed: string): boolean {
  return /^@?(?!file:)[a-z][a-z\d+.-]+:\/\//i.test(typed);
}

export function fromFileUrl(typed: string): string {
  return /^file:\/\//i.test(typed) ? fileURLToPath(typed) : typed;
}
