import { execFile } from "node:child_process";
import { lstat } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { errorCode } from "../files/read.ts";
import { SearchError, tooManyFiles } from "./errors.ts";

/** Half a million usual paths: far past the file limit, even when most of them are not source. */
const MAX_LISTING_BYTES = 32 * 1024 * 1024;
/** A repository's own config can name a command for Git to run on every listing. */
const RUN_NOTHING = ["-c", "core.fsmonitor=", "-c", "core.hooksPath=/dev/null", "--no-optional-locks"];
/** Set inside a Git hook, these would point Git at another repository. */
const REDIRECTS = /^GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX)$/;

/** The top of the work tree that holds `folder`, or undefined outside Git. Runs nothing. */
export async function findGitRoot(folder: string): Promise<string | undefined> {
  const here = resolve(folder);
  if (await lstat(join(here, ".git")).catch(() => undefined)) return here;
  return dirname(here) === here ? undefined : findGitRoot(dirname(here));
}

/** The paths under `folder` that Git tracks or does not ignore, relative to it, each ended by a NUL. */
export function listGitFiles(folder: string, signal: AbortSignal): Promise<Buffer> {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !REDIRECTS.test(name)));
  const args = [...RUN_NOTHING, "-C", folder, "ls-files", "-z", "--cached", "--others", "--exclude-standard"];
  const options = { env, signal, encoding: "buffer", maxBuffer: MAX_LISTING_BYTES, windowsHide: true } as const;
  return new Promise((done, fail) => {
    execFile("git", args, options, (error, stdout, stderr) => {
      if (error) fail(signal.aborted ? signal.reason : explain(error, folder, String(stderr)));
      else done(stdout);
    });
  });
}

function explain(error: Error, folder: string, stderr: string): SearchError {
  if (errorCode(error) === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER") return tooManyFiles(folder);
  if (errorCode(error) === "ENOENT") return new SearchError("Code search needs Git. Install it, or add it to PATH.");
  if (/not a git repository/i.test(stderr))
    return new SearchError(`${folder} is not in a Git project. Search inside one, or run \`git init\` there.`);
  return new SearchError(`Git could not list the files of ${folder}: ${stderr.trim() || error.message}`);
}
