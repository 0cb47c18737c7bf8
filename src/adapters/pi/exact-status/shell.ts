// Has Bash report its statuses without a change to the command, so that no permission rule or extension sees one.
// Hosts start `bash -c COMMAND` with this process's environment, and Bash first runs the script that BASH_ENV names.
import { randomUUID } from "node:crypto";
import { existsSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readSmallFile } from "../../../lib/files/read.ts";

const SCRIPT = "jev-exact-status.sh";
/** Bash expands these in BASH_ENV, and `.` would not. */
const EXPANDED = /[$`\\]|^~/;
/** No event tells of a script's call that another extension refused, so the oldest watches make way. */
const MAX_WATCHES = 32;
/** Enough of a command's first word to see that the reports keep step with the line. */
const WORD_CHARS = 16;

/** What Bash says just before each simple command, and as it exits. */
export interface Report {
  /** `$?` */
  readonly status: number;
  readonly pipeStatus: readonly number[];
  /** How the command that is about to run begins. Undefined at the exit. */
  readonly next: string | undefined;
}

interface Watch {
  readonly source: string;
  readonly reportsAtExit: boolean;
  readonly file: string;
}

/** The environment as the user had it. */
interface Original {
  readonly BASH_ENV: string | undefined;
  /** Present only where `isOutermost` has us raise it. */
  readonly SHLVL?: string | undefined;
}

/** BASH_ENV is ours only while a watched call is open, and a shell puts the user's value back before it does anything. */
export class ShellWatcher {
  readonly #watches = new Map<string, Watch>();
  #folder: string | undefined;
  #original: Original = { BASH_ENV: undefined };

  /** Does nothing while BASH_ENV is another session's, or has a value that cannot be passed on. */
  watch(id: string, source: string, reportsAtExit: boolean): void {
    if (this.#folder === undefined || !existsSync(this.#folder)) {
      this.close();
      this.#folder = mkdtempSync(join(tmpdir(), "jev-status-"));
    }
    const script = join(this.#folder, SCRIPT);
    const current = process.env.BASH_ENV;
    if (current !== script) {
      if (current?.endsWith(SCRIPT) || EXPANDED.test(current ?? "") || EXPANDED.test(script)) return;
      this.#original = { BASH_ENV: current, ...(isOutermost() && { SHLVL: process.env.SHLVL }) };
    }
    this.#watches.set(id, { source, reportsAtExit, file: join(this.#folder, randomUUID()) });
    for (const old of [...this.#watches.keys()].slice(0, -MAX_WATCHES)) this.forget(old);
    this.#write(script);
    process.env.BASH_ENV = script;
    if ("SHLVL" in this.#original) process.env.SHLVL = "1";
  }

  /** Empty if the shell said nothing, or if two ran the same line at once, since nothing tells whose call this is. */
  async reports(id: string): Promise<Report[]> {
    const file = this.#watches.get(id)?.file;
    const text = file && (await readSmallFile(file).catch(() => undefined));
    const rows = (text ?? "").split("\0").flatMap((row) => (row === "" ? [] : [row.split("\t")]));
    if (new Set(rows.map(([processId]) => processId)).size > 1) return [];
    return rows.map(([, status, pipeStatus = "", next]) => ({
      status: Number(status),
      pipeStatus: pipeStatus.match(/\d+/g)?.map(Number) ?? [],
      // The last character may have been cut in two.
      next: next?.match(/^[!-~]*/)?.[0],
    }));
  }

  forget(id: string): void {
    const watch = this.#watches.get(id);
    if (watch === undefined || this.#folder === undefined) return;
    this.#watches.delete(id);
    if (this.#watches.size === 0) this.#restore();
    rmSync(watch.file, { force: true });
    // The script stays: a server that the host started meanwhile finds the user's BASH_ENV through it.
    if (existsSync(this.#folder)) this.#write(join(this.#folder, SCRIPT));
  }

  close(): void {
    this.#restore();
    this.#watches.clear();
    if (this.#folder !== undefined) rmSync(this.#folder, { recursive: true, force: true });
    this.#folder = undefined;
  }

  #restore(): void {
    if (this.#folder === undefined || process.env.BASH_ENV !== join(this.#folder, SCRIPT)) return;
    for (const [name, value] of Object.entries(this.#original)) {
      if (value === undefined) delete process.env[name];
      else process.env[name] = value;
    }
  }

  /** At once, since parallel calls each rewrite it, and by a rename, since a shell may be reading it. */
  #write(script: string): void {
    writeFileSync(`${script}.new`, scriptFor([...this.#watches.values()], this.#original));
    renameSync(`${script}.new`, script);
  }
}

/**
 * An outermost Bash whose input is a socket, as senpi's is without a terminal, takes itself for a remote shell, and runs
 * the rc files in place of BASH_ENV. So it is started one level down, and the script does what it would have done.
 * Under SSH, what that is depends on how Bash was built.
 */
function isOutermost(): boolean {
  const { SHLVL, SSH_CLIENT, SSH2_CLIENT } = process.env;
  return !Number(SHLVL) && SSH_CLIENT === undefined && SSH2_CLIENT === undefined;
}

function scriptFor(watches: readonly Watch[], original: Original): string {
  // One line may be the end of another, and the first pattern that matches wins.
  const longestFirst = watches.toSorted((one, other) => other.source.length - one.source.length);
  const cases = longestFirst.map(({ source, reportsAtExit }) => {
    const files = watches.filter((watch) => watch.source === source).map(({ file }) => file);
    const atExit = reportsAtExit ? `trap ${quoted(reporter(files, false))} EXIT; ` : "";
    // A host puts the user's shell prefix on a line before the command.
    return `${quoted(source)} | *${quoted(`\n${source}`)}) ${atExit}trap ${quoted(reporter(files, true))} DEBUG ;;`;
  });
  return [
    original.BASH_ENV === undefined ? "unset BASH_ENV" : `BASH_ENV=${quoted(original.BASH_ENV)}`,
    `case \${BASH_EXECUTION_STRING-} in`,
    ...cases,
    "esac",
    // Last, so that the user's traps replace ours.
    usersStartUp(original),
  ].join("\n");
}

function usersStartUp(original: Original): string {
  const run = (file: string): string => `if [[ -e ${file} ]]; then . ${file}; fi`;
  const { BASH_ENV: path } = original;
  // Unlike BASH_ENV, `.` would look for a bare name in PATH.
  const usual = path ? run(quoted(path.includes("/") ? path : `./${path}`)) : ":";
  if (!("SHLVL" in original)) return usual;
  const isRemote = `[[ $SHLVL == 1 && \${BASH_EXECUTION_STRING-} && -S /dev/stdin ]]`;
  const rcFiles = `${run("/etc/bash.bashrc")}; ${run("~/.bashrc")}`;
  return `SHLVL=$((SHLVL - 1))\nif ${isRemote}; then ${rcFiles}; else ${usual}; fi`;
}

/** Silent under `set -x`, safe under `set -eu`, and it leaves `$_` as it was. Bash itself restores `$?` and PIPESTATUS. */
function reporter(files: readonly string[], namesNext: boolean): string {
  const next = namesNext ? "\\t%s" : "%.0s";
  const fields = `"$$" "$?" "\${PIPESTATUS[*]-}" "\${BASH_COMMAND:0:${WORD_CHARS}}" "$_"`;
  const prints = files.map((file) => `builtin printf '%s\\t%s\\t%s${next}\\0%.0s' ${fields} >>${quoted(file)}`);
  return `{ ${prints.join(" && ")} || : "$_"; } 2>/dev/null`;
}

function quoted(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}
