import { mkdirSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { cacheFolder } from "../files/cache-folder.ts";
import type { Redact } from "../redaction/redact.ts";
import { cut } from "../text/cut.ts";
import { causesOf, errorCode, errorMessage } from "../text/error.ts";
import { oneLine } from "../text/terminal.ts";
import { framesOf } from "./stack.ts";

/** Thousands of stack traces. A log past this size starts afresh. */
const MAX_LOG_BYTES = 8 * 1024 * 1024;
const LOGGED_CHARS = 2000;
const SHOWN_CHARS = 300;
const OFF = /^(?:|0|false|no|off)$/i;

/** Undefined unless `JEV_DEBUG` is on. */
export function debugFile(): string | undefined {
  return OFF.test(process.env.JEV_DEBUG?.trim() ?? "") ? undefined : join(cacheFolder("debug"), "debug.log");
}

/** Adds a line to the debug log, if that is on. Never throws. */
export function logEvent(text: string, redact: Redact): void {
  write(() => [cleared(text, redact, LOGGED_CHARS)]);
}

/** Logs which of our programs is running, and on what. */
export function logStart(program: string, version: string): void {
  const runtime = process.versions.bun ? `Bun ${process.versions.bun}` : `Node ${process.versions.node}`;
  write(() => [`Started ${program} ${version}, on ${runtime} and ${process.platform}`]);
}

/**
 * Logs an error that `step` met, with its causes and their stack traces, if the debug log is on. Without `redact` the
 * messages are left out, since they may quote the user's text. Never throws.
 */
export function logError(step: string, error: unknown, redact?: Redact): void {
  write(() =>
    causesOf(error).flatMap((cause, depth) => {
      const name = [cause instanceof Error ? cause.name : typeof cause, errorCode(cause) ?? []].flat().join(" ");
      const message = redact ? `: ${cleared(errorMessage(cause), redact, LOGGED_CHARS)}` : "";
      const frames = framesOf(cause).map((frame) => `    at ${cleared(frame, redact ?? String, LOGGED_CHARS)}`);
      return [`${depth === 0 ? `Error in ${step}:` : "  Caused by"} ${name}${message}`, ...frames];
    }),
  );
}

/** Logs an error, and gives its message as one redacted line for the user. Never throws. */
export function explainError(step: string, error: unknown, redact: Redact): string {
  logError(step, error, redact);
  return cleared(errorMessage(error), redact, SHOWN_CHARS);
}

function cleared(text: string, redact: Redact, maxChars: number): string {
  try {
    return cut(oneLine(redact(text)), maxChars);
  } catch {
    return "(not shown, since it could not be redacted)";
  }
}

/** Synchronous, because the entry that matters is often a process's last. */
function write(lines: () => readonly string[]): void {
  const file = debugFile();
  if (file === undefined) return;
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    const isFull = (statSync(file, { throwIfNoEntry: false })?.size ?? 0) > MAX_LOG_BYTES;
    const entry = `${new Date().toISOString()} [${process.pid}] ${lines().join("\n")}\n`;
    writeFileSync(file, entry, { flag: isFull ? "w" : "a", mode: 0o600 });
  } catch {
    // A log that cannot be written must not become a fault of its own.
  }
}
