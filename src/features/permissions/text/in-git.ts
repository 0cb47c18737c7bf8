import { join, relative, sep } from "node:path";
import { blobOf, readBlobs } from "../../../lib/git/objects.ts";
import { fieldsOf, GitError, runGit } from "../../../lib/git/run.ts";
import { isInside } from "../../../lib/paths/resolve.ts";
import { lettersOf } from "./letters.ts";
import { MAX_TEXT_BYTES, type ProtectedPaths, type ProtectedText, type UnreadFile } from "./protected-text.ts";

/** The agent waits this long at most, and only once for a history that takes longer. */
const DEADLINE_MS = 5000;
/** Of all versions together. Only their distinct lines are kept. */
const MAX_READ_BYTES = 128 * 1024 * 1024;
const RAW = ["-z", "--no-renames", "--ignore-submodules"];

/** The protected files' versions in one repository, deleted files' too. Each commit and each version is read once. */
export class TextInGit {
  readonly sources: ProtectedText[] = [];
  /** Of every version seen, protected or not. Unlike `sources`, it has each of two files with the same text. */
  readonly paths = new Set<string>();
  readonly #root: string;
  readonly #protected: ProtectedPaths;
  readonly #pathspecs: readonly string[];
  readonly #blobs = new Set<string>();
  /** By id, the versions that are past the limits. */
  readonly #unread = new Map<string, UnreadFile>();
  #tips = new Set<string>();
  #room = { read: MAX_READ_BYTES, kept: MAX_TEXT_BYTES };
  #isTooLong = false;

  constructor(root: string, paths: ProtectedPaths) {
    this.#root = root;
    this.#protected = paths;
    this.#pathspecs = paths.deniedPatterns.flatMap((pattern) => pathspecsOf(root, pattern));
  }

  /**
   * Reads what is staged, and either every commit that a ref or a reflog leads to, or HEAD, these revisions and their
   * parents. Gives what could not be read.
   */
  async refresh(revisions: "history" | readonly string[]): Promise<UnreadFile[]> {
    if (this.#pathspecs.length === 0) return [];
    const signal = AbortSignal.timeout(DEADLINE_MS);
    const all: UnreadFile = { path: this.#root, rule: this.#protected.deniedPatterns[0]?.rule ?? "", kind: "folder" };
    let isWalking = false;
    try {
      const named = revisions === "history" ? undefined : await this.#commitsOf(revisions, signal);
      const versions = await this.#versionsAt(named ?? [], signal);
      await this.#read(versions, signal);
      if (named) return versions.flatMap(({ id }) => this.#unread.get(id) ?? []);
      if (this.#isTooLong) return [all];
      isWalking = true;
      await this.#readCommits(signal);
      return [...this.#unread.values()];
    } catch (error) {
      // Without Git or a repository, the agent's command prints nothing either.
      if (error instanceof GitError && /^no-/.test(error.kind)) return [];
      this.#isTooLong ||= signal.aborted && isWalking;
      return [all];
    }
  }

  /** The protected files in the index, HEAD, these revisions and their parents. Undefined if Git cannot tell. */
  async filesAt(revisions: readonly string[]): Promise<string[] | undefined> {
    if (this.#pathspecs.length === 0) return [];
    const signal = AbortSignal.timeout(DEADLINE_MS);
    const commits = await this.#commitsOf(revisions, signal).catch(() => undefined);
    const versions = commits && (await this.#versionsAt(commits, signal).catch(() => undefined));
    return versions?.map(({ name }) => join(this.#root, name));
  }

  /** Undefined if one of the words is no commit. */
  async #commitsOf(words: readonly string[], signal: AbortSignal): Promise<string[] | undefined> {
    const list = (flags: readonly string[], names: readonly string[]): Promise<string[]> =>
      this.#revisions(["--no-walk", "--parents", ...flags, ...names.map((name) => `${name}^{commit}`)], signal);
    if (words.some((word) => /^[-^]/.test(word))) return undefined;
    const named = words.length === 0 ? [] : await list([], words).catch(() => undefined);
    return named && [...new Set([...named, ...(await list(["--ignore-missing"], ["HEAD"]))])];
  }

  /** The versions in the index and in these commits. Each commit is read as its difference from the index. */
  async #versionsAt(commits: readonly string[], signal: AbortSignal): Promise<Version[]> {
    const staged = fieldsOf(await this.#git(["ls-files", "-z", "--stage"], signal)).flatMap((entry) => {
      const [mode, id] = entry.split(" ", 2);
      return versionOf(mode, id, entry.slice(entry.indexOf("\t") + 1));
    });
    const changes = await Promise.all(
      commits.map((commit) => this.#git(["diff-index", "--cached", ...RAW, commit], signal)),
    );
    return [...staged, ...changes.flatMap(versionsIn)];
  }

  async #readCommits(signal: AbortSignal): Promise<void> {
    const tips = await this.#revisions(["--no-walk", "--all", "--reflog"], signal);
    const fresh = tips.filter((tip) => !this.#tips.has(tip));
    if (fresh.length === 0) return;
    const range = [...fresh, ...Array.from(this.#tips, (tip) => `^${tip}`)];
    const commits = await this.#revisions(["--ignore-missing", "--stdin"], signal, `${range.join("\n")}\n`);
    const changes = ["diff-tree", "-r", ...RAW, "--stdin", "-m", "--root", "--no-commit-id"];
    await this.#read(versionsIn(await this.#git(changes, signal, `${commits.join("\n")}\n`)), signal);
    this.#tips = new Set(tips);
  }

  async #read(versions: readonly Version[], signal: AbortSignal): Promise<void> {
    const byId = new Map<string, Omit<ProtectedText, "letters">>();
    for (const { id, name } of versions) {
      const path = join(this.#root, name);
      this.paths.add(path);
      const rule = this.#blobs.has(id) ? undefined : this.#protected.ruleFor(path);
      if (rule) byId.set(id, { path, rule });
    }
    const wanted = [...byId].sort(([, one], [, other]) => one.path.localeCompare(other.path));
    const ids = wanted.map(([id]) => id);
    const blobs = readBlobs(this.#root, ids, MAX_TEXT_BYTES, signal);
    let seen = { path: "", lines: new Set<string>() };
    try {
      for (const [id, file] of wanted) {
        const hasRoom = this.#room.read > 0 && this.#room.kept > 0;
        const bytes = hasRoom ? (await blobs.next()).value : undefined;
        if (seen.path !== file.path) seen = { path: file.path, lines: new Set() };
        if (bytes) this.#keep(file, bytes, seen.lines);
        else this.#unread.set(id, { ...file, kind: "text", blob: { root: this.#root, id } });
        this.#blobs.add(id);
      }
    } finally {
      await blobs.return(undefined);
    }
  }

  #keep(file: Omit<ProtectedText, "letters">, bytes: Buffer, seen: Set<string>): void {
    const fresh = lettersOf(bytes)
      .split("\n")
      .filter((line) => !seen.has(line) && seen.add(line));
    const letters = ["", ...fresh, ""].join("\n");
    this.#room = { read: this.#room.read - bytes.length, kept: this.#room.kept - letters.length };
    this.sources.push({ ...file, letters });
  }

  async #revisions(args: readonly string[], signal: AbortSignal, input?: string): Promise<string[]> {
    return String(await runGit(this.#root, ["rev-list", ...args, "--"], { signal, input })).match(/\w+/g) ?? [];
  }

  #git(args: readonly string[], signal: AbortSignal, input?: string): Promise<Buffer> {
    return runGit(this.#root, [...args, "--", ...this.#pathspecs], { signal, input });
  }
}

interface Version {
  readonly id: string;
  /** From the repository's root. */
  readonly name: string;
}

function versionOf(mode: string | undefined, id: string | undefined, name: string): Version[] {
  const blob = blobOf(mode, id);
  return blob && !blob.isLink ? [{ id: blob.id, name }] : [];
}

/** Both sides of each change in Git's raw format. */
function versionsIn(raw: Buffer): Version[] {
  return fieldsOf(raw).flatMap((field, at, fields) => {
    if (at % 2 === 1) return [];
    const [fromMode, toMode, fromId, toId] = field.slice(1).split(" ");
    const name = fields[at + 1] ?? "";
    return [...versionOf(fromMode, fromId, name), ...versionOf(toMode, toId, name)];
  });
}

/** Pathspecs that cover at least the pattern's files. They only save Git work, so they may cover more. */
function pathspecsOf(root: string, { base, glob }: ProtectedPaths["deniedPatterns"][number]): string[] {
  if (!isInside(root, base)) return isInside(base, root) ? ["."] : [];
  const folder = relative(root, base).replaceAll(sep, "/");
  // Git knows no braces, and its `*` crosses folders.
  const [longest = ""] = (glob ?? "")
    .replace(/[[{\\].*/s, "")
    .split(/[*?/]/)
    .sort((one, other) => other.length - one.length);
  const isPlain = (text: string): boolean => /^[\w./-]*$/.test(text);
  if (!isPlain(folder)) return ["."];
  return [`:(icase)${glob === undefined ? folder || "*" : `${folder}*${isPlain(longest) ? longest : ""}*`}`];
}
