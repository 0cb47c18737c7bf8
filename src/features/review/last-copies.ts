import { basename } from "node:path";
import { type FileState, lookAt } from "../../lib/files/state.ts";
import { readCopy } from "./copies.ts";

/** Any two files may share an import. This many shared lines, or half of the missing ones, show a move. */
const TELLING_LINES = 3;
/** What a formatter changes, or a model as it copies. */
const LAYOUT = /[\s"'`;,(){}]+/g;

export const UNSEEN = "it may hold what a command moved or deleted unseen";

/** What is missing from files that are not restored. Another file that holds it is its last copy. */
export class LastCopies {
  /** Set when something is missing and nothing says what: any file may then hold it. */
  doubt: string | undefined;
  readonly #copies: string;
  readonly #missing: { path: string; lines: Set<string> }[] = [];

  constructor(copies: string, doubt: string | undefined) {
    this.#copies = copies;
    this.doubt = doubt;
  }

  /** Records that `path` will not be restored to `state`. False if that was a file, and has no copy. */
  async add(path: string, state: FileState): Promise<boolean> {
    const bytes = await readCopy(this.#copies, state);
    if (bytes === undefined) return state.kind !== "file";
    const lines = linesOnlyIn(bytes, (await lookAt(path)).bytes);
    if (lines.size > 0) this.#missing.push({ path, lines });
    return true;
  }

  /** Why `path` must not go from `current` to `wanted`, if it must not. */
  async objectionTo(path: string, current: FileState, wanted: FileState): Promise<string | undefined> {
    const keepsBytes = current.kind === "file" && wanted.kind === "file" && current.hash === wanted.hash;
    if (current.kind === "absent" || keepsBytes) return undefined;
    if (this.doubt !== undefined || this.#missing.length === 0) return this.doubt;
    const going = linesOnlyIn((await lookAt(path)).bytes, await readCopy(this.#copies, wanted));
    const source = this.#missing.find(({ path: other, lines }) => {
      const [few, many] = lines.size < going.size ? [lines, going] : [going, lines];
      const shared = [...few].filter((line) => many.has(line)).length;
      return other !== path && shared > 0 && shared >= Math.min(TELLING_LINES, few.size / 2);
    });
    return source && mayHold(source.path);
  }
}

export function mayHold(path: string): string {
  return `it may hold what was in ${basename(path)}`;
}

function linesOnlyIn(bytes: Buffer | undefined, other: Buffer | undefined): Set<string> {
  const linesOf = (content: Buffer | undefined): string[] =>
    String(content ?? "")
      .split("\n")
      .map((line) => line.replace(LAYOUT, ""));
  const lines = new Set(linesOf(bytes));
  for (const line of ["", ...linesOf(other)]) lines.delete(line);
  return lines;
}
