// What the tests need to know about the system that they run on.
import { statSync } from "node:fs";
import { sep } from "node:path";
import { expect } from "vitest";

const LACKING = {
  win32: [
    "signals",
    "file modes",
    "FIFOs",
    "any character in a name",
    "a limit on file size",
    "scripts that run as programs",
    "/bin/bash",
  ],
  darwin: ["GNU grep"],
} as const;

/** For `test.runIf`, where the behaviour under test does not exist on some system. */
export function has(feature: (typeof LACKING)[keyof typeof LACKING][number]): boolean {
  return !LACKING[process.platform]?.includes(feature);
}

export function expectMode(path: string, mode: number): void {
  if (has("file modes")) expect(statSync(path).mode & 0o777).toBe(mode);
}

/** Respells a path, or those in an array or object, with forward slashes and no drive, as the tests' tables have them. */
export function posixPaths(value) {
  if (sep === "/" || value === undefined) return value;
  if (typeof value === "string") return value.replace(/^[A-Z]:(?=\\)/i, "").replaceAll(sep, "/");
  if (Array.isArray(value)) return value.map(posixPaths);
  if (value?.constructor !== Object) return value;
  return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, posixPaths(field)]));
}
