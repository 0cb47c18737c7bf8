import { resolve } from "node:path";
import type { SimpleCommand } from "../../shell/command.ts";
import { gitWords } from "../../shell/git.ts";
import { rewritesFiles } from "../../shell/rewriters.ts";
import type { Outcome } from "../call.ts";
import type { Check } from "../checks/check.ts";
import { type CallEffect, UNNAMED_FILES } from "./effect.ts";

interface GitRun {
  readonly command: SimpleCommand;
  readonly position: number;
  /** The whole line. */
  readonly source: string;
  readonly outcome: Outcome;
  /** Those of the same line. */
  readonly checks: readonly Check[];
}

/** Variables with which Husky, Lefthook, pre-commit and Overcommit are told to stand down. */
const HOOK_SWITCH = /\b(?:HUSKY=0|HUSKY_SKIP_HOOKS=|LEFTHOOK=(?:0|false)|LEFTHOOK_EXCLUDE=|SKIP=|OVERCOMMIT_DISABLE=)/;
const COMMITTED = /^\[[^\]\n]{1,200} [0-9a-f]{7,40}\] |^ \d+ files? changed/m;
/** Git's own reasons for stopping, and the shell's. Whatever else stops a commit or a push is a hook. */
const STOPPED_BY_GIT =
  /^(?:fatal: |error: (?:pathspec|gpg|src refspec|unknown|switch)|remote: |Author identity unknown|Aborting commit|The following paths are ignored|\S*sh: )|nothing (?:added )?to commit|no changes added to commit|\[(?:remote )?rejected\]/m;
const NOT_PUSHED = /^(?:error: failed to push|fatal: )/m;
/** Git's report, which quotes the commit's message, comes after what its hooks print. */
const REPORT = /^\[[^\]\n]{1,200} [0-9a-f]{7,40}\] |^To /m;
/** Most hooks only format or lint, so a tick is not enough. */
const SHOWS_PASSED_TESTS = /\b\d+ pass|\bpass(?:ed)?:? \d|tests?\b.{0,80}\b(?:passed|ok)\b|^ok\s|\b0 failures/im;
/** These bring in other people's changes, or another branch's. */
const MOVES = /^(?:pull|merge|rebase|switch)$/;

export function gitEffects(run: GitRun): CallEffect[] {
  const { command, position } = run;
  const { verb, words } = gitWords(command.args);
  if (verb === "commit" || verb === "push") return publish(verb, run);
  if (verb === "config") return setsHooksPath(command) && words.length > 1 ? [{ kind: "hooks-off", position }] : [];
  if (!rewritesFiles(command) || MOVES.test(verb) || verb === "clean") return [];
  if (verb === "stash") return [{ kind: /^(?:pop|apply)$/.test(words[0] ?? "") ? "unstash" : "stash", position }];
  const paths = words.filter((word) => word !== "HEAD").map((word) => resolve(command.directory, word));
  if (verb === "reset") return [{ kind: "restore", position, paths: [command.directory] }];
  // A branch's name is no path that was edited, so switching to it restores nothing.
  if (verb === "restore" || verb === "checkout") return [{ kind: "restore", position, paths }];
  return [{ kind: "edit", position, paths: [UNNAMED_FILES] }];
}

function setsHooksPath({ args }: SimpleCommand): boolean {
  return args.some((arg) => /^core\.hookspath\b/i.test(arg));
}

function publish(verb: "commit" | "push", { command, position, source, outcome, checks }: GitRun): CallEffect[] {
  const { args } = command;
  const { status, text } = outcome;
  if (status === "running" || args.includes("--dry-run")) return [];
  const isQuiet = args.some((arg) => /^(?:--quiet|-[a-z]{0,4}q[a-z]{0,4})$/.test(arg));
  const succeeded = status === "ok" && !STOPPED_BY_GIT.test(text) && (command.mask === undefined || isQuiet);
  const isDone = verb === "commit" ? succeeded || COMMITTED.test(text) : status === "ok" && !NOT_PUSHED.test(text);
  if (isDone) {
    const skipsHooks =
      args.some((arg) => arg === "--no-verify" || (verb === "commit" && /^-[aqsv]{0,4}n[aqsvm]{0,4}$/.test(arg))) ||
      setsHooksPath(command) ||
      HOOK_SWITCH.test(source);
    const made: CallEffect = { kind: verb, position, ...(skipsHooks && { skipsHooks }) };
    const hookRanTests = checks.length === 0 && !skipsHooks && SHOWS_PASSED_TESTS.test(text.split(REPORT, 1)[0] ?? "");
    return hookRanTests ? [{ kind: "likely-check", position }, made] : [made];
  }
  const wasReached = verb === "push" ? NOT_PUSHED.test(text) : !checks.some((check) => check.status === "failed");
  const hasEnded = status === "ok" || outcome.exitCode !== undefined;
  return wasReached && hasEnded && !STOPPED_BY_GIT.test(text) ? [{ kind: "hook-failure", position }] : [];
}
