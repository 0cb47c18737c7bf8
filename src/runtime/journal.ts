// For a harness that cannot keep our entries in its own session: they go in a file beside it, with their times.
import { open } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { appendLine } from "../lib/files/append.ts";
import { readLines } from "../lib/files/lines.ts";
import { parseAs } from "../lib/files/parse.ts";
import { undefinedIfAbsent } from "../lib/files/read.ts";
import { digest } from "../lib/text/digest.ts";
import type { History, HistoryItem } from "../transcript/history.ts";
import type { Store } from "./harness.ts";

/** An entry holds at most a batch of stubs or the pinned text. A longer line is damage, and is passed over. */
const MAX_LINE_BYTES = 64 * 1024 * 1024;
const PLAIN_ID = /^\w[\w.-]{0,127}$/;

const entrySchema = z.object({ time: z.number(), type: z.string(), data: z.unknown() });

export function journalPath(home: string, harness: string, sessionId: string): string {
  const name = PLAIN_ID.test(sessionId) ? sessionId : `id-${digest(sessionId)}`;
  return join(home, ".omo", "jev-plugin-sessions", harness, `${name}.jsonl`);
}

/** A harness's saved messages, with the journal's entries among them in the order of their times. */
export async function* withJournal(
  path: string,
  messages: AsyncIterable<HistoryItem> | Iterable<HistoryItem>,
): AsyncGenerator<HistoryItem> {
  const entries: (HistoryItem & { time: number })[] = [];
  const file = await open(path).catch(undefinedIfAbsent);
  for await (const { text } of file ? readLines(file.createReadStream(), MAX_LINE_BYTES) : []) {
    const entry = parseAs(entrySchema, text);
    if (entry) entries.push({ kind: "entry", ...entry, data: entry.data });
  }
  let next = 0;
  for await (const item of messages) {
    const time = new Date(item.time ?? Number.NaN).getTime();
    for (let entry = entries[next]; entry && entry.time < time; entry = entries[++next]) yield entry;
    yield item;
  }
  yield* entries.slice(next);
}

/** A session's history in memory. The adapter adds the harness's messages, and our entries are also written to disk. */
export class Journal implements Store {
  readonly #path: string;
  readonly #items: HistoryItem[];
  #written: Promise<void> = Promise.resolve();
  #failure: unknown;

  /** `messages` are those that the harness has saved so far. */
  static async open(path: string, messages: AsyncIterable<HistoryItem> | Iterable<HistoryItem>): Promise<Journal> {
    const items: HistoryItem[] = [];
    for await (const item of withJournal(path, messages)) items.push(item);
    return new Journal(path, items);
  }

  private constructor(path: string, items: HistoryItem[]) {
    this.#path = path;
    this.#items = items;
  }

  history(): History {
    return this.#items;
  }

  add(item: HistoryItem): void {
    this.#items.push(item);
  }

  append(type: string, data: unknown): void {
    const entry = { time: Date.now(), type, data };
    const line = JSON.stringify(entry);
    this.#items.push({ kind: "entry", ...entry });
    this.#written = this.#written
      .then(() => appendLine(this.#path, line))
      .catch((error: unknown) => {
        this.#failure ??= error;
      });
  }

  /** Resolves when every entry is on disk. Rejects, once, if one could not be written. */
  async flush(): Promise<void> {
    await this.#written;
    const failure = this.#failure;
    this.#failure = undefined;
    if (failure !== undefined) throw failure;
  }
}
