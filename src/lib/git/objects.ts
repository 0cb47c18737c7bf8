import { hash } from "node:crypto";
import { fieldsOf, GitError, runGit, streamGit } from "./run.ts";

const SHA1_CHARS = 40;

/** A file as a commit holds it. */
export interface Blob {
  readonly id: string;
  readonly isLink: boolean;
}

/** By path, the files that differ between two commits. Null is absent. */
export type Diff = ReadonlyMap<string, { readonly from: Blob | null; readonly to: Blob | null }>;

/** Null for the mode of an absent file, a folder or a submodule. */
export function blobOf(mode = "", id = ""): Blob | null {
  return /^1[02]0/.test(mode) ? { id, isLink: mode === "120000" } : null;
}

/** The id that Git would give these bytes, in a repository that uses SHA-1. */
export function blobIdOf(bytes: Buffer): string {
  return hash("sha1", Buffer.concat([Buffer.from(`blob ${bytes.length}\0`), bytes]));
}

/** Null stands for a branch with no commit. */
export async function diffCommits(
  root: string,
  from: string | null,
  to: string | null,
  signal: AbortSignal,
): Promise<Diff> {
  const diff = new Map<string, { from: Blob | null; to: Blob | null }>();
  if (from === to) return diff;
  const empty = hash((from ?? to)?.length === SHA1_CHARS ? "sha1" : "sha256", "tree 0\0");
  const args = ["diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules", from ?? empty, to ?? empty, "--"];
  const fields = fieldsOf(await runGit(root, args, { signal }));
  for (let at = 0; at < fields.length; at += 2) {
    const [fromMode, toMode, fromId, toId] = (fields[at] ?? "").slice(1).split(" ");
    diff.set(fields[at + 1] ?? "", { from: blobOf(fromMode, fromId), to: blobOf(toMode, toId) });
  }
  return diff;
}

/** The paths that these commits change. For a merge, those that differ from all its parents. */
export async function pathsInCommits(
  root: string,
  commits: readonly string[],
  signal: AbortSignal,
): Promise<Set<string>> {
  if (commits.length === 0) return new Set();
  const args = [
    "diff-tree",
    "--stdin",
    "-r",
    "-z",
    "-c",
    "--root",
    "--name-only",
    "--no-commit-id",
    "--no-renames",
    "--ignore-submodules",
  ];
  return new Set(fieldsOf(await runGit(root, args, { signal, input: `${commits.join("\n")}\n` })));
}

export async function blobInHead(root: string, path: string, signal: AbortSignal): Promise<Blob | null> {
  const [mode, , id] = String(await runGit(root, ["ls-tree", "HEAD", "--", `:(literal)${path}`], { signal })).split(
    /\s/,
  );
  return blobOf(mode, id);
}

/** The bytes of each blob in turn: undefined for one that is over `maxBytes`, or that a partial clone lacks. */
export async function* readBlobs(
  root: string,
  ids: readonly string[],
  maxBytes: number,
  signal: AbortSignal,
): AsyncGenerator<Buffer | undefined> {
  for (let done = 0; done < ids.length; ) {
    const input = `${ids.slice(done).join("\n")}\n`;
    try {
      for await (const bytes of splitBatch(streamGit(root, ["cat-file", "--batch"], { signal, input }), maxBytes)) {
        done++;
        yield bytes;
      }
    } catch (error) {
      if (!(error instanceof GitError && error.message.includes("promisor"))) throw error;
      done++;
      yield undefined;
    }
  }
}

/** Ends at a blob that is too large, since starting Git again is quicker than reading past it. */
async function* splitBatch(output: AsyncIterable<Buffer>, maxBytes: number): AsyncGenerator<Buffer | undefined> {
  let chunks: Buffer[] = [];
  let lacking = 0;
  for await (const chunk of output) {
    chunks.push(chunk);
    lacking -= chunk.length;
    if (lacking > 0) continue;
    let rest = Buffer.concat(chunks);
    for (let start = rest.indexOf("\n") + 1; start > 0; start = rest.indexOf("\n") + 1) {
      // "<id> blob <size>", or "<id> missing".
      const size = Number(rest.toString("latin1", 0, start).split(" ")[2] ?? -1);
      if (size > maxBytes) return yield undefined;
      const end = start + size + 1;
      lacking = end - rest.length;
      if (lacking > 0) break;
      yield size < 0 ? undefined : rest.subarray(start, end - 1);
      rest = rest.subarray(end);
    }
    chunks = [rest];
  }
}
