import { existsSync } from "node:fs";
import { prepareFolder } from "../../config/contexty/folder.ts";
import { errorMessage } from "../../lib/text/error.ts";
import { oneAtATime } from "../../lib/wait.ts";
import { applyUserEdits } from "../../runtime/cache-break.ts";
import type { Session } from "../../runtime/session.ts";
import type { IndexedCall } from "../../transcript/turn.ts";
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

/** Keeps a session's view, and its export, in line with the user's pins and bans. */
export class ViewUpdater {
  readonly session: Session;
  readonly pinsAndBans: PinsAndBans;
  readonly #reader = new PinReader();
  readonly #exporter: Exporter;
  readonly #enforcement: Enforcement;
  readonly #enqueue = oneAtATime();
  /** How far the calls have been checked, and against what. */
  #checked: { readonly against: readonly unknown[]; readonly calls: number } | undefined;
  #pins: { readonly against: readonly unknown[]; readonly states: readonly PinState[] } | undefined;
  #pinsAreDue = true;
  #timer: NodeJS.Timeout | undefined;
  #writing = Promise.resolve();

  constructor(session: Session, pinsAndBans: PinsAndBans) {
    this.session = session;
    this.pinsAndBans = pinsAndBans;
    this.#exporter = new Exporter(pinsAndBans.own, session.redact);
    this.#enforcement = new Enforcement(session, {
      name: "ban list",
      noticeEnding: FILTERED_ENDING,
      rules: () => pinsAndBans.bans,
      // With a transcript, each request has done this.
      prepare: session.harness.transcript ? undefined : () => pinsAndBans.refresh(),
      // A ban has no exceptions to ask about.
      refusal: async ({ rule = "a file", narrowing }) => refusal(rule, narrowing),
    });
  }

  /** Has the pinned files read again for the next request. Within a run, the agent knows of its own edits. */
  renewPins(): void {
    this.#pinsAreDue = true;
  }

  async beforeRequest(anchor: string): Promise<void> {
    await this.updateStubs();
    const states = await this.pins(this.#pinsAreDue);
    this.#pinsAreDue = false;
    this.exportSoon();
    const given = this.session.edits.ofKind("pin");
    if (states.length + given.length === 0) return;
    for (const { path, lines, problem } of states) {
      if (problem)
        this.session.warnOnce(`The pin of ${placeText(path, lines, this.pinsAndBans.place)} is left out: ${problem}.`);
    }
    applyUserEdits(this.session, pinEdits(states, given, anchor, this.pinsAndBans.place));
  }

  /** Stubs what is banned or removed, and restores what no longer is. Gives the number of results that changed. */
  updateStubs(): Promise<number> {
    // One at a time, or a slow check under the old bans could have the last word.
    return this.#enqueue(() => this.#updateStubs());
  }

  async #updateStubs(): Promise<number> {
    await this.pinsAndBans.refresh();
    const { edits: log } = this.session;
    const { bans, removed } = this.pinsAndBans;
    const against = [log, bans, removed];
    const isUnchanged = isSame(against, this.#checked?.against);
    const from = isUnchanged ? (this.#checked?.calls ?? 0) : 0;
    const isIdle = bans.patterns.length + removed.size === 0;
    if (isIdle && (from > 0 || log.ofKind("stub").every(({ cause }) => cause === "prune"))) return 0;
    const calls = log.conversation().calls.slice(from);
    const { enforcer } = this.#enforcement;
    // Providers may reuse a call's id, so the id is trusted only for results that arrived since the last check.
    const isFiltered = ({ call }: IndexedCall): boolean => isUnchanged && this.#enforcement.hasFiltered(call.id);
    const edits = await stubEdits(calls, log.ofKind("stub"), { bans, removed, enforcer, isFiltered });
    if (this.session.closed || log !== this.session.edits) return 0;
    this.#checked = { against, calls: from + calls.length };
    applyUserEdits(this.session, edits);
    return edits.length;
  }

  /** The pins' current texts. Files are read only if `afresh` is set, or a list of pins has changed. */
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
      contextWindow: session.harness.model()?.contextWindow,
      refusal({ path }) {
        if (session.mayRead(path)) return undefined;
        const ban = pinsAndBans.bans.covering(path);
        return ban ? `it is banned by ${ban}` : DENIED;
      },
    });
  }

  /** Ends every command: the view and the export follow at once. Gives the number of results that changed. */
  async applyAndExport(): Promise<number> {
    if (!this.session.harness.transcript) return this.pinsAndBans.refresh().then(() => 0);
    const changed = await this.updateStubs();
    await this.pins(true);
    await prepareFolder(this.pinsAndBans.project.folder).catch((error: unknown) => this.#exportFailed(error));
    this.exportSoon();
    await this.flush();
    return changed;
  }

  parts(): Part[] {
    return partsOf(this.session.edits.window(), this.#pins?.states ?? []);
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
        await this.updateStubs();
        const title = this.session.edits.conversation().turns.find(({ role }) => role === "user")?.text;
        await this.#exporter.write(this.parts(), title, {
          isTrusted: this.session.harness.isProjectTrusted(),
          contextWindow: this.session.harness.model()?.contextWindow,
          bans: [...this.pinsAndBans.sessionBans],
        });
      })
      .catch((error: unknown) => this.#exportFailed(error));
    return this.#writing;
  }

  #exportFailed(error: unknown): void {
    this.session.warnOnce(`Could not export the context: ${errorMessage(error)}`);
  }
}

function isSame(one: readonly unknown[], other: readonly unknown[] | undefined): boolean {
  return one.every((item, at) => item === other?.[at]);
}
