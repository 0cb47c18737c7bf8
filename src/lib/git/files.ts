import { existsSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { join } from "node:path";
import { findGitRoot } from "./root.ts";
import { GitError, runGit } from "./run.ts";

/** An entry of `git ls-files --stage` with a submodule's mode. */
const SUBMODULE = /(?:^|\0)160000 \w+ \d\t([^\0]+)/g;

/** The paths under `folder` that Git tracks or does not ignore, submodules' too: relative to it, each ended by a NUL. */
export async function listGitFiles(folder: string, signal: AbortSignal): Promise<Buffer> {
  const own = listFiles(folder, ["--cached", "--others", "--exclude-standard"], signal);
  return Buffer.concat(await Promise.all([own, listSubmoduleFiles(folder, signal)]));
}

/** The part of that listing which lies in submodules. */
export async function listSubmoduleFiles(folder: string, signal: AbortSignal): Promise<Buffer> {
  const listings: Buffer[] = [];
  // Git's own `--recurse-submodules` leaves out new files.
  for (const name of await submodulesUnder(folder, signal)) {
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

export function listFiles(folder: string, flags: readonly string[], signal: AbortSignal): Promise<Buffer> {
  return runGit(folder, ["ls-files", "-z", ...flags], { signal });
}

/** The fields of a listing one by one, for work that is done in slices. */
export function* eachField(listing: Buffer): Iterable<string> {
  for (let start = 0, end = listing.indexOf(0); end >= 0; start = end + 1, end = listing.indexOf(0, start))
    yield listing.toString("utf8", start, end);
}
