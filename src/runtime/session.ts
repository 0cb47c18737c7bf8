import { homedir } from "node:os";
import { fitToHost } from "../adapters/pi/abilities.ts";
import type { Host, HostContext } from "../adapters/pi/api.ts";
import type { Entry } from "../adapters/pi/entries.ts";
import { isOmp, isSenpi } from "../adapters/pi/environment.ts";
import { showLook, tell } from "../adapters/pi/screen.ts";
import { PI_VOCABULARY } from "../adapters/pi/vocabulary.ts";
import type { LoadedConfig } from "../config/load.ts";
import { createRedactor } from "../config/redactor.ts";
import { type Config, isJudging, type Mode } from "../config/schema.ts";
import type { ToolCall } from "../evidence/call.ts";
import type { AgentPlace } from "../evidence/vocabulary.ts";
import { RuleWatch } from "../features/permissions/rule-watch.ts";
import { failClosed } from "../features/permissions/unenforced.ts";
import { connectJudge, type RemoteJudge } from "../judge/remote.ts";
import { resolveTarget, type Target } from "../judge/target.ts";
import { explainError } from "../lib/debug/log.ts";
import { waitFor } from "../lib/wait.ts";
import { Run } from "./advisor-runner.ts";
import { firstObjection, type Guard } from "./call-gate.ts";
import { Delivery } from "./edit-log.ts";
import { type Listener, Listeners, type Signals } from "./events.ts";
import type { Feature } from "./feature.ts";
import { Recorder } from "./recorder.ts";
import { readSettings, startFailure, withoutJudging } from "./settings.ts";

/** A cancelled request reports within a few ticks, and is still counted. This bound is only a backstop. */
const DRAIN_MS = 200;

/** What lasts from a session's start to its shutdown, and what every feature is handed. */
export class Session {
  readonly host: Host;
  readonly context: HostContext;
  readonly place: AgentPlace;
  readonly loaded: LoadedConfig;
  readonly target: Target;
  /** Throws on a text that cannot be redacted, which must then be neither sent nor shown. */
  readonly redact: (text: string) => string;
  /** Absent when the embedded judge answers everything. */
  readonly judge: RemoteJudge | undefined;
  /** Asked in order before each tool call, nested ones too. */
  readonly guards: Guard[] = [];
  /** Each says whether a file, by its absolute path, may be read on the agent's behalf. */
  readonly readFilters: ((path: string) => boolean)[] = [];
  /** A digest of each tool that we offer the model. */
  readonly tools: string[] = [];
  readonly ruleWatch: RuleWatch;
  readonly #states = new Map<Feature, unknown>();
  readonly #listeners = new Listeners((error) => this.reportError(error));
  readonly #warned = new Set<string>();
  readonly #reported = new Set<string | undefined>();
  #branch: { readonly leaf: string | null | undefined; readonly entries: readonly Entry[] } | undefined;
  #closed = false;
  /** As loaded, but for a mode chosen in this session. */
  config: Config;
  /** Present in every mode: notes given earlier must stay in place, or the cache would break. */
  delivery: Delivery;
  /** Present in every mode. */
  recorder: Recorder;
  /** Absent while judging is off. */
  run: Run | undefined;

  /** With a `rival`'s notice, or if judging cannot be set up, everything else still starts. */
  static async start(host: Host, context: HostContext, features: readonly Feature[], rival?: string): Promise<Session> {
    // The earlier plugin reads the same file, which must then stay as it is.
    const read = fitToHost(host, await readSettings(context, { maintain: rival === undefined }));
    const loaded = rival === undefined ? read : withoutJudging(read, rival);
    let session: Session;
    try {
      session = new Session(host, context, loaded);
    } catch (error) {
      session = new Session(host, context, withoutJudging(loaded, startFailure(error)), []);
    }
    for (const feature of features) await session.#startFeature(feature);
    return session;
  }

  /** `history` stands in for the branch in the evidence record. */
  private constructor(host: Host, context: HostContext, loaded: LoadedConfig, history?: readonly Entry[]) {
    const { config } = loaded;
    const { env } = process;
    const target = resolveTarget(config, env);
    this.host = host;
    this.context = context;
    this.place = {
      cwd: context.cwd,
      home: homedir(),
      vocabulary: PI_VOCABULARY,
      dropsAt: isSenpi(host),
      findsByEnding: isOmp(host),
    };
    this.loaded = loaded;
    this.config = config;
    this.target = target;
    this.redact = createRedactor(config, env);
    this.judge =
      target.kind === "remote"
        ? connectJudge({
            config,
            env,
            target,
            onWarning: (message) => this.tell("warning", `Jev: ${message}`),
            onExchange: (exchange) => void this.emit("jev:exchange", exchange),
          })
        : undefined;
    this.ruleWatch = new RuleWatch(this);
    this.delivery = new Delivery(this);
    this.recorder = new Recorder(this, history);
    this.run = isJudging(config) ? new Run(this) : undefined;
  }

  async #startFeature(feature: Feature): Promise<void> {
    const guarded = this.guards.length;
    try {
      this.#states.set(feature, await feature.start(this));
    } catch (error) {
      const isUnguarded = feature.holdsRules && this.guards.length === guarded;
      if (!isUnguarded || !(await failClosed(this, error))) this.reportError(error);
    }
  }

  /** After this the host's objects throw, so timers and late promises must look first. */
  get closed(): boolean {
    return this.#closed;
  }

  /** Hosts walk the whole tree for each call, and one request may need the branch several times. */
  branch(): readonly Entry[] {
    const { sessionManager } = this.context;
    const leaf = sessionManager.getLeafId?.();
    if (!leaf || leaf !== this.#branch?.leaf) this.#branch = { leaf, entries: sessionManager.getBranch() };
    return this.#branch.entries;
  }

  hasStarted(feature: Feature): boolean {
    return this.#states.has(feature);
  }

  stateOf<State>(feature: Feature<State>): State | undefined {
    return this.#states.get(feature) as State | undefined;
  }

  on<Name extends keyof Signals>(name: Name, listener: Listener<Name>, place?: { first: boolean }): void {
    this.#listeners.add(name, listener, place);
  }

  async emit<Name extends keyof Signals>(name: Name, event: Signals[Name], context = this.context): Promise<unknown> {
    return this.#closed ? undefined : this.#listeners.emit(name, event, context);
  }

  /** The call gate: why this call must not run, if any guard objects. */
  async objectionTo(call: ToolCall, parentId: string | undefined, context: HostContext): Promise<string | undefined> {
    const { recorder } = this;
    const action = recorder.evidence.begin(call);
    const objection = await firstObjection(this.guards, { call, action, signal: context.signal }, (error, guard) =>
      this.reportError(error, guard),
    );
    if (objection === undefined) await recorder.callStarting(call, action, parentId);
    return objection;
  }

  /** For our own tools, which read files that the call gate never sees. */
  mayRead(absolutePath: string): boolean {
    return this.readFilters.every((allows) => allows(absolutePath));
  }

  /** Follows the branch afresh: after a move in the session's tree, or in another mode. */
  reset(mode: Mode = this.config.mode): void {
    this.run?.close();
    this.recorder.close();
    this.config = { ...this.config, mode };
    this.delivery = new Delivery(this);
    this.recorder = new Recorder(this);
    this.run = isJudging(this.config) ? new Run(this) : undefined;
    void this.emit("jev:reset", undefined);
  }

  tell(level: "info" | "warning", ...lines: readonly string[]): void {
    if (!this.#closed) tell(this.context, level, ...lines);
  }

  /** For a state of affairs that may last: each message is given once in a session, under the plugin's name. */
  warnOnce(message: string): void {
    if (!this.#warned.has(message)) this.tell("warning", `Jev: ${message}`);
    this.#warned.add(message);
  }

  /** Saves an entry that the model never sees. Where the host cannot draw it, the user is told instead. */
  showCard(customType: string, data: unknown): void {
    if (this.#closed) return;
    this.host.appendEntry(customType, data);
    for (const [{ looks }, state] of this.#states)
      showLook(this.host, this.context, looks?.[customType]?.(data, state));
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
      // After a reload the old context throws, and nobody is left to tell.
    }
  }

  async close(): Promise<void> {
    await this.recorder.ending;
    this.run?.close();
    this.recorder.close();
    this.judge?.close();
    if (this.judge) await waitFor(this.judge.drained(), DRAIN_MS, undefined);
    await this.emit("session_shutdown", undefined);
    this.#closed = true;
  }
}
