import { lstat } from "node:fs/promises";
import { dirname, join, sep } from "node:path";
import { appendLine } from "../lib/files/append.ts";
import { findLinesBackward } from "../lib/files/lines.ts";
import { parseJson } from "../lib/files/parse.ts";
import { olderParts, rotateIfFull } from "../lib/files/rotation.ts";
import { DEFAULT_WAIT_MS, replaceFile, withLock } from "../lib/files/write.ts";
import type { Redact } from "../lib/redaction/redact.ts";
import { digest } from "../lib/text/digest.ts";
import { errorMessage } from "../lib/text/error.ts";
import { oneLine } from "../lib/text/terminal.ts";
import { oneAtATime } from "../lib/wait.ts";

/** Of the contract's replies and stored records. */
export const SCHEMA_VERSION = 1;
/** The longest request or record. A thousand capabilities with long descriptions take a quarter of it. */
export const MAX_LINE_BYTES = 8 * 1024 * 1024;
/** Thousands of cases. A file of this size is renamed, and a new one begun. */
const MAX_FILE_BYTES = 16 * 1024 * 1024;

/** Whatever came from the harness must have passed `sanitise`. `harness` is redacted here. */
export interface CaseRecord {
  readonly record_type: "routing_case" | "execution_receipt" | "supervision_case";
  readonly correlation_id: string;
  readonly harness: string | undefined;
  readonly [field: string]: unknown;
}

export interface CaseLog {
  /** Never rejects. Resolves to the record as stored, or to undefined, with a warning, when it could not be. */
  append(record: CaseRecord): Promise<object | undefined>;
  /** The records that mention an id, newest first. Torn lines are passed over. */
  mentioning(id: string): AsyncIterable<unknown>;
  /** Runs `work` while no other process works on the same id. */
  exclusively<Result>(id: string, work: () => Promise<Result>): Promise<Result>;
}

export function openCaseLog(file: string, redact: Redact, warn: (message: string) => void): CaseLog {
  let hidden: Promise<void> | undefined;
  const enqueue = oneAtATime();
  /** One at a time, because an append reads back whatever others wrote during it. */
  function write(line: string): Promise<void> {
    return enqueue(async () => {
      await rotateIfFull(file, MAX_FILE_BYTES).catch((error: unknown) =>
        warn(oneLine(`Could not rotate ${file}, so it goes on growing: ${errorMessage(error)}.`)),
      );
      await appendLine(file, line);
    });
  }
  async function* mentionsIn(part: string, id: string): AsyncGenerator<unknown> {
    for await (const line of findLinesBackward(part, JSON.stringify(id), MAX_LINE_BYTES)) yield parseJson(line);
  }

  return {
    async append(record) {
      try {
        const stamp = { schema_version: SCHEMA_VERSION, recorded_at: new Date().toISOString() };
        const stored = { ...record, ...stamp, harness: redact(record.harness ?? "unknown") };
        const line = JSON.stringify(sortKeys(stored));
        if (Buffer.byteLength(line) > MAX_LINE_BYTES) throw new Error("the record is too large to read back");
        await write(line);
        hidden ??= hideFromGit(file);
        await hidden;
        return stored;
      } catch (error) {
        warn(oneLine(`Could not record a case in ${file}: ${errorMessage(error)}. JEV_REPLAY_CASES can name another.`));
        return undefined;
      }
    },
    async *mentioning(id) {
      yield* mentionsIn(file, id);
      // Listed afterwards, so that a rotation in between hides nothing.
      for (const part of (await olderParts(file)).reverse()) yield* mentionsIn(part, id);
    },
    exclusively: (id, work) => withLock(`${file}.${digest(id)}`, DEFAULT_WAIT_MS, work),
  };
}

/** Cases hold the user's requests. A folder outside `.jev` is not ours to change, nor is a .gitignore that exists. */
async function hideFromGit(file: string): Promise<void> {
  const folder = dirname(file);
  const ignoreFile = join(folder, ".gitignore");
  if (!folder.split(sep).includes(".jev") || (await lstat(ignoreFile).catch(() => undefined))) return;
  await replaceFile(ignoreFile, Buffer.from("*.jsonl*\n.gitignore\n")).catch(() => {});
}

function sortKeys(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(sortKeys);
  // Several times faster than `Object.fromEntries`. Only an object with no prototype can be given `__proto__` as a key.
  const sorted: Record<string, unknown> = Object.hasOwn(value, "__proto__") ? Object.create(null) : {};
  for (const key of Object.keys(value).sort()) sorted[key] = sortKeys(Reflect.get(value, key));
  return sorted;
}
