import type { Place } from "../../lib/paths/place.ts";
import { PathRules } from "../../lib/paths/rules.ts";
import type { Check } from "../checks/check.ts";
import type { WorkTreeLook } from "../observations.ts";
import { isProjectCode } from "../project-code.ts";
import { covers, type Workspace } from "../scope.ts";
import { UNNAMED_FILES } from "./effect.ts";
import type { CheckRun } from "./runs.ts";
import { differences, type FileVersions, type Snapshot } from "./versions.ts";

/** Settings of a hosting service or an editor, and samples of settings. Only a linter reads them on this machine. */
const READ_ELSEWHERE =
  /[/\\](?:\.(?:github|circleci|vscode|devcontainer)[/\\].*\.(?:ya?ml|json)|\.gitlab-ci\.yml|CODEOWNERS|\.env\.(?:example|sample|template))$/;

/** Which files count as code, and which of their changes bear on a check. */
export class Coverage {
  readonly #place: Place;
  readonly #versions: FileVersions;
  /** Scripts that the agent wrote for this request and ran. No other check depends on them. */
  readonly #scratchScripts = new Set<string>();
  /** Every turn asks this again of each changed file. */
  readonly #isCodeByPath = new Map<string, boolean>();
  #ignored: PathRules<{ readonly path: string }> | undefined;
  project: Workspace;

  constructor(place: Place, versions: FileVersions) {
    this.#place = place;
    this.#versions = versions;
    this.project = { root: place.cwd, packages: [] };
  }

  /** The files, folders and globs that the user wants left out. */
  ignore(patterns: readonly string[]): void {
    const rules = patterns.map((path) => ({ path }));
    this.#ignored = rules.length > 0 ? new PathRules(rules, this.#place) : undefined;
  }

  beginRequest(): void {
    this.#scratchScripts.clear();
    this.#isCodeByPath.clear();
  }

  observe({ packages }: WorkTreeLook): void {
    if (packages !== undefined) this.project = { ...this.project, packages };
  }

  noteScript({ targets }: Check, requestStart: Snapshot): void {
    for (const path of targets) if (this.#versions.isAbsentIn(requestStart, path)) this.#scratchScripts.add(path);
  }

  isIgnored(path: string): boolean {
    return this.#ignored?.matchReal(path) !== undefined;
  }

  isCode(path: string): boolean {
    // The work tree reports only code, also from above the working directory.
    const wasObserved = this.#versions.contentIn(this.#versions.observed, path) !== undefined;
    return path === UNNAMED_FILES || ((wasObserved || this.#isProjectCode(path)) && !this.isIgnored(path));
  }

  includes(check: Check, path: string): boolean {
    return path === UNNAMED_FILES || (!this.isIgnored(path) && covers(this.project, check, path));
  }

  /** No file that the run covers differs in `code` from when it ran. */
  isUnchanged(run: CheckRun, code: Snapshot): boolean {
    return this.changedSince(run, code).next().done === true;
  }

  /** The files that the run covers and that differ in `code` from when it ran. */
  *changedSince(run: CheckRun, code: Snapshot): Generator<string> {
    for (const path of differences(run.ranOn, code)) {
      const isScratch = this.#isCleared(path) || (this.#scratchScripts.has(path) && !run.targets.includes(path));
      const isUnread = run.kind !== "lint" && READ_ELSEWHERE.test(path);
      if (!isScratch && !isUnread && this.includes(run, path)) yield path;
    }
  }

  /** A failure that lay only in scratch files that are gone again, or in ignored ones. */
  isMoot({ status, isScript, failingFiles = [], targets }: CheckRun): boolean {
    const isGone = (path: string): boolean => this.#isCleared(path) || this.isIgnored(path);
    return (
      status !== "passed" &&
      !isScript &&
      [failingFiles, targets].some((paths) => paths.length > 0 && paths.every(isGone))
    );
  }

  #isProjectCode(path: string): boolean {
    const isCode = this.#isCodeByPath.get(path) ?? isProjectCode(this.#place.cwd, path);
    this.#isCodeByPath.set(path, isCode);
    return isCode;
  }

  /** Whether the file was created and then deleted again. */
  #isCleared(path: string): boolean {
    return this.#versions.isNew(path) && this.#versions.isAbsentIn(this.#versions.current, path);
  }
}
