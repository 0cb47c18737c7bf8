// Has Bash report its statuses without a change to the command, so that no permission rule or extension sees one.
// Hosts start `bash -c COMMAND` with this process's environment, and Bash first runs the script that BASH_ENV names.
import { randomUUID } from "node:crypto";
import { existsSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readSmallFile } from "../../files/read.ts";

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

/** BASH_ENV is ours only while a watched call is open, and a shell puts the user's value back before it does anything. */
export class ShellWatcher {
  readonly #watches = new Map<string, Watch>();
  #folder: string | undefined;
  #usersValue: string | undefined;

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
      this.#usersValue = current;
    }
    this.#watches.set(id, { source, reportsAtExit, file: join(this.#folder, randomUUID()) });
    for (const old of [...this.#watches.keys()].slice(0, -MAX_WATCHES)) this.forget(old);
    this.#write(script);
    process.env.BASH_ENV = script;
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
    if (this.#usersValue === undefined) delete process.env.BASH_ENV;
    else process.env.BASH_ENV = this.#usersValue;
  }

  /** At once, since parallel calls each rewrite it, and by a rename, since a shell may be reading it. */
  #write(script: string): void {
    writeFileSync(`${script}.new`, scriptFor([...this.#watches.values()], this.#usersValue));
    renameSync(`${script}.new`, script);
  }
}

function scriptFor(watches: readonly Watch[], usersValue: string | undefined): string {
  // One line may be the end of another, and the first pattern that matches wins.
  const longestFirst = watches.toSorted((one, other) => other.source.length - one.source.length);
  const cases = longestFirst.map(({ source, reportsAtExit }) => {
    const files = watches.filter((watch) => watch.source === source).map(({ file }) => file);
    const atExit = reportsAtExit ? `trap ${quoted(reporter(files, false))} EXIT; ` : "";
    // A host puts the user's shell prefix on a line before the command.
    return `${quoted(source)} | *${quoted(`\n${source}`)}) ${atExit}trap ${quoted(reporter(files, true))} DEBUG ;;`;
  });
  return [
    usersValue === undefined ? "unset BASH_ENV" : `BASH_ENV=${quoted(usersValue)}`,
    `case \${BASH_EXECUTION_STRING-} in`,
    ...cases,
    "esac",
    // Last, so that its traps replace ours. Unlike BASH_ENV, `.` would look for a bare name in PATH.
    usersValue
      ? `if [[ -e $BASH_ENV ]]; then . ${quoted(usersValue.includes("/") ? usersValue : `./${usersValue}`)}; fi`
      : "",
  ].join("\n");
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
