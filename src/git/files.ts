import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { join } from "node:path";
import { errorCode } from "../text/error.ts";
import { findGitRoot } from "./root.ts";

/** Half a million usual paths: far past code search's file limit, even when most of them are not source. */
const MAX_LISTING_BYTES = 32 * 1024 * 1024;
/** A repository's own config can name a command for Git to run on every listing. */
const RUN_NOTHING = ["-c", "core.fsmonitor=", "-c", "core.hooksPath=/dev/null", "--no-optional-locks"];
/** Set inside a Git hook, these would point Git at another repository. */
const REDIRECTS = /^GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX)$/;
/** An entry of `git ls-files --stage` with a submodule's mode. */
const SUBMODULE = /(?:^|\0)160000 \w+ \d\t([^\0]+)/g;

/** The message is written for the user. */
export class GitError extends Error {
  readonly kind: "no-git" | "no-repository" | "too-many-files" | "failed";

  constructor(kind: GitError["kind"], message: string) {
    super(message);
    this.kind = kind;
  }
}

/** The paths under `folder` that Git tracks or does not ignore, submodules' too: relative to it, each ended by a NUL. */
export async function listGitFiles(folder: string, signal: AbortSignal): Promise<Buffer> {
  const [own, submodules] = await Promise.all([
    listFiles(folder, ["--cached", "--others", "--exclude-standard"], signal),
    submodulesUnder(folder, signal),
  ]);
  const listings = [own];
  // Git's own `--recurse-submodules` leaves out new files.
  for (const name of submodules) {
    const inner = await listGitFiles(join(folder, name), signal).catch((error: unknown) => {
      // One broken submodule should not cost the listing of all the rest.
      if (!(error instanceof GitError) || error.kind === "too-many-files") throw error;
      return "";
    });
    listings.push(Buffer.from(String(inner).replace(/[^\0]+/g, (path) => `${name}/${path}`)));
  }
  return Buffer.concat(listings);
}

/** The paths among `names`, relative to `folder`, that Git tracks. */
export async function listTracked(folder: string, names: readonly string[], signal: AbortSignal): Promise<string[]> {
  return String(await listFiles(folder, ["--cached", "--", ...names], signal))
    .split("\0")
    .filter(Boolean);
}

/** Those that are checked out, and not through a link. */
async function submodulesUnder(folder: string, signal: AbortSignal): Promise<string[]> {
  if (!existsSync(join((await findGitRoot(folder)) ?? folder, ".gitmodules"))) return [];
  const staged = String(await listFiles(folder, ["--stage"], signal));
  const real = await realpath(folder);
  const names: string[] = [];
  for (const name of new Set(Array.from(staged.matchAll(SUBMODULE), ([, path = ""]) => path))) {
    const marker = await realpath(join(real, name, ".git")).catch(() => undefined);
    if (marker === join(real, name, ".git") && name !== "./") names.push(name);
  }
  return names;
}

function listFiles(folder: string, flags: readonly string[], signal: AbortSignal): Promise<Buffer> {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !REDIRECTS.test(name)));
  const args = [...RUN_NOTHING, "-C", folder, "ls-files", "-z", ...flags];
  const options = { env, signal, encoding: "buffer", maxBuffer: MAX_LISTING_BYTES, windowsHide: true } as const;
  return new Promise((done, fail) => {
    execFile("git", args, options, (error, stdout, stderr) => {
      if (error) fail(signal.aborted ? signal.reason : explain(error, folder, String(stderr)));
      else done(stdout);
    });
  });
}

function explain(error: Error, folder: string, stderr: string): GitError {
  if (errorCode(error) === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER")
    return new GitError("too-many-files", `${folder} holds too many files to list`);
  if (errorCode(error) === "ENOENT")
    return new GitError("no-git", "listing its files needs Git; install it, or add it to PATH");
  if (/not a git repository/i.test(stderr)) return new GitError("no-repository", `${folder} is not in a Git project`);
  return new GitError("failed", `Git could not list the files of ${folder}: ${stderr.trim() || error.message}`);
}
