import { realPath } from "../../../lib/paths/resolve.ts";
import { gitRootOf } from "../below.ts";
import type { FileAccess } from "../file-access.ts";
import { unignoredFiles } from "./allowed.ts";
import { comparedFiles } from "./compared.ts";
import { filesAmong, isReachedBy, reachedOnDisk } from "./exposure.ts";
import { TextInGit } from "./in-git.ts";
import type { TextOnDisk } from "./on-disk.ts";
import type { ProtectedFile, ProtectedPaths, ProtectedText, UnreadFile } from "./protected-text.ts";

interface GitVersions {
  readonly sources: readonly ProtectedText[];
  readonly unread: readonly UnreadFile[];
}

/** The protected text that an enforcer keeps between calls. */
export interface ProtectedTextCache {
  readonly root: string;
  readonly paths: ProtectedPaths;
  readonly onDisk: TextOnDisk;
  /** By a repository's root. */
  readonly inGit: Map<string, TextInGit>;
}

/** The protected text that accesses could print now. It asks Git each question once for a batch of calls. */
export class PrintableText {
  readonly #cache: ProtectedTextCache;
  readonly #versions = new Map<string, GitVersions>();
  readonly #compared = new Map<string, ReadonlySet<string> | undefined>();

  constructor(cache: ProtectedTextCache) {
    this.#cache = cache;
  }

  /** Brings up to date what a Git command could print. */
  async refresh({ git, path }: Pick<FileAccess, "git" | "path">): Promise<GitVersions> {
    const root = git && path && gitRootOf(realPath(path));
    if (!git || !root) return { sources: [], unread: [] };
    const { inGit, paths } = this.#cache;
    const text = inGit.get(root) ?? new TextInGit(root, paths);
    inGit.set(root, text);
    const key = JSON.stringify([root, git]);
    const versions = this.#versions.get(key) ?? { unread: await text.refresh(git), sources: text.sources };
    this.#versions.set(key, versions);
    return versions;
  }

  /** The unread versions that an access could print. One without a `blob` stands for a history that is too long. */
  async unreadInGit(access: FileAccess): Promise<UnreadFile[]> {
    const unread = (await this.refresh(access)).unread.filter(isReachedBy(access));
    const compared = unread.length > 0 ? await this.protectedIn(access) : undefined;
    return compared ? unread.filter(({ path, blob }) => (blob ? compared.has(path) : compared.size > 0)) : unread;
  }

  /** The pattern of a protected file that a Git command could print. */
  async ruleInGit(access: FileAccess): Promise<string | undefined> {
    const compared = await this.protectedIn(access);
    const { sources, unread } = await this.refresh(access);
    const files = compared ? Array.from(compared, (path) => ({ path })) : [...sources, ...unread];
    const file = files.find(isReachedBy(access));
    return file && (this.#cache.paths.ruleFor(file.path) ?? unread[0]?.rule);
  }

  /** The protected files that a Git command could print a version of. A folder stands for a history that is too long. */
  async filesInGit(access: FileAccess): Promise<ProtectedFile[]> {
    const { git, path } = access;
    const root = path && gitRootOf(realPath(path));
    if (!git || !root) return [];
    const { inGit, paths } = this.#cache;
    const withRules = (files: Iterable<string>): ProtectedFile[] =>
      [...files].flatMap((file) => {
        const rule = paths.ruleFor(file);
        return rule === undefined ? [] : { path: file, rule };
      });
    const known =
      (await this.protectedIn(access)) ??
      (git === "history" ? undefined : await new TextInGit(root, paths).filesAt(git));
    if (known) return withRules(known);
    const { unread } = await this.refresh({ git: "history", path });
    return [...withRules(inGit.get(root)?.paths ?? []), ...unread];
  }

  /** The protected text that Git could print: all but that of the files that it ignores. */
  async seenByGit(): Promise<ProtectedText[]> {
    const { root, onDisk, inGit } = this.#cache;
    const versions = [...inGit.values()].flatMap(({ sources }) => sources);
    const listed = await unignoredFiles(root);
    const paths = listed && new Set([...listed, ...versions.map(({ path }) => path)]);
    return [...onDisk.sources.filter(({ path }) => paths?.has(path) ?? true), ...versions];
  }

  /** The protected files and versions, too large to keep, that these accesses could print. */
  async unread(accesses: readonly FileAccess[]): Promise<UnreadFile[]> {
    const found: UnreadFile[][] = [];
    for (const access of accesses) {
      const onDisk = await reachedOnDisk(access, this.#cache.onDisk.unread, this.#cache.root);
      const compared = onDisk.length > 0 ? await this.protectedIn(access) : undefined;
      const unread = await this.unreadInGit(access);
      found.push(
        compared ? filesAmong(compared, onDisk) : onDisk,
        unread.filter(({ blob }) => blob),
      );
    }
    return found.flat();
  }

  /** The protected files that a patch may hold. Undefined for any other access, or if Git cannot tell. */
  async protectedIn({ path, compares }: FileAccess): Promise<ReadonlySet<string> | undefined> {
    const root = compares && path && gitRootOf(realPath(path));
    if (!compares || !root) return undefined;
    const key = JSON.stringify([root, compares]);
    if (!this.#compared.has(key)) {
      const files = await comparedFiles(root, compares);
      this.#compared.set(key, files && new Set([...files].filter((file) => this.#cache.paths.ruleFor(file))));
    }
    return this.#compared.get(key);
  }
}
