import { join } from "node:path";
import { pathsInCommits } from "../../../lib/git/objects.ts";
import { Repository } from "../../../lib/git/repository.ts";
import { fieldsOf, runGit } from "../../../lib/git/run.ts";
import { readStatus } from "../../../lib/git/status.ts";
import type { SimpleCommand } from "../../../shell/command.ts";
import { gitWords } from "../../../shell/git.ts";
import { keepsText } from "../../../shell/output.ts";
import type { GitComparison } from "../file-access.ts";

/** A status with a stale index took half a second on 5,300 files. */
const DEADLINE_MS = 3000;

/** The files that a Git command's patch may hold, and perhaps a few more. Undefined if Git cannot tell. */
export async function comparedFiles(root: string, comparison: GitComparison): Promise<Set<string> | undefined> {
  const read = comparison.of === "commits" ? inCommits : againstWorkTree;
  const names = await read(root, comparison, AbortSignal.timeout(DEADLINE_MS)).catch(() => undefined);
  return names && new Set(Array.from(names, (name) => join(root, name)));
}

/** Whether a line prints no file's text but Git's patches, and changes nothing. */
export function onlyPatches(commands: readonly SimpleCommand[]): boolean {
  return commands.every((command) => {
    const { program, args, readsPipe } = command;
    if (program === "git") return /^(diff|show|log|status)$/.test(gitWords(args).verb);
    return program === "cd" || (readsPipe && keepsText(command));
  });
}

async function inCommits(root: string, { revisions, count }: GitComparison, signal: AbortSignal): Promise<Set<string>> {
  const limit = count === undefined ? "--no-walk" : `--max-count=${count}`;
  const listed = await runGit(root, ["rev-list", limit, ...revisions.map(asCommits), "--"], { signal });
  return pathsInCommits(root, idsIn(listed), signal);
}

/** Two versions of a file differ only if one of them differs from what is staged. */
async function againstWorkTree(root: string, comparison: GitComparison, signal: AbortSignal): Promise<string[]> {
  const git = (...args: string[]): Promise<Buffer> => runGit(root, [...args, "--"], { signal });
  const repository = await Repository.at(root, signal);
  const status = await readStatus(root, [], await repository.filterKeys(signal), signal);
  const unseen = new Set(comparison.afterAdd ? [] : status.untracked);
  const names = Array.from(status.dirty).flatMap(([name, inHead]) => (inHead || !unseen.has(name) ? name : []));
  const commits = idsIn(await git("rev-parse", ...comparison.revisions.map(asCommits)));
  const changes = commits.map((commit) => git("diff-index", "--cached", "-z", "--name-only", "--no-renames", commit));
  return names.concat((await Promise.all(changes)).flatMap(fieldsOf));
}

/** Git then refuses a word that names a file's version, or a tree. */
function asCommits(revision: string): string {
  return revision.replace(/(?<=[^.])(?=\.\.|$)/g, "^{commit}");
}

function idsIn(output: Buffer): string[] {
  return String(output).match(/\w+/g) ?? [];
}
