import { setTimeout as sleep } from "node:timers/promises";
import type { WorkTree } from "../../lib/git/work-tree.ts";
import type { Action } from "../action.ts";
import type { Observation, WorkTreeLook } from "../observations.ts";
import type { Evidence } from "../record.ts";
import type { Step } from "../step.ts";
import { type CallRole, callRoleOf } from "./call-roles.ts";
import { UNNAMED_FILES } from "./effect.ts";
import { type LookResult, TreeReader } from "./tree-reader.ts";

/** A check that rewrites what it compares with has changed the check, which is an edit like any other. */
const EXPECTED_OUTPUT = /snap|golden|fixture|testdata/i;

/** About what a harness takes to send its next request. Git, started sooner, would compete with that. */
const REQUEST_MS = 15;

interface PendingLook extends Pick<WorkTreeLook, "before" | "opensRequest"> {
  /** Only checks and formatters have run since the look before it. */
  readonly followsTools: boolean;
  readonly done: Promise<void>;
  /** Null if the look failed. */
  result?: LookResult | null;
}

/**
 * Decides when the work tree is looked at: at a request's start, around a check, after a script, a subagent or Git, and at
 * the run's end. A look runs while the model thinks or the check runs, and only a call that may write waits for it.
 */
export class TreeWatcher {
  readonly #evidence: Evidence;
  readonly #reader: TreeReader;
  readonly #record: (observation: Observation) => void;
  /** Oldest first. They join the record only between calls, so that a replay meets them in the same order. */
  readonly #pending: PendingLook[] = [];
  /** Calls under way that may edit. A subagent may work on after its call returns, so it stays for the request. */
  readonly #writers = new Set<string>();
  #onlyToolsRan = false;
  /** Nothing that may write has run since the request's opening look. */
  #isUntouched = false;
  #isLookDue = false;

  constructor(tree: Promise<WorkTree | undefined>, evidence: Evidence, record: (observation: Observation) => void) {
    this.#evidence = evidence;
    this.#reader = new TreeReader(tree, evidence);
    this.#record = record;
  }

  requestBegan(): void {
    this.#writers.clear();
    this.#isUntouched = true;
    this.#start({ opensRequest: true });
  }

  /** `isNested` marks a script's call. The script may act at once after it, so its look is awaited. */
  async beforeCall(id: string, action: Action, isNested: boolean): Promise<void> {
    const role = callRoleOf(action, this.#evidence);
    if (role === "reads") return;
    this.#isUntouched = false;
    await this.#recordPending();
    // No turn ends between a script's calls, so the look that follows a check is taken before the next of them.
    const looksFirst = wantsLookBefore(role) || (isNested && this.#isLookDue);
    if (looksFirst) this.#start({ before: id });
    if (wantsLookBefore(role)) this.#isLookDue = true;
    this.#onlyToolsRan = role === "tools" ? this.#writers.size === 0 : this.#onlyToolsRan && role === "makes-calls";
    if (role !== "tools" && role !== "makes-calls") this.#writers.add(role === "delegates" ? `subagent ${id}` : id);
    if (looksFirst && (isNested || role !== "tools" || action.changesFiles)) await this.#recordPending();
  }

  callEnded(id: string): void {
    this.#writers.delete(id);
    if (this.#pending.some(({ before }) => before === id)) this.#recordIfDone();
  }

  turnEnded(steps: readonly Step[]): void {
    const mayHideChanges = ({ kind, checks, scripts = [], effects = [] }: Step): boolean =>
      kind === "delegate" || checks.length + scripts.length > 0 || effects.some(({ paths }) => paths === undefined);
    if (!this.#isLookDue && !steps.some(mayHideChanges)) return;
    const isAwaited = this.#evidence.work.streaks.uncompared.length > 0;
    this.#start({}, isAwaited ? undefined : sleep(REQUEST_MS));
  }

  /** Holds the coming request only if a failing check has just stopped failing. */
  beforeRequest(): Promise<void> | undefined {
    return this.#evidence.work.streaks.uncompared.length > 0 ? this.#compare() : undefined;
  }

  /** Brings the record up to date, for a verdict. */
  async catchUp(always = false): Promise<void> {
    if (!this.#isUntouched || always) this.#start({});
    else if (await this.#foundNothing()) this.#pending.length = 0;
    // A run may start without a prompt, after background work, and then needs a look at its end.
    this.#isUntouched = false;
    await this.#compare();
  }

  close(): void {
    this.#reader.close();
  }

  #start(purpose: Pick<WorkTreeLook, "before" | "opensRequest">, delay?: Promise<void>): void {
    const look: PendingLook = {
      ...purpose,
      followsTools: this.#onlyToolsRan && !purpose.opensRequest,
      done: this.#reader.look(purpose.before !== undefined, delay).then((result) => {
        look.result = result ?? null;
      }),
    };
    this.#onlyToolsRan = false;
    this.#isLookDue = false;
    this.#pending.push(look);
  }

  /** A request that only read and talked need leave no entry. */
  async #foundNothing(): Promise<boolean> {
    await Promise.all(this.#pending.map(({ done }) => done));
    return this.#pending.every(({ result }) => !result?.changes.length && !result?.packages);
  }

  async #recordPending(): Promise<void> {
    if (this.#pending.length === 0) return;
    await Promise.all(this.#pending.map(({ done }) => done));
    this.#recordIfDone();
  }

  #recordIfDone(): void {
    if (this.#pending.some(({ result }) => result === undefined)) return;
    const looks = this.#pending.splice(0);
    // A look that outlasted its check may have missed that turn's edits, so it counts only with the one after it.
    const opening = looks.findLastIndex(({ opensRequest }) => opensRequest);
    for (const group of [...looks.slice(0, opening + 1).map((look) => [look]), looks.slice(opening + 1)]) {
      const look = this.#merge(group);
      if (look !== undefined) this.#record(look);
    }
  }

  #merge(looks: readonly PendingLook[]): WorkTreeLook | undefined {
    const results = looks.flatMap(({ result }) => result ?? []);
    const last = looks.at(-1);
    if (last === undefined || results.length === 0) return undefined;
    const changes = looks.flatMap(({ result, followsTools }) =>
      (result?.changes ?? []).map((change) =>
        followsTools && !EXPECTED_OUTPUT.test(change.path.slice(this.#evidence.place.cwd.length))
          ? { ...change, arrived: true as const }
          : change,
      ),
    );
    const isBlind = !last.result || results.some(({ isFirst }) => isFirst);
    const unseen = this.#evidence.work.versions.guessed.filter(
      (path) => isBlind || (path !== UNNAMED_FILES && this.#reader.misses(path)),
    );
    const committed = results.flatMap((result) => result.committed);
    return {
      type: "look",
      changes,
      committed: committed.length > 0 ? committed : undefined,
      unseen: unseen.length > 0 ? unseen : undefined,
      before: last.before,
      opensRequest: last.opensRequest,
      packages: results.findLast(({ packages }) => packages)?.packages,
    };
  }

  async #compare(): Promise<void> {
    await this.#recordPending();
    for (const comparison of await this.#evidence.compare((each) => this.#reader.textsFor(each)))
      this.#record(comparison);
  }
}

function wantsLookBefore(role: CallRole): boolean {
  return role === "tools" || role === "writes-and-checks";
}
