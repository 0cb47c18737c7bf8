import { realPath } from "../../../lib/paths/resolve.ts";
import { gitRootOf } from "../below.ts";
import type { Touch } from "../touch.ts";
import { gitFiles } from "./allowed.ts";
import { comparedFiles } from "./compared.ts";
import { TextInGit } from "./in-git.ts";
import type { TextOnDisk } from "./on-disk.ts";
import { filesAmong, reachedOnDisk, reacher } from "./reach.ts";
import type { Protected, Source, Unread } from "./source.ts";

interface Versions {
  readonly sources: readonly Source[];
  readonly unread: readonly Unread[];
}

/** The protected text that an enforcer keeps between calls. */
export interface Known {
  readonly root: string;
  readonly paths: Protected;
  readonly onDisk: TextOnDisk;
  /** By a repository's root. */
  readonly inGit: Map<string, TextInGit>;
}

/** What touches could print at one moment. It asks Git each question once, for all the calls that are judged together. */
export class Look {
  readonly #known: Known;
  readonly #versions = new Map<string, Versions>();
  readonly #compared = new Map<string, ReadonlySet<string> | undefined>();

  constructor(known: Known) {
    this.#known = known;
  }

  /** Brings up to date what a Git command could print. */
  async refresh({ git, path }: Pick<Touch, "git" | "path">): Promise<Versions> {
    const root = git && path && gitRootOf(realPath(path));
    if (!git || !root) return { sources: [], unread: [] };
    const { inGit, paths } = this.#known;
    const text = inGit.get(root) ?? new TextInGit(root, paths);
    inGit.set(root, text);
    const key = JSON.stringify([root, git]);
    const versions = this.#versions.get(key) ?? { unread: await text.refresh(git), sources: text.sources };
    this.#versions.set(key, versions);
    return versions;
  }

  /** The versions past the limits that a touch could print. One that is no blob stands for a history that is too long. */
  async unreadInGit(touch: Touch): Promise<Unread[]> {
    const unread = (await this.refresh(touch)).unread.filter(reacher(touch));
    const compared = unread.length > 0 ? await this.protectedIn(touch) : undefined;
    return compared ? unread.filter(({ path, blob }) => (blob ? compared.has(path) : compared.size > 0)) : unread;
  }

  /** The pattern of a protected file that a Git command could print. */
  async ruleInGit(touch: Touch): Promise<string | undefined> {
    const compared = await this.protectedIn(touch);
    const { sources, unread } = await this.refresh(touch);
    const files = compared ? Array.from(compared, (path) => ({ path })) : [...sources, ...unread];
    const file = files.find(reacher(touch));
    return file && (this.#known.paths.ruleFor(file.path) ?? unread[0]?.rule);
  }

  /** Git prints no file that it ignores. */
  async seenByGit(): Promise<Source[]> {
    const { root, onDisk, inGit } = this.#known;
    const versions = [...inGit.values()].flatMap(({ sources }) => sources);
    const listed = await gitFiles(root);
    const paths = listed && new Set([...listed, ...versions.map(({ path }) => path)]);
    return [...onDisk.sources.filter(({ path }) => paths?.has(path) ?? true), ...versions];
  }

  /** The text past the limits that these touches could print. */
  async unread(touches: readonly Touch[]): Promise<Unread[]> {
    const found: Unread[][] = [];
    for (const touch of touches) {
      const onDisk = await reachedOnDisk(touch, this.#known.onDisk.unread, this.#known.root);
      const compared = onDisk.length > 0 ? await this.protectedIn(touch) : undefined;
      const unread = await this.unreadInGit(touch);
      found.push(
        compared ? filesAmong(compared, onDisk) : onDisk,
        unread.filter(({ blob }) => blob),
      );
    }
    return found.flat();
  }

  /** The protected files that a patch may hold. Undefined for any other touch, or if Git cannot tell. */
  async protectedIn({ path, compares }: Touch): Promise<ReadonlySet<string> | undefined> {
    const root = compares && path && gitRootOf(realPath(path));
    if (!compares || !root) return undefined;
    const key = JSON.stringify([root, compares]);
    if (!this.#compared.has(key)) {
      const files = await comparedFiles(root, compares);
      this.#compared.set(key, files && new Set([...files].filter((file) => this.#known.paths.ruleFor(file))));
    }
    return this.#compared.get(key);
  }
}
