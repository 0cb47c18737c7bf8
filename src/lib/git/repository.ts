import { readFile, realpath } from "node:fs/promises";
import { join, resolve } from "node:path";
import { undefinedIfAbsent } from "../files/read.ts";
import { isUnchanged, type Stamp, stampOfFiles } from "../files/stamp.ts";
import { fieldsOf, GitError, runGit } from "./run.ts";

export const FILTER_KEY = /^filter\..*\.(?:clean|smudge|process|required)$/s;
const INCLUDE_KEY = /^include(?:if\..*)?\.path$/s;

/** Where a work tree's repository keeps its files, and what can be learned from them without starting Git. */
export class Repository {
  readonly root: string;
  readonly #ownFolder: string;
  readonly #sharedFolder: string;
  #filters: { keys: string[]; stamp: Stamp } | undefined;

  private constructor(root: string, ownFolder: string, sharedFolder: string) {
    this.root = root;
    this.#ownFolder = ownFolder;
    this.#sharedFolder = sharedFolder;
  }

  static async at(root: string, signal: AbortSignal): Promise<Repository> {
    const output = await runGit(root, ["rev-parse", "--show-toplevel", "--git-dir", "--git-common-dir"], { signal });
    const [top = "", own = "", shared = ""] = String(output).split("\n");
    // With a broken `.git`, or `core.worktree`, Git would answer about another folder.
    if ((await realpath(top)) !== root) throw new GitError("no-repository", `${root} is not the top of a Git project`);
    return new Repository(root, resolve(root, own), resolve(root, shared));
  }

  /** The config keys of filters, such as LFS. `git status` runs them on a touched file, and no flag turns them off. */
  async filterKeys(signal: AbortSignal): Promise<string[]> {
    const stamp = await stampOfFiles([join(this.#sharedFolder, "config"), join(this.#ownFolder, "config.worktree")]);
    if (this.#filters && isUnchanged(this.#filters.stamp, stamp)) return this.#filters.keys;
    const fields = fieldsOf(
      await runGit(this.root, ["config", "-z", "--list", "--name-only", "--show-scope"], { signal }),
    );
    const keys = [...new Set(fields.filter((field) => FILTER_KEY.test(field)))];
    if (keys.some((key) => key.includes("\uFFFD")))
      throw new GitError("failed", `the name of a filter in the Git config of ${this.root} is not UTF-8`);
    // A file that the repository includes can change, appear or start to apply at any time. A scope precedes its key.
    const includes = fields.some(
      (field, at) => INCLUDE_KEY.test(field) && /^(?:local|worktree)$/.test(fields[at - 1] ?? ""),
    );
    this.#filters = { keys, stamp: includes ? undefined : stamp };
    return keys;
  }

  indexStamp(): Promise<Stamp> {
    return stampOfFiles([join(this.#ownFolder, "index")]);
  }

  reflogStamp(): Promise<Stamp> {
    return stampOfFiles([join(this.#ownFolder, "logs/HEAD"), join(this.#ownFolder, "reftable/tables.list")]);
  }

  /** The commit that an unfinished merge brings in. */
  async mergeHead(): Promise<string | undefined> {
    const text = await readFile(join(this.#ownFolder, "MERGE_HEAD"), "utf8").catch(undefinedIfAbsent);
    return text?.match(/^[0-9a-f]+/)?.[0];
  }
}
