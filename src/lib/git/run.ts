import { runExecutableSync, startExecutable } from "../child-process.ts";
import { errorCode } from "../text/error.ts";

/** Half a million usual paths: far past code search's file limit, even when most of them are not source. */
const MAX_LISTING_BYTES = 32 * 1024 * 1024;
/** Enough for Git's reason, which comes last, after any number of warnings. */
const STDERR_CHARS = 2000;
/** A status with a stale index took half a second on 5,300 files. */
const SYNC_TIMEOUT_MS = 3000;
/** A repository's own config can name a command for Git to run on every listing. */
const RUN_NOTHING = ["-c", "core.fsmonitor=", "-c", "core.hooksPath=/dev/null", "--no-optional-locks", "--no-pager"];
/** A partial clone fetches what it lacks, with a command that its config names. Older Git knows only the second. */
const FETCH_NOTHING = { GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "none" };
/** Set inside a Git hook or alias, these would point Git at another repository or config, or change what a path means. */
const REDIRECTS = /^GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|CONFIG|\w+_PATHSPECS)$/;

/** The message is written for the user. */
export class GitError extends Error {
  readonly kind: "no-git" | "no-repository" | "too-many-files" | "failed";

  constructor(kind: GitError["kind"], message: string) {
    super(message);
    this.kind = kind;
  }
}

interface RunOptions {
  /** Kills Git, and the call rejects with its reason. */
  signal: AbortSignal;
  input?: string;
  /** Config keys that Git is to read as empty. */
  blanked?: readonly string[];
}

export async function runGit(folder: string, args: readonly string[], options: RunOptions): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of streamGit(folder, args, options)) {
    bytes += chunk.length;
    if (bytes > MAX_LISTING_BYTES) throw new GitError("too-many-files", `${folder} holds too many files to list`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** For a rare and short question from code that cannot wait. */
export function runGitSync(folder: string, args: readonly string[], blanked: readonly string[] = []): Buffer {
  const options = { env: environment(), timeout: SYNC_TIMEOUT_MS, maxBuffer: MAX_LISTING_BYTES };
  const { error, status, stdout, stderr } = runExecutableSync("git", argumentsFor(folder, args, blanked), options);
  if (status !== 0)
    throw explain(error ?? `it ended with status ${status}`, folder, String(stderr).slice(-STDERR_CHARS));
  return stdout;
}

/** The fields of an output that `-z` ends with NULs. */
export function fieldsOf(output: Buffer): string[] {
  return String(output).split("\0").slice(0, -1);
}

/** Git's output as it comes. Leaving the loop early kills Git. */
export async function* streamGit(folder: string, args: readonly string[], options: RunOptions): AsyncGenerator<Buffer> {
  const { signal, input, blanked = [] } = options;
  signal.throwIfAborted();
  const git = startExecutable("git", argumentsFor(folder, args, blanked), environment());
  const ended = new Promise<Error | undefined>((done) => {
    git.on("error", done);
    git.on("close", (code) => done(code === 0 ? undefined : new Error(`it ended with status ${code}`)));
  });
  const kill = (): void => {
    git.kill("SIGKILL");
    git.stdout.destroy();
    git.stderr.destroy();
  };
  let stderr = "";
  git.stderr.on("data", (chunk: Buffer) => {
    stderr = (stderr + chunk).slice(-STDERR_CHARS);
  });
  // If Git ends before it has read everything, its status says why.
  git.stdin.on("error", () => {}).end(input);
  signal.addEventListener("abort", kill);
  try {
    yield* git.stdout;
    const error = await ended;
    if (error) throw error;
  } catch (error) {
    kill();
    throw signal.aborted ? signal.reason : explain((await ended) ?? error, folder, stderr);
  } finally {
    signal.removeEventListener("abort", kill);
    kill();
  }
}

function argumentsFor(folder: string, args: readonly string[], blanked: readonly string[]): string[] {
  // `-c` would split a key at an `=` inside it.
  return [...RUN_NOTHING, ...blanked.map((key) => `--config-env=${key}=JEV_BLANK`), "-C", folder, ...args];
}

function environment(): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => !REDIRECTS.test(name));
  // Git's messages are matched in English.
  return { ...Object.fromEntries(inherited), ...FETCH_NOTHING, LC_ALL: "C", JEV_BLANK: "" };
}

function explain(error: unknown, folder: string, stderr: string): GitError {
  if (errorCode(error) === "ENOENT")
    return new GitError("no-git", "listing its files needs Git; install it, or add it to PATH");
  if (/not a git repository/i.test(stderr)) return new GitError("no-repository", `${folder} is not in a Git project`);
  return new GitError("failed", `Git could not list the files of ${folder}: ${stderr.trim() || error}`);
}
