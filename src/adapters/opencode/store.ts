import { CHOICE_ENTRY } from "../../features/permissions/active-preset.ts";
import { SESSION_BANS_ENTRY, savedBans } from "../../features/permissions/ban-lists.ts";
import type { Store } from "../../runtime/harness.ts";
import { Journal, journalPath } from "../../runtime/journal.ts";
import type { History, HistoryItem } from "../../transcript/history.ts";
import { FILTERED_ENTRY } from "./calls.ts";
import { HistoryReader } from "./history.ts";
import { idOf, readMessage, type SavedMessage } from "./messages.ts";

const JOURNAL_NAME = "opencode";
/** What a fork starts from: the bans, which also name the folder of pins and removals, the preset, and filtered errors. */
const INHERITED = [SESSION_BANS_ENTRY, CHOICE_ENTRY, FILTERED_ENTRY];

/** Stops before the latest reply if that is still being written. */
export function withoutOpenReply(messages: readonly SavedMessage[]): readonly SavedMessage[] {
  const at = messages.findLastIndex(({ role }) => role === "assistant");
  const reply = messages[at];
  return reply?.role === "assistant" && !reply.isComplete ? messages.slice(0, at) : messages;
}

/** OpenCode's messages, with our entries from the journal among them. It is empty until it is opened. */
export class SessionStore implements Store {
  readonly #home: string;
  readonly #path: string;
  #journal: Journal | undefined;
  #reader = new HistoryReader();
  #seen = new Set<string>();
  #lastId: string | undefined;

  constructor(home: string, sessionId: string) {
    this.#home = home;
    this.#path = journalPath(home, JOURNAL_NAME, sessionId);
  }

  /** Reads the session afresh. */
  async open(saved: readonly unknown[]): Promise<void> {
    await this.flush();
    const messages = withoutOpenReply(saved.map(readMessage));
    const reader = new HistoryReader();
    const items = messages.flatMap((message) => reader.read(message));
    this.#journal = await Journal.open(this.#path, items);
    this.#reader = reader;
    this.#seen = new Set(messages.map(({ id }) => id));
    this.#lastId = messages.at(-1)?.id;
  }

  /** Copies the entries of the sessions that this may be a fork of, unless it has begun to keep its own. */
  async inherit(origins: readonly string[]): Promise<void> {
    if (this.history().some(({ kind }) => kind === "entry")) return;
    const bans = new Set<string>();
    // The oldest goes last, so that its preset holds.
    for (const origin of origins.toReversed()) {
      const entries = (await Journal.open(journalPath(this.#home, JOURNAL_NAME, origin), [])).history();
      for (const item of entries)
        if (item.kind === "entry" && INHERITED.includes(item.type)) this.append(item.type, item.data);
      for (const ban of savedBans(entries)?.bans ?? []) bans.add(ban);
    }
    const last = savedBans(this.history());
    if (last && origins.length > 1) this.append(SESSION_BANS_ENTRY, { ...last, bans: [...bans] });
    await this.flush();
  }

  history(): History {
    return this.#journal?.history() ?? [];
  }

  append(type: string, data: unknown): void {
    this.#journal?.append(type, data);
  }

  unseenIn(saved: readonly unknown[]): SavedMessage[] {
    return saved.filter((message) => !this.#seen.has(idOf(message))).map(readMessage);
  }

  /** The user has reverted what we last saw. Version 2 also stops listing what it has compacted. */
  isRevertedIn(saved: readonly unknown[]): boolean {
    if (this.#lastId === undefined || saved.some((message) => idOf(message) === this.#lastId)) return false;
    return !this.unseenIn(saved).some(({ role }) => role === "compaction");
  }

  add(message: SavedMessage): HistoryItem[] {
    const items = this.#reader.read(message);
    for (const item of items) this.#journal?.add(item);
    this.#seen.add(message.id);
    this.#lastId = message.id;
    return items;
  }

  async flush(): Promise<void> {
    await this.#journal?.flush();
  }
}
