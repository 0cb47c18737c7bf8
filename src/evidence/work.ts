import type { Check } from "./checks/check.ts";
import { isProjectCode } from "./project-code.ts";
import { covers, includesScope } from "./scope.ts";
import { type Step, UNNAMED_FILES } from "./step.ts";

export interface CheckRun extends Check {
  /** The id of the tool call that ran it. */
  readonly id: string;
  readonly tool: string;
  /** When it started, on the same clock as edits. */
  readonly at: number;
  readonly neverStarted: boolean;
}

/** Where the edits stand. All of it is computed; none of it is a judge's opinion. */
export interface Proof {
  /** Passed after edits that it covers, with none since. */
  readonly fresh: readonly CheckRun[];
  readonly stale: readonly CheckRun[];
  readonly failed: readonly CheckRun[];
  readonly masked: readonly CheckRun[];
  /** Edited files that no fresh check covers. */
  readonly unchecked: readonly string[];
  /** A subagent, or a script whose calls are unknown, ran after the last edit and may have checked it. */
  readonly maybeCheckedElsewhere: boolean;
}

/** The code edits and checks of one request, in the order that they took effect. */
export class Work {
  readonly #root: string;
  readonly #edits = new Map<string, number>();
  /** Files known to be older than the request. */
  readonly #existed = new Set<string>();
  /** The latest run of each distinct command. */
  readonly #checks = new Map<string, CheckRun>();
  #clock = 0;
  #lastEditAt = 0;
  #lastUnseenWorkAt = 0;

  constructor(root: string) {
    this.#root = root;
  }

  /** Zero until code is edited; changes with every later edit. */
  get lastEditAt(): number {
    return this.#lastEditAt;
  }

  addTurn(steps: readonly Step[]): void {
    // One message's calls start together. A file tool is done before a test runner is up; a shell edit may not be.
    const racing = steps.filter(
      (step) =>
        step.kind === "shell" &&
        step.changesFiles &&
        step.parentId === undefined &&
        steps.some((other) => other !== step && other.checks.length > 0),
    );
    for (const step of steps) {
      this.#addChecks(step, (check) => check.editedAfter);
      this.#addEdits(step);
      this.#addChecks(step, (check) => !check.editedAfter);
      if (step.kind === "delegate" || step.nested === "unknown") this.#lastUnseenWorkAt = ++this.#clock;
    }
    for (const step of racing) this.#addEdits({ ...step, writes: step.writes.filter((path) => this.#edits.has(path)) });
  }

  /** Gives a background check its verdict. It keeps its start time, so edits made while it ran leave it stale. */
  settle(id: string, check: Check): void {
    const started = this.#checks.get(identity(check));
    if (started?.id === id) this.#checks.set(identity(check), { ...started, doubt: undefined, ...check });
  }

  proof(): Proof {
    const runs = [...this.#checks.values()];
    const passed = runs.filter((run) => run.status === "passed");
    const fresh: CheckRun[] = [];
    const stale: CheckRun[] = [];
    const unchecked = new Set(this.#edits.keys());
    for (const run of passed) {
      const covered = [...this.#edits].filter(([path]) => this.#covers(run, path));
      if (covered.length === 0) continue;
      const isFresh = covered.every(([, at]) => at < run.at);
      (isFresh ? fresh : stale).push(run);
      if (isFresh) for (const [path] of covered) unchecked.delete(path);
    }
    const standing = runs.filter((run) => !passed.some((later) => this.#supersedes(later, run)));
    return {
      fresh,
      stale,
      failed: standing.filter((run) => run.status === "failed"),
      masked: standing.filter((run) => run.status === "unknown"),
      unchecked: [...unchecked],
      maybeCheckedElsewhere: this.#lastUnseenWorkAt > this.#lastEditAt,
    };
  }

  #covers(run: CheckRun, path: string): boolean {
    return path === UNNAMED_FILES || covers({ root: this.#root, packages: [] }, run, path);
  }

  /** With nothing changed in between, a pass under another command does not undo a failure of the same scope. */
  #supersedes(pass: CheckRun, earlier: CheckRun): boolean {
    if (pass.at <= earlier.at || pass.kind !== earlier.kind) return false;
    if (earlier.neverStarted || earlier.doubt === "no-tests") return true;
    if (!includesScope(pass, earlier)) return false;
    const editedBetween = [...this.#edits.values()].some((at) => at > earlier.at && at < pass.at);
    return earlier.status === "unknown" || editedBetween || !includesScope(earlier, pass);
  }

  #addEdits(step: Step): void {
    for (const path of step.reads) if (!this.#edits.has(path)) this.#existed.add(path);
    const at = ++this.#clock;
    for (const path of step.writes) {
      if (path !== UNNAMED_FILES && !isProjectCode(this.#root, path)) continue;
      const removed = step.removes?.includes(path) ?? false;
      if (step.tool === "edit" || (removed && !this.#edits.has(path))) this.#existed.add(path);
      if (removed && !this.#existed.has(path)) {
        // Clearing away one's own scratch script changes nothing that a check has vouched for.
        this.#edits.delete(path);
        this.#lastEditAt = [...this.#edits.values()].reduce((a, b) => Math.max(a, b), 0);
      } else {
        this.#edits.set(path, at);
        this.#lastEditAt = at;
      }
    }
  }

  #addChecks(step: Step, isDue: (check: Check) => boolean): void {
    const neverStarted = step.failure?.kind === "missing-command" || step.failure?.kind === "missing-path";
    for (const check of step.checks.filter(isDue)) {
      const before = this.#checks.get(identity(check));
      // Passing again with nothing edited adds nothing, and the first run may already be cited by its id.
      if (
        check.status === "passed" &&
        before?.status === "passed" &&
        before.at > this.#lastEditAt &&
        !check.editedAfter
      )
        continue;
      this.#checks.set(identity(check), { ...check, id: step.id, tool: step.tool, at: ++this.#clock, neverStarted });
    }
  }
}

function identity(check: Check): string {
  return `${check.kind}\n${check.directory}\n${check.command}`;
}
