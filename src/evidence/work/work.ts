import type { Place } from "../../lib/paths/place.ts";
import { digest } from "../../lib/text/digest.ts";
import type { Check } from "../checks/check.ts";
import type { WorkTreeLook } from "../observations.ts";
import type { Step } from "../step.ts";
import type { ActionKind } from "../vocabulary.ts";
import { type Commit, Commits } from "./commits.ts";
import { Coverage } from "./coverage.ts";
import { type CallEffect, UNNAMED_FILES } from "./effect.ts";
import { FailureStreaks } from "./failure-streaks.ts";
import { RunSnapshots } from "./run-snapshots.ts";
import { type CheckRun, decidingRuns, failsAlike, failsOnLayout, isSameCommand } from "./runs.ts";
import { UnseenChecks } from "./unseen-checks.ts";
import { differences, FileVersions, type Snapshot, versionIn, withVersions } from "./versions.ts";

/** A check of an earlier request is remembered for this many turns, which also bounds what a resume must parse. */
export const REMEMBERED_TURNS = 200;
/** Keeps the cost of a verdict flat in a request of any length. */
const KEPT_RUNS = 200;

/** Where the request's edits stand. All of it is computed; none of it is a judge's opinion. */
export interface Proof {
  readonly changed: readonly string[];
  /** Passed on the code as it is now. */
  readonly passed: readonly CheckRun[];
  /** Those of `passed` that cover a changed file. */
  readonly fresh: readonly CheckRun[];
  readonly stale: readonly CheckRun[];
  readonly failed: readonly CheckRun[];
  readonly masked: readonly CheckRun[];
  /** Changed files that no fresh check covers. */
  readonly unchecked: readonly string[];
  /** A subagent, or a script whose calls are unknown, ran after the agent's last edit and may have checked it. */
  readonly maybeCheckedElsewhere: boolean;
}

/** The session's changes to code, and the checks and commits between them. */
export class Work {
  readonly versions = new FileVersions();
  readonly streaks = new FailureStreaks();
  readonly commits = new Commits();
  readonly coverage: Coverage;
  #runs: CheckRun[] = [];
  readonly #snapshots = new RunSnapshots(KEPT_RUNS);
  readonly #unseenChecks = new UnseenChecks();
  readonly #unfinished = new Set<string>();
  #start: Snapshot = this.versions.current;
  #startTurn = 0;
  #clock = 0;
  #wroteOnlyProse = false;
  /** Turns with tool results, through the session. */
  turn = 0;
  /** The work tree has been looked at during this request. */
  isObserved = false;

  constructor(place: Place) {
    this.coverage = new Coverage(place, this.versions);
  }

  /** The code as the request found it. */
  get start(): Snapshot {
    return this.#start;
  }

  /** Names the code as it is now. */
  get revision(): string {
    return digest(JSON.stringify([...this.versions.current].sort()));
  }

  /** A check of the code as it is now is still running in the background. */
  get awaitsCheck(): boolean {
    return this.proof().masked.some(
      (run) => this.#unfinished.has(run.id) && run.doubt === "background" && this.isCurrent(run),
    );
  }

  /** A call since the agent's last edit suggests a check that is not in the record. */
  get likelyCheckedElsewhere(): boolean {
    return this.#unseenChecks.isLikely;
  }

  beginRequest(): void {
    this.#start = this.versions.current;
    this.#startTurn = this.turn;
    this.isObserved = false;
    this.#forget((run) => run.turn <= this.turn - REMEMBERED_TURNS);
    this.streaks.beginRequest();
    this.commits.beginRequest();
    this.coverage.beginRequest();
  }

  addTurn(steps: readonly Step[]): void {
    this.turn += 1;
    // One message's calls start together, and a file tool is done before a test runner is up.
    const isFileTool = (step: Step): boolean => step.kind === "edit" && step.parentId === undefined;
    for (const step of steps) if (isFileTool(step)) this.#add(step);
    for (const step of steps) if (!isFileTool(step)) this.#add(step);
    this.#snapshots.endTurn();
  }

  /** A call outside any turn. It is given as it starts and again as it ends, so a check counts from its start. */
  addLate(step: Step): void {
    // The user's own rerun belongs to the latest request, even if that made no call.
    if (step.parentId === undefined && this.turn === this.#startTurn) this.turn += 1;
    if (!this.#unfinished.delete(step.id)) {
      this.#add(step);
      return;
    }
    for (const check of [...step.checks, ...(step.scripts ?? [])]) this.endJob(step.id, check);
    for (const effect of step.effects ?? []) if (effect.paths === undefined) this.#addEffect(step, effect);
  }

  /** Gives a background check its verdict. It keeps the code that it started on. */
  endJob(id: string, check: Check): void {
    const started = this.#runs.findLast((run) => run.id === id && isSameCommand(run, check));
    this.#unfinished.delete(id);
    if (started === undefined) return;
    Object.assign(started, { doubt: undefined, showedNothing: undefined }, check, this.#asKnownCheck(check));
    if (!started.isScript) this.streaks.add(started);
  }

  /** A subagent that could run no command has checked nothing. */
  noteSubagent(callId: string, kinds: readonly ActionKind[]): void {
    const startTurn = this.#unseenChecks.turnOf(callId) ?? 0;
    const mayCheck = kinds.some((kind) => ["shell", "script", "delegate", "other"].includes(kind));
    this.#unseenChecks.remove(callId);
    // One that ran in the background may have checked edits that the agent made after starting it.
    if (mayCheck) this.#unseenChecks.add({ id: callId, turn: this.turn, hidesCalls: true, isLikely: true });
    const isLatest = this.#runs.every(({ turn }) => turn < startTurn);
    if (kinds.includes("edit") && isLatest && !this.isObserved)
      this.versions.guess({ kind: "edit", position: 0, paths: [UNNAMED_FILES] });
  }

  observe(look: WorkTreeLook): void {
    const guessed = this.versions.current;
    const guessedPaths = this.versions.guessed;
    this.versions.observe(look);
    this.coverage.observe(look);
    this.isObserved = true;
    const now = this.versions.current;
    const corrected = [...differences(guessed, now)];
    this.#snapshots.settle(look, { guessed, guessedPaths, now });
    if (look.opensRequest) {
      // After "continue", a file that the agent had already changed is still its change.
      const byUser = corrected.filter((path) => versionIn(this.#start, path) === versionIn(guessed, path));
      this.#start = withVersions(
        this.#start,
        byUser.map((path) => [path, versionIn(now, path)]),
      );
      // The user may have mended it.
      this.#forget((run) => run.status === "failed" && corrected.some((path) => this.coverage.includes(run, path)));
      return;
    }
    const holdsCode = look.committed?.some((path) => this.coverage.isCode(path)) ?? false;
    this.commits.observe(holdsCode, () => (this.#unseenChecks.isEmpty ? this.#commit("commit", "") : undefined));
  }

  /** The runs that no later one has superseded, earlier requests' too, oldest first. */
  relevantRuns(): CheckRun[] {
    const runs = decidingRuns(this.#runs, (run) => this.isCurrent(run));
    return runs.filter((run) => !this.coverage.isMoot(run));
  }

  proof(): Proof {
    const { coverage } = this;
    const changed = [...differences(this.#start, this.versions.current)].filter((path) => coverage.isCode(path));
    const runs = this.relevantRuns().filter(
      (run) => this.isOfThisRequest(run) && (!run.isScript || this.isEvidence(run)),
    );
    const passes = runs.filter((run) => run.status === "passed");
    const passed = passes.filter((run) => this.isCurrent(run));
    const fresh = passed.filter((run) => changed.some((path) => coverage.includes(run, path)));
    return {
      changed,
      passed,
      fresh,
      stale: passes.filter((run) => !passed.includes(run)),
      failed: runs.filter((run) => run.status === "failed"),
      masked: runs.filter((run) => run.status === "unknown"),
      unchecked: changed.filter((path) => !fresh.some((run) => coverage.includes(run, path))),
      maybeCheckedElsewhere: this.#unseenChecks.hidesCalls,
    };
  }

  isOfThisRequest(run: CheckRun): boolean {
    return run.turn > this.#startTurn;
  }

  /** No code that it covers differs now from when it ran. */
  isCurrent(run: CheckRun): boolean {
    return this.coverage.isUnchanged(run, this.versions.current);
  }

  /** A script's pass shows something only if it failed before the code changed. */
  isEvidence(script: CheckRun): boolean {
    const failedBefore = (run: CheckRun): boolean =>
      run.status === "failed" &&
      isSameCommand(run, script) &&
      [...differences(run.ranOn, script.ranOn)].some((path) => !script.targets.includes(path));
    return script.status === "passed" && this.#runs.some(failedBefore);
  }

  /** The failure was seen without this request's changes too. */
  isOlderThanRequest(failure: CheckRun): boolean {
    const lacksChanges = (run: CheckRun): boolean =>
      run.isStashed || !this.isOfThisRequest(run) || this.coverage.isUnchanged(run, this.#start);
    return this.#runs.some((run) => (run === failure || failsAlike(failure, run)) && lacksChanges(run));
  }

  #add(step: Step): void {
    const { effects = [], scripts = [] } = step;
    for (const path of step.reads) this.versions.noteRead(path);
    if (step.status === "running") this.#unfinished.add(step.id);
    if (step.nested === "unknown")
      this.#unseenChecks.add({ id: step.id, turn: this.turn, hidesCalls: true, isLikely: true });
    if (step.kind === "delegate" || scripts.length > 0 || step.kind === "other") this.#snapshots.overtake();
    const items = [...effects, ...step.checks, ...scripts];
    for (const item of items.sort((one, other) => one.position - other.position)) {
      if ("status" in item) this.#addRun(step, item, scripts.includes(item));
      else this.#addEffect(step, item);
    }
    this.#noteShown(step);
  }

  #addRun(step: Step, check: Check, isScript: boolean): void {
    const { current, isStashed } = this.versions;
    const last = this.#runs.findLast((run) => isSameCommand(run, check));
    const run: CheckRun = {
      ...check,
      id: step.id,
      tool: step.tool,
      at: ++this.#clock,
      turn: this.turn,
      isScript,
      isStashed,
      isRepeat:
        check.status === "passed" && last?.status === "passed" && this.isOfThisRequest(last) && this.isCurrent(last),
      failureSignature: check.status === "failed" ? step.failure?.signature : undefined,
      showedNothing: check.showedNothing ?? (step.status === "running" || undefined),
      logs: step.writes,
      ranOn: current,
      ...this.#asKnownCheck(check),
    };
    this.#runs = [...this.#runs.slice(1 - KEPT_RUNS), run];
    this.#snapshots.add(run, step, this.versions.observed);
    if (run.isScript) this.coverage.noteScript(run, this.#start);
    else this.streaks.add(run);
  }

  /** A script that has once printed a test summary is a check, so its failure counts even if it prints none. */
  #asKnownCheck(check: Check): Pick<CheckRun, "isScript" | "targets"> | undefined {
    if (check.status !== "failed") return undefined;
    const known = this.#runs.findLast((run) => !run.isScript && isSameCommand(run, check));
    return known && { isScript: false, targets: known.targets };
  }

  #addEffect(step: Step, effect: CallEffect): void {
    const { kind } = effect;
    if (kind === "possible-check" || kind === "likely-check") {
      this.#unseenChecks.add({
        id: step.id,
        turn: this.turn,
        hidesCalls: step.kind === "delegate",
        isLikely: kind === "likely-check",
      });
    } else if (kind === "format") {
      this.#forget(failsOnLayout);
    } else if (kind === "hook-failure" || kind === "hooks-off") {
      this.commits.noteHooks(effect);
    } else if (kind === "commit" || kind === "push") {
      const holdsCode = this.isObserved || !this.#wroteOnlyProse;
      this.commits.add(this.#commit(kind, step.id), effect.skipsHooks ?? false, holdsCode);
    } else {
      const before = this.versions.current;
      const paths = effect.paths?.filter((path) => kind === "restore" || this.coverage.isCode(path));
      this.versions.guess({ ...effect, paths });
      this.#wroteOnlyProse = this.versions.current.size === 0 && paths?.length === 0;
      if (paths?.includes(UNNAMED_FILES)) this.#snapshots.overtake();
      const isEdit = (kind === "edit" || kind === "write") && before !== this.versions.current;
      if (isEdit) this.#unseenChecks.clear();
    }
  }

  #commit(verb: "commit" | "push", id: string): Commit {
    const over = this.relevantRuns().filter((run) => run.status === "failed" && !run.isScript);
    return { verb, id, over, code: this.versions.current };
  }

  /** A check's output may go to a log, or to a job, that the agent reads with a later call. */
  #noteShown({ id, kind, reads, resultSignature }: Step): void {
    if (resultSignature === undefined) return;
    for (const run of this.#runs) {
      const isRead =
        run.showedNothing && run.id !== id && (kind === "poll" || run.logs.some((log) => reads.includes(log)));
      if (isRead) Object.assign(run, { showedNothing: undefined });
    }
  }

  #forget(isGone: (run: CheckRun) => boolean): void {
    this.#runs = this.#runs.filter((run) => !isGone(run));
    this.streaks.forget(isGone);
  }
}
