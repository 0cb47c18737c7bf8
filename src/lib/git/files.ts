import { existsSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { join } from "node:path";
import { findGitRoot } from "./root.ts";
import { GitError, runGit } from "./run.ts";

/** An entry of `git ls-files --stage` with a submodule's mode. */
const SUBMODULE = /(?:^|\0)160000 \w+ \d\t([^\0]+)/g;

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
  return runGit(folder, ["ls-files", "-z", ...flags], { signal });
}
