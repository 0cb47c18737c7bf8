import type { LoadedConfig } from "../config/load.ts";
import { createRedactor } from "../config/redactor.ts";
import { type Config, isJudging, type Mode } from "../config/schema.ts";
import type { RunEvent, TurnEnd } from "../evidence/events.ts";
import type { Evidence } from "../evidence/record.ts";
import type { AgentPlace } from "../evidence/vocabulary.ts";
import { connectJudge, type RemoteJudge } from "../judge/remote.ts";
import { resolveTarget, type Target } from "../judge/target.ts";
import { explainError } from "../lib/debug/log.ts";
import { cacheFolder } from "../lib/files/cache-folder.ts";
import { errorMessage } from "../lib/text/error.ts";
import { waitFor } from "../lib/wait.ts";
import type { Note } from "../transcript/edits.ts";
import type { History } from "../transcript/history.ts";
import { AdvisorRunner } from "./advisor-runner.ts";
import { firstObjection, type Guard } from "./call-gate.ts";
import type { ListedCommand } from "./commands.ts";
import { EditLog } from "./edit-log.ts";
import {
  type CallResult,
  type HarnessNotices,
  type Listener,
  Listeners,
  type ModelRequest,
  type NoteText,
  type Prompt,
  type SessionEvents,
  type StartingCall,
} from "./events.ts";
import type { Harness } from "./harness.ts";
import { withLogin } from "./login.ts";
import { Recorder } from "./recorder.ts";
import type { CardLook, Completion } from "./user-interface.ts";

/** A cancelled request reports within a few ticks, and is still counted. This bound is only a backstop. */
const DRAIN_MS = 200;

/** A session's features, as the session and each other see them. */
export interface Features {
  start(): Promise<void>;
  /** Throws, in words for the user, if the feature is not running. */
  stateOf<State>(feature: { start(session: never): State | Promise<State> }): State;
  lookOf(type: string, data: unknown): CardLook | undefined;
  inForce(): string[];
  /** Those that work in this harness. */
  commands(): readonly ListedCommand[];
  /** Gives the lines to show, or rejects with a message for the user. */
  runCommand(name: string, typed: string): Promise<readonly string[]>;
  completions(name: string, typed: string): Completion[];
}

/** What follows from the settings of the judge and its key. */
interface Judging {
  readonly target: Target;
  readonly judge: RemoteJudge | undefined;
  readonly redact: (text: string) => string;
}

/** One session of an agent. An adapter tells it what happens, and features are handed it. No event's promise rejects. */
export class Session {
  readonly harness: Harness;
  readonly place: AgentPlace;
  readonly loaded: LoadedConfig;
  /** Throws on a text that cannot be redacted, which must then be neither sent nor shown. */
  readonly redact = (text: string): string => this.#judging.redact(text);
  readonly features: Features;
  /** Asked before each tool call, nested ones too. */
  readonly guards: Guard[] = [];
  /** Each says whether a file, by its absolute path, may be read on the agent's behalf. */
  readonly readFilters: ((path: string) => boolean)[] = [];
  /** Each may change a result before the record, any listener or the model sees it. */
  readonly resultFilters: ((result: CallResult) => Promise<void> | undefined)[] = [];
  /** Set by the feature that has put a question to the user. True if the words answer it, and so are no prompt. */
  takesAnswer: ((typed: string) => boolean) | undefined;
  /** Set by the feature that may have a finished run go on. */
  followUp: (() => string | undefined) | undefined;
  /** As loaded, but for a mode or a judge chosen in this session. */
  config: Config;
  /** Kept in every mode: notes given earlier must stay in place, or the cache would break. */
  edits: EditLog;
  recorder: Recorder;
  /** Absent while judging is off. */
  advisors: AdvisorRunner | undefined;
  readonly #listeners = new Listeners((error) => this.reportError(error));
  readonly #warned = new Set<string>();
  readonly #reported = new Set<string | undefined>();
  #judging: Judging;
  #closed = false;

  /** See `startSession`. `recorded` stands in for the history in the evidence record. */
  constructor(harness: Harness, loaded: LoadedConfig, featuresOf: (session: Session) => Features, recorded?: History) {
    const { config } = loaded;
    this.harness = harness;
    this.place = harness.place;
    this.loaded = loaded;
    this.config = config;
    this.#judging = this.#connect();
    this.features = featuresOf(this);
    this.edits = new EditLog(this);
    this.recorder = new Recorder(this, recorded);
    this.advisors = isJudging(config) ? new AdvisorRunner(this) : undefined;
  }

  // For adapters.

  async prompt(prompt: Prompt): Promise<void> {
    if (prompt.opensRun && this.config.login) await this.#attempt(() => this.#followLogin());
    await this.#attempt(() => this.recorder.prompted(prompt));
    await this.emit("prompt", prompt);
  }

  /** Why the call must not run, in words for the model. A guard may ask the user first. */
  async beforeCall(starting: StartingCall): Promise<string | undefined> {
    const { call, signal } = starting;
    const questions: string[] | undefined = starting.ask && [];
    const pending = { call, action: this.evidence.actionOf(call), signal, questions };
    const objection = await firstObjection(this.guards, pending, (error, guard) => this.reportError(error, guard));
    if (objection !== undefined) return objection;
    await this.#attempt(() => this.recorder.callStarting(starting));
    try {
      if (questions?.length) starting.ask?.(questions.join(" "));
      return undefined;
    } catch (error) {
      this.reportError(error);
      return "[jev] Not run. The user could not be asked.";
    }
  }

  /** Only for a call that ran. */
  async afterCall(result: CallResult): Promise<void> {
    for (const filter of this.resultFilters) await this.#attempt(() => filter(result));
    await this.#attempt(() => this.recorder.callEnded(result));
    await this.emit("callEnded", result);
  }

  /** Parallel calls are one turn. After a reply, it resolves once the verdict has been given. */
  async turnEnded(end: TurnEnd): Promise<void> {
    await Promise.all([this.#attempt(() => this.recorder.turnEnded(end)), this.emit("turnEnded", end)]);
  }

  /** The note that must end this request, if there is one. */
  async beforeRequest(request: ModelRequest): Promise<Note | undefined> {
    await this.#attempt(() => this.recorder.beforeRequest());
    let note: Note | undefined;
    const offerNote = (text: NoteText): void => {
      if (request.isNew) note ??= this.edits.addNote(request.anchor, text);
    };
    await this.emit("request", { ...request, offerNote });
    return note;
  }

  /** The agent has stopped by itself, with no prompt waiting. Gives a message that it should go on with, once. */
  async stopped(): Promise<string | undefined> {
    await this.recorder.verdictDue;
    return this.#attempt(() => this.followUp?.());
  }

  /** Something for the record that is no prompt and no turn: a job's end, or an observation that was saved. */
  async observe(event: Exclude<RunEvent, TurnEnd | { type: "prompt" }>): Promise<void> {
    await this.#attempt(() => this.recorder.observe(event));
  }

  async notice<Name extends keyof HarnessNotices>(name: Name, detail: SessionEvents[Name]): Promise<void> {
    if (name === "runEnded") await this.#attempt(() => this.recorder.runEnded());
    await this.emit(name, detail);
  }

  async command(name: string, typed: string): Promise<void> {
    try {
      const lines = await this.features.runCommand(name, typed);
      if (lines.length > 0) this.tell("info", ...lines);
    } catch (error) {
      this.tell("warning", errorMessage(error));
    }
  }

  /** The user has moved to another branch of the session. */
  branchChanged(): void {
    this.edits = new EditLog(this);
    this.setMode(this.config.mode);
  }

  async close(): Promise<void> {
    await this.recorder.verdictDue;
    this.advisors?.close();
    this.recorder.close();
    this.judge?.close();
    if (this.judge) await waitFor(this.judge.drained(), DRAIN_MS, undefined);
    await this.emit("closing", undefined);
    this.#closed = true;
  }

  // For features.

  /** After this the harness may throw, so timers and late promises must look first. */
  get closed(): boolean {
    return this.#closed;
  }

  get target(): Target {
    return this.#judging.target;
  }

  /** Absent when the embedded judge answers everything. */
  get judge(): RemoteJudge | undefined {
    return this.#judging.judge;
  }

  get evidence(): Evidence {
    return this.recorder.evidence;
  }

  history(): History {
    return this.harness.store.history();
  }

  on<Name extends keyof SessionEvents>(name: Name, listener: Listener<Name>): void {
    this.#listeners.add(name, listener);
  }

  async emit<Name extends keyof SessionEvents>(name: Name, event: SessionEvents[Name]): Promise<void> {
    if (!this.#closed) await this.#listeners.emit(name, event);
  }

  cacheFolder(kind: string): string {
    return cacheFolder(kind, this.place.home, this.harness.env);
  }

  /** For our own tools, which read files that the call gate never sees. */
  mayRead(absolutePath: string): boolean {
    return this.readFilters.every((allows) => allows(absolutePath));
  }

  /** Reads the branch afresh, in this mode. */
  setMode(mode: Mode): void {
    this.config = { ...this.config, mode };
    void this.#reset();
  }

  /** Between runs only. Takes the judge and its key from these settings, and leaves all others as they are. */
  async setJudge({ provider, login, withheldKeys = {} }: Config): Promise<void> {
    await this.recorder.verdictDue;
    if (this.#closed) return;
    const { judge } = this;
    this.config = { ...this.config, provider, login, withheldKeys };
    this.#judging = this.#connect();
    const reset = this.#reset();
    judge?.close();
    await reset;
  }

  tell(level: "info" | "warning", ...lines: readonly string[]): void {
    if (!this.#closed) this.harness.ui.tell(level, lines);
  }

  /** For a state of affairs that may last: each message is given once in a session, under the plugin's name. */
  warnOnce(message: string): void {
    if (!this.#warned.has(message)) this.tell("warning", `Jev: ${message}`);
    this.#warned.add(message);
  }

  /** Saves an entry that the model never sees, and shows it if a feature gives it a look. */
  save(type: string, data: unknown): void {
    if (this.#closed) return;
    this.harness.store.append(type, data);
    const look = this.features.lookOf(type, data);
    if (look) this.harness.ui.card(look);
  }

  /** One notice a session, and one for each guard: a fault of ours must not become a stream of them. All are logged. */
  reportError(error: unknown, guard?: Guard["name"]): void {
    const cause = explainError(guard ?? "the session", error, this.redact);
    if (this.#reported.has(guard)) return;
    this.#reported.add(guard);
    try {
      const what = guard ? `Jev's ${guard} could not check a call` : "Jev skipped a step";
      this.tell("warning", `${what} after an internal error: ${cause}`);
    } catch {
      // After a reload the old harness throws, and nobody is left to tell.
    }
  }

  #connect(): Judging {
    const { config } = this;
    const { env } = this.harness;
    const target = resolveTarget(config, env);
    const judge =
      target.kind === "remote"
        ? connectJudge({
            config,
            env,
            target,
            onWarning: (message) => this.tell("warning", `Jev: ${message}`),
            onExchange: (exchange) => void this.emit("exchange", exchange),
          })
        : undefined;
    return { target, judge, redact: createRedactor(config, env) };
  }

  /** The user may have signed in or out since the last run. */
  async #followLogin(): Promise<void> {
    const now = await withLogin(this.harness, this.config);
    if (now.login?.key !== this.config.login?.key) await this.setJudge(now);
  }

  #reset(): Promise<void> {
    this.advisors?.close();
    this.recorder.close();
    this.recorder = new Recorder(this);
    this.advisors = isJudging(this.config) ? new AdvisorRunner(this) : undefined;
    return this.emit("reset", undefined);
  }

  async #attempt<Result>(step: () => Result | Promise<Result>): Promise<Result | undefined> {
    try {
      return this.#closed ? undefined : await step();
    } catch (error) {
      this.reportError(error);
      return undefined;
    }
  }
}
