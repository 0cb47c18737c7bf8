import { existsSync } from "node:fs";
import type { Place } from "../../lib/paths/place.ts";
import { resolvePath } from "../../lib/paths/resolve.ts";
import { filesOpenedBy, quotedPaths } from "../../shell/code.ts";
import { codeWritesFiles } from "../../shell/rewriters.ts";
import { isFolder } from "./below.ts";
import { quotedName } from "./wording.ts";

export type AccessKind = "read" | "write";

/** Which accesses a caller needs. Finding what is read may list folders, which is spared where no rule is about reading. */
export type AccessScope = "all" | "writes";

/** One way in which a call may reach files. */
export interface FileAccess {
  readonly use: AccessKind;
  /** Absolute. Absent when it could be anywhere. */
  readonly path?: string;
  /** It reaches what is below `path` too. */
  readonly deep?: boolean;
  /** Describes the uncommitted work that would be lost. A rule then asks, since the user may want it gone. */
  readonly loss?: string;
  /** Globs, one of which the name of a file below must match, as with `find -name`. */
  readonly names?: readonly string[];
  /** Globs for the names below that it passes over, as with `--exclude`. */
  readonly skips?: readonly string[];
  /** What is uncertain, if the call may not really reach `path`. A rule then asks instead of denying. */
  readonly doubt?: string;
  /** What it reads is printed as it is, so the result can be checked for protected text. */
  readonly printed?: boolean;
  /** It uses the file, and is not known to print it. */
  readonly unshown?: boolean;
  /** It reads the versions that Git holds, in all of its history or in these revisions. */
  readonly git?: "history" | readonly string[];
  /** It prints only the files that differ here. */
  readonly compares?: GitComparison;
  /** The kinds of file below that it does not print. */
  readonly passesOver?: readonly ("binary" | "ignored")[];
  /** How it goes through `path`. Unlike `skips` and `passesOver`, this errs only towards taking a file. */
  readonly walk?: Walk;
  /** The accesses of a glob's matches, where this one is their sum. */
  readonly standsFor?: readonly FileAccess[];
  /** Only names or counts reach the result. */
  readonly isOnlyCounted?: boolean;
  /** A Git command that may print files which Git does not hold yet. */
  readonly alsoUntracked?: boolean;
}

export interface Walk {
  /** Globs, one of which a file's name must match. */
  readonly names?: readonly string[];
  /** A file that `names` match is taken even if Git ignores it. */
  readonly namesComeFirst?: boolean;
  skips?(path: string, isFolder: boolean): boolean;
  readonly obeysGit?: boolean;
  readonly skipsHidden?: boolean;
  readonly followsLinks?: boolean;
}

/** What a Git command makes a patch of: what some commits changed, or how revisions and the work tree differ. */
export interface GitComparison {
  readonly of: "commits" | "work tree";
  readonly revisions: readonly string[];
  /** How many commits it walks back. */
  readonly count?: number;
  /** Untracked files may have been staged by then. */
  readonly afterAdd?: boolean;
}

/** A harness's script tool may have `read()` and `write()` of its own, which are not tool calls. */
const CELL_WRITE = /(?<![.\w])(write|append)\(/;
const OPENS_FILES =
  /(?<![.\w])(read|Path)\(|\bopen\w{0,4}\(|\bread_?(File|Text|text|bytes|csv|json|dir)|\b(Bun\.file|File\.read|file_get_contents)\(/;
const FINDS_NAMES =
  /\b(walk|[ri]?glob(Sync)?|listdir|scandir|iterdir|(read|open)dir(Sync)?|getenv)\(|\b(Glob|Dir[.[]|environ|process\.env|argv|stdin)/;
const NAMES_A_SEARCH = /["'`](grep|rg|git\W{1,4}(diff|grep|log|show))\b/;
const RUNS_COMMANDS = /\b(child_process|subprocess|os\.(system|popen)|Bun\.(spawn|\$))/;

export function opensFiles(code: string): boolean {
  return OPENS_FILES.test(code) || RUNS_COMMANDS.test(code);
}

/** Code that opens files, and takes their names from a listing or from outside itself, or that starts a search. */
export function readsUnnamedFiles(code: string): boolean {
  if (RUNS_COMMANDS.test(code) && NAMES_A_SEARCH.test(code)) return true;
  return OPENS_FILES.test(code) && FINDS_NAMES.test(code) && !filesOpenedBy(code).isComplete;
}

/**
 * The accesses to the paths that code names. A script that `hasTools` has its calls checked one by one, so it counts
 * only if it opens files itself.
 */
export function codeAccesses(code: string, place: Place, { hasTools = false } = {}): FileAccess[] {
  const writes = codeWritesFiles(code) || CELL_WRITE.test(code);
  const runs = RUNS_COMMANDS.test(code);
  const opens = writes || opensFiles(code);
  if (hasTools && !opens) return [];
  const { paths: opened, isComplete } = filesOpenedBy(code);
  const accesses = quotedPaths(code, { inCommands: runs }).flatMap((text): FileAccess[] => {
    const path = resolvePath(text, place);
    // When we see each file that it opens, its other strings are just text, as in an edit's `s.replace(".env", …)`.
    if (isComplete && !runs && !opened.has(text)) return [];
    // Any library can open a file, while a folder's name is often just a word.
    const isNew = writes && (opened.has(text) || /^[^\s()]*\/[^\s()]*$/.test(text));
    if (!(existsSync(path) ? opens || !isFolder(path) : isNew)) return [];
    const uses: AccessKind[] = !writes ? ["read"] : existsSync(path) ? ["write", "read"] : ["write"];
    return uses.map((use) => ({ use, path, doubt: `code that names ${quotedName(text)}` }));
  });
  return writes && accesses.length === 0
    ? [{ use: "write", path: place.cwd, doubt: "code that writes files" }]
    : accesses;
}
