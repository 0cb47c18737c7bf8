import { existsSync } from "node:fs";
import { userText } from "../../adapters/pi/prompts.ts";
import { prepareFolder } from "../../config/contexty/folder.ts";
import { errorMessage } from "../../lib/text/error.ts";
import { recordBreak } from "../../runtime/cache-break.ts";
import type { Session } from "../../runtime/session.ts";
import type { IndexedCall } from "../../transcript/conversation.ts";
import { anchorOf, type Message } from "../../transcript/view.ts";
import { Enforcement } from "../permissions/enforcement.ts";
import { Exporter } from "./exporter.ts";
import type { Part } from "./files/parts.ts";
import type { PinnedFile } from "./files/pinned-files.ts";
import { partsOf } from "./parts.ts";
import { DENIED, PinReader, type PinState, pinEdits, placeText } from "./pin-reader.ts";
import type { PinsAndBans } from "./pins-and-bans.ts";
import { FILTERED_ENDING, refusal, stubEdits } from "./stubs.ts";

/** An editor's view trails the agent by at most this, and a burst of calls is written once. */
const EXPORT_DELAY_MS = 500;

/** Keeps a session's view, and its export, in line with the user's wishes. */
export class ViewUpdater {
  readonly session: Session;
  readonly pinsAndBans: PinsAndBans;
  readonly #reader = new PinReader();
  readonly #exporter: Exporter;
  readonly #enforcement: Enforcement;
  #withholding: Promise<unknown> = Promise.resolve();
  /** How far the calls have been checked, and against what. */
  #checked: { readonly against: readonly unknown[]; readonly calls: number } | undefined;
  #pins: { readonly against: readonly unknown[]; readonly states: readonly PinState[] } | undefined;
  #prompt: string | undefined;
  #pinsAreDue = true;
  #timer: NodeJS.Timeout | undefined;
  #writing = Promise.resolve();

  constructor(session: Session, pinsAndBans: PinsAndBans) {
    this.session = session;
    this.pinsAndBans = pinsAndBans;
    this.#exporter = new Exporter(pinsAndBans.own, session.redact);
    this.#enforcement = new Enforcement(session, {
      name: "ban list",
      ending: FILTERED_ENDING,
      rules: () => pinsAndBans.bans,
      // A ban has no exceptions to ask about.
      refusal: async ({ rule = "a file" }) => refusal(rule),
    });
  }

  /** Pinned files are read again for the next request. In between, the agent knows of its own edits. */
  renewPins(prompt = this.#prompt): void {
    this.#prompt = prompt;
    this.#pinsAreDue = true;
  }

  async beforeRequest(messages: readonly Message[]): Promise<void> {
    await this.withhold(messages);
    const { delivery } = this.session;
    const states = await this.pins(this.#pinsAreDue);
    this.#pinsAreDue = false;
    this.exportSoon();
    const standing = delivery.standing("pin");
    if (states.length + standing.length === 0) return;
    for (const { path, lines, problem } of states) {
      if (problem)
        this.session.warnOnce(`The pin of ${placeText(path, lines, this.pinsAndBans.place)} is left out: ${problem}.`);
    }
    const last = messages.findLast((message) => this.#lasts(message));
    const edits = pinEdits(states, standing, last ? anchorOf(last) : "", this.pinsAndBans.place);
    recordBreak(this.session, edits);
    delivery.append(edits);
  }

  /** Stubs what is banned or removed, and restores what no longer is. Gives the number of results that changed. */
  withhold(messages?: readonly Message[]): Promise<number> {
    // One at a time, or a slow check under the old bans could have the last word.
    const done = this.#withholding.then(() => this.#withhold(messages));
    this.#withholding = done.catch(() => {});
    return done;
  }

  async #withhold(messages?: readonly Message[]): Promise<number> {
    await this.pinsAndBans.refresh();
    const { delivery } = this.session;
    const { bans, removed } = this.pinsAndBans;
    const against = [delivery, bans, removed];
    const isUnchanged = isSame(against, this.#checked?.against);
    const from = isUnchanged ? (this.#checked?.calls ?? 0) : 0;
    const isIdle = bans.patterns.length + removed.size === 0;
    if (isIdle && (from > 0 || delivery.standing("stub").every(({ cause }) => cause === "prune"))) return 0;
    const { all } = delivery.calls(messages);
    const calls = all.slice(from);
    const { enforcer } = this.#enforcement;
    // Providers may reuse a call's id, so only a new result is known by it.
    const isFiltered = ({ call }: IndexedCall): boolean => isUnchanged && this.#enforcement.hasFiltered(call.id);
    const edits = await stubEdits(calls, delivery.standing("stub"), { bans, removed, enforcer, isFiltered });
    if (this.session.closed || delivery !== this.session.delivery) return 0;
    this.#checked = { against, calls: from + calls.length };
    try {
      recordBreak(this.session, edits);
    } finally {
      delivery.append(edits);
    }
    return edits.length;
  }

  /** The pins as they stand. Files are looked at only `afresh`, or when a wish has changed. */
  async pins(afresh: boolean): Promise<readonly PinState[]> {
    const files = await this.pinsAndBans.pinned(afresh);
    // A permission preset may change at any request.
    const unreadable = files.filter(({ path }) => !this.session.mayRead(path)).map(({ id }) => id);
    const against = [files, unreadable.join()];
    if (!afresh && this.#pins && isSame(against, this.#pins.against)) return this.#pins.states;
    this.#pins = { against, states: await this.read(files, this.#reader) };
    return this.#pins.states;
  }

  read(files: readonly PinnedFile[], reader = new PinReader()): Promise<PinState[]> {
    const { session, pinsAndBans } = this;
    return reader.read(files, {
      contextWindow: session.context.model?.contextWindow,
      refusal({ path }) {
        if (session.mayRead(path)) return undefined;
        const ban = pinsAndBans.bans.covering(path);
        return ban ? `it is banned by ${ban}` : DENIED;
      },
    });
  }

  /** Ends every command: the view and the export follow at once. Gives the number of results that changed. */
  async settle(): Promise<number> {
    const changed = await this.withhold();
    await this.pins(true);
    await prepareFolder(this.pinsAndBans.project.folder).catch((error: unknown) => this.#exportFailed(error));
    this.exportSoon();
    await this.flush();
    return changed;
  }

  /** The host's summary of what it has compacted away, if anything. */
  get compactionSummary(): string | undefined {
    const entry = this.session.branch().findLast(({ type }) => type === "compaction");
    return entry && "summary" in entry ? String(entry.summary) : undefined;
  }

  parts(): Part[] {
    return partsOf(this.session.delivery.holding(), this.#pins?.states ?? []);
  }

  exportSoon(): void {
    this.#timer ??= setTimeout(() => void this.flush(), EXPORT_DELAY_MS).unref();
  }

  /** Writes the export if one is due and the project has the folder. Never rejects. */
  flush(): Promise<void> {
    if (this.#timer === undefined) return this.#writing;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#writing = this.#writing
      .then(async () => {
        if (this.session.closed || !existsSync(this.pinsAndBans.project.folder.path)) return;
        // Results that came since the last request may be banned.
        await this.withhold();
        const title = this.session.delivery.calls().turns.find(({ role }) => role === "user")?.text;
        await this.#exporter.write(this.parts(), title, {
          isTrusted: this.session.context.isProjectTrusted?.() ?? false,
          contextWindow: this.session.context.model?.contextWindow,
          bans: [...this.pinsAndBans.sessionBans],
        });
      })
      .catch((error: unknown) => this.#exportFailed(error));
    return this.#writing;
  }

  #exportFailed(error: unknown): void {
    this.session.warnOnce(`Could not export the context: ${errorMessage(error)}`);
  }

  /** senpi adds messages of its own that the next request lacks, and a pin anchored to one would move. */
  #lasts(message: Message): boolean {
    if (message.role === "assistant" || message.role === "toolResult") return true;
    return this.#prompt !== undefined && (userText(message)?.includes(this.#prompt) ?? false);
  }
}

function isSame(one: readonly unknown[], other: readonly unknown[] | undefined): boolean {
  return one.every((item, at) => item === other?.[at]);
}
