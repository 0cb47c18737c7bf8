import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, expect } from "vitest";
import { bundle } from "../config/bundle.ts";
import { place } from "../router/place.ts";
import { scratchEnv } from "../support/scratch-env.ts";
import { WRITES } from "./writes.ts";

/** Bundles the writer for the current file's tests. What it gives sets up one kind of write in a scratch place. */
export function writeTrials() {
  const folder = mkdtempSync(join(tmpdir(), "jev-writer-"));
  let writer: string;
  beforeAll(async () => {
    writer = await bundle(new URL("writer.ts", import.meta.url), folder);
  }, 60_000);
  afterAll(() => rmSync(folder, { recursive: true }));

  return (kind: string) => {
    const { cwd, home } = place(WRITES[kind].files);
    /** A size limit stands in for a full disk: it cuts a write short and then refuses, and it binds root too. */
    async function write({ killAt = -1, blocks = "unlimited" } = {}) {
      const args = ["-c", `ulimit -f ${blocks}; exec "$@"`, "sh", process.execPath, writer, kind, String(killAt)];
      const child = spawn("sh", args, { cwd, env: scratchEnv(home) });
      const [stderr, [exitCode, signal]] = await Promise.all([text(child.stderr), once(child, "close")]);
      return { exitCode, killed: signal === "SIGKILL", stderr };
    }
    return { cwd, home, write, state: () => WRITES[kind].state({ cwd, home }) };
  };
}

export function expectOldOrNew(found: unknown[], before: unknown[], after: unknown[], when: string): void {
  expect(after).not.toEqual(before);
  for (const [at, item] of found.entries()) expect([before[at], after[at]], when).toContainEqual(item);
}
