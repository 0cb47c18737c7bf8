import { existsSync } from "node:fs";
import { prepareFolder } from "../../config/contexty/folder.ts";
import { errorMessage } from "../../lib/text/error.ts";
import { oneAtATime } from "../../lib/wait.ts";
import { applyUserEdits } from "../../runtime/cache-break.ts";
import type { Session } from "../../runtime/session.ts";
import type { IndexedCall } from "../../transcript/turn.ts";
import { Enforcement } from "../permissions/enforcement.ts";
import { presetsInForce } from "../permissions/feature.ts";
import { Exporter } from "./exporter.ts";
import { UNCONFIRMED, UNTRUSTED } from "./files/consent.ts";
import type { Part, SessionFacts } from "./files/parts.ts";
import { partsOf } from "./parts.ts";
import { COVERED, type PinLimits, PinReader, type PinState, pinEdits, placeText } from "./pin-reader.ts";
import type { PinsAndBans } from "./pins-and-bans.ts";
import { FILTERED_ENDING, refusal, stubEdits } from "./stubs.ts";

/** An editor's view trails the agent by at most this, and a burst of calls is written once. */
const EXPORT_DELAY_MS = 500;
/** The model lacks nothing by the first, and the others have one notice for all their pins. */
const QUIET_PROBLEMS = [COVERED, UNTRUSTED, UNCONFIRMED];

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
      if (problem && !QUIET_PROBLEMS.includes(problem))
        this.session.warnOnce(`The pin of ${placeText(path, lines, this.pinsAndBans.place)} is left out: ${problem}.`);
    }
    applyUserEdits(this.session, pinEdits(states, given, anchor, this.pinsAndBans.place));
  }

  /** Stubs what is banned or removed, and restores what no longer is. */
  updateStubs(): Promise<void> {
    // One at a time, or a slow check under the old bans could have the last word.
    return this.#enqueue(() => this.#updateStubs());
  }

  async #updateStubs(): Promise<void> {
    await this.pinsAndBans.refresh();
    const { edits: log } = this.session;
    const { bans, removed } = this.pinsAndBans;
    const against = [log, bans, removed];
    const isUnchanged = isSame(against, this.#checked?.against);
    const from = isUnchanged ? (this.#checked?.calls ?? 0) : 0;
    const isIdle = bans.patterns.length + removed.size === 0;
    if (isIdle && (from > 0 || log.ofKind("stub").every(({ cause }) => cause === "prune"))) return;
    const calls = log.conversation().calls.slice(from);
    const { enforcer } = this.#enforcement;
    // Providers may reuse a call's id, so the id is trusted only for results that arrived since the last check.
    const isFiltered = ({ call }: IndexedCall): boolean => isUnchanged && this.#enforcement.hasFiltered(call.id);
    const edits = await stubEdits(calls, log.ofKind("stub"), { bans, removed, enforcer, isFiltered });
    if (this.session.closed || log !== this.session.edits) return;
    this.#checked = { against, calls: from + calls.length };
    applyUserEdits(this.session, edits);
  }

  /** The pins' current texts. Files are read only if `afresh` is set, or a list of pins has changed. */
  async pins(afresh: boolean): Promise<readonly PinState[]> {
    const files = await this.pinsAndBans.pinned(afresh);
    // A permission preset may change at any request.
    const unreadable = files.filter(({ path }) => !this.session.mayRead(path)).map(({ id }) => id);
    const against = [files, unreadable.join()];
    if (!afresh && this.#pins && isSame(against, this.#pins.against)) return this.#pins.states;
    this.#pins = { against, states: await this.#reader.read(files, this.limits) };
    return this.#pins.states;
  }

  get limits(): PinLimits {
    const { session } = this;
    const contextWindow = session.harness.model()?.contextWindow;
    return { bans: this.pinsAndBans.bans, mayRead: (path) => session.mayRead(path), contextWindow };
  }

  /** Ends every command: the view and the export follow at once. */
  async applyAndExport(): Promise<void> {
    if (!this.session.harness.transcript) return this.pinsAndBans.refresh();
    await this.updateStubs();
    await this.pins(true);
    await prepareFolder(this.pinsAndBans.project.folder).catch((error: unknown) => this.#exportFailed(error));
    this.exportSoon();
    await this.flush();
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
        await this.#exporter.write(this.parts(), title, this.#facts());
      })
      .catch((error: unknown) => this.#exportFailed(error));
    return this.#writing;
  }

  /** What `limitsOf` needs to arrive at this session's `limits` in another process. */
  #facts(): SessionFacts {
    const { bans, sessionBans, project } = this.pinsAndBans;
    return {
      isTrusted: this.session.harness.isProjectTrusted(),
      contextWindow: this.limits.contextWindow,
      bans: bans.patterns.filter((ban) => sessionBans.includes(ban) || !project.bans.items.includes(ban)),
      presets: presetsInForce(this.session),
    };
  }

  #exportFailed(error: unknown): void {
    this.session.warnOnce(`Could not export the context: ${errorMessage(error)}`);
  }
}

function isSame(one: readonly unknown[], other: readonly unknown[] | undefined): boolean {
  return one.every((item, at) => item === other?.[at]);
}
