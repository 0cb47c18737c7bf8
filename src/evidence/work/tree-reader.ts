import { readSmallFile } from "../../lib/files/read.ts";
import type { FileChange, TreeChanges } from "../../lib/git/observer.ts";
import type { WorkTree } from "../../lib/git/work-tree.ts";
import { isManifest, packagesIn, type WorkspacePackage } from "../packages.ts";
import type { Evidence } from "../record.ts";
import { changedBetween, type Texts, type TextsOf } from "./comparisons.ts";
import type { FailureToPass } from "./failure-streaks.ts";
import type { Snapshot } from "./versions.ts";

/** The largest workspaces have some hundreds. Past this, the shape of paths stands in. */
const MAX_MANIFESTS = 1000;
const MAX_MANIFEST_BYTES = 1024 * 1024;
/** More files between a failure and a pass are a generator's or a codemod's work. The rest count as changed, unread. */
const MAX_COMPARED_FILES = 200;

export interface LookResult extends TreeChanges {
  /** It had no earlier look to compare with. */
  readonly isFirst: boolean;
  /** Present when they differ from the record's. */
  readonly packages?: WorkspacePackage[];
}

/** Reads from the work tree what the record needs. Without a work tree it finds nothing. No method rejects. */
export class TreeReader {
  readonly #opened: Promise<WorkTree | undefined>;
  readonly #evidence: Evidence;
  #tree: WorkTree | undefined;
  #turn: Promise<unknown> = Promise.resolve();
  #hasLooked = false;
  #knowsPackages = false;

  constructor(tree: Promise<WorkTree | undefined>, evidence: Evidence) {
    this.#opened = tree;
    this.#evidence = evidence;
  }

  async look(needsPackages: boolean, delay?: Promise<void>): Promise<LookResult | undefined> {
    // Looks must reach the tree in the order in which they were asked for.
    this.#turn = Promise.all([this.#turn, delay]);
    const [tree] = await Promise.all([this.#opened, this.#turn]);
    const found = await tree?.look();
    if (tree === undefined || found === undefined) return undefined;
    const isFirst = !this.#hasLooked;
    this.#tree = tree;
    this.#hasLooked = true;
    const changes = isFirst ? await this.#changesWhileClosed(tree) : found.changes;
    if (changes.some(({ path }) => isManifest(path))) this.#knowsPackages = false;
    const packages = needsPackages && !this.#knowsPackages ? await this.#newPackages(tree) : undefined;
    return { ...found, changes, isFirst, packages };
  }

  /** Whether a write to the path may be a change of code that no look shows. What Git ignores is scratch work. */
  misses(path: string): boolean {
    const tree = this.#tree;
    if (tree === undefined) return true;
    // A project that lies in another's ignored folder is still a project.
    return !tree.sees(path) && (!tree.ignores(path) || tree.ignores(this.#evidence.place.cwd));
  }

  /** The texts of the files that differ between a streak's failures and its green run. */
  async textsFor({ reds, green }: FailureToPass): Promise<TextsOf> {
    const { versions, start } = this.#evidence.work;
    const textIn = async (code: Snapshot, path: string): Promise<string | undefined> => {
      const content = versions.contentIn(code, path);
      return content === null ? "" : content && this.#tree?.textOf(path, content);
    };
    const texts = new Map<string, Texts>();
    for (const red of reds) {
      for (const path of changedBetween(red, green).slice(0, MAX_COMPARED_FILES)) {
        const [before, after] = [await textIn(red.ranOn, path), await textIn(green.ranOn, path)];
        if (before !== undefined && after !== undefined)
          texts.set(`${red.at} ${path}`, { before, after, original: await textIn(start, path) });
      }
    }
    return (red, path) => texts.get(`${red.at} ${path}`);
  }

  close(): void {
    void this.#opened.then((tree) => tree?.close());
  }

  /** After a resume, the files that the record follows may no longer be as it left them. */
  async #changesWhileClosed(tree: WorkTree): Promise<FileChange[]> {
    const seen = [...this.#evidence.work.versions.lastSeen];
    const now = await tree.versionsOf(seen.map(([path]) => path));
    return seen.map(([path, from], at) => ({ path, from, to: now[at] ?? null })).filter(({ from, to }) => from !== to);
  }

  async #newPackages(tree: WorkTree): Promise<WorkspacePackage[] | undefined> {
    this.#knowsPackages = true;
    const paths = await tree.files(isManifest);
    const manifests = [];
    // A lone manifest is no workspace.
    for (const path of paths.length > 1 && paths.length <= MAX_MANIFESTS ? paths : []) {
      const text = await readSmallFile(path, MAX_MANIFEST_BYTES).catch(() => undefined);
      if (text !== undefined) manifests.push({ path, text });
    }
    const packages = packagesIn(manifests);
    const known = this.#evidence.work.coverage.project.packages;
    return JSON.stringify(packages) === JSON.stringify(known) ? undefined : packages;
  }
}
