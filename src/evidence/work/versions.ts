import { isInside } from "../../lib/paths/resolve.ts";
import { isSourceFile } from "../checks/places.ts";
import type { WorkTreeLook } from "../observations.ts";
import type { CallEffect } from "./effect.ts";

/** The code at one moment: a version for each file that differs from when the record began. Never changed in place. */
export type Snapshot = ReadonlyMap<string, string>;

/** A file's digest in the work tree, or null where it is absent. */
export type Content = string | null;

const ORIGINAL = "";
const REMOVED = "removed";

export function versionIn(snapshot: Snapshot, path: string): string {
  return snapshot.get(path) ?? ORIGINAL;
}

export function* differences(one: Snapshot, other: Snapshot): Generator<string> {
  if (one === other) return;
  for (const [path, version] of one) if (versionIn(other, path) !== version) yield path;
  for (const path of other.keys()) if (!one.has(path)) yield path;
}

export function withVersions(snapshot: Snapshot, versions: Iterable<readonly [string, string]>): Snapshot {
  let next: Map<string, string> | undefined;
  for (const [path, version] of versions) {
    if (versionIn(next ?? snapshot, path) === version) continue;
    next ??= new Map(snapshot);
    if (version === ORIGINAL) next.delete(path);
    else next.set(path, version);
  }
  return next ?? snapshot;
}

/** What we have learnt of one file. */
interface FileHistory {
  /** It was not there when the record began. */
  isNew: boolean;
  /** A pull or a formatter gives a second content the same version. */
  readonly versionOf: Map<Content, string>;
  readonly contentOf: Map<string, Content>;
  /** The edits that a later one may take back, each with the version that it replaced. */
  readonly edits: { readonly signature: string | undefined; readonly replaced: string }[];
}

/**
 * Follows the version of every file. A call's words give a guess at once, and the next look at the work tree replaces
 * all guesses with what is there. With no work tree the guesses stand.
 */
export class FileVersions {
  readonly #files = new Map<string, FileHistory>();
  readonly #guessed = new Set<string>();
  readonly #stashes: Snapshot[] = [];
  #guesses = 0;
  /** As of the last look. */
  observed: Snapshot = new Map();
  current: Snapshot = this.observed;
  /** The agent's edits are in the stash, so a check sees the code as it was before them. */
  isStashed = false;

  /** The paths whose versions rest on a guess. */
  get guessed(): string[] {
    return [...this.#guessed];
  }

  /** What the work tree last held, for each file that it has reported. */
  get lastSeen(): Map<string, Content> {
    const seen = new Map<string, Content>();
    for (const path of this.#files.keys()) {
      const content = this.contentIn(this.observed, path);
      if (content !== undefined) seen.set(path, content);
    }
    return seen;
  }

  /** Undefined for a version that was only guessed. */
  contentIn(snapshot: Snapshot, path: string): Content | undefined {
    return this.#files.get(path)?.contentOf.get(versionIn(snapshot, path));
  }

  isAbsentIn(snapshot: Snapshot, path: string): boolean {
    const version = versionIn(snapshot, path);
    return version === REMOVED || this.contentIn(snapshot, path) === null || (version === ORIGINAL && this.isNew(path));
  }

  isNew(path: string): boolean {
    return this.#files.get(path)?.isNew ?? false;
  }

  /** A file that is read before it is written was there all along. */
  noteRead(path: string): void {
    this.#history(path, false);
  }

  guess(effect: CallEffect): void {
    const versions = this.#versionsAfter(effect);
    if (effect.kind === "stash") this.#stashes.push(this.current);
    if (effect.kind === "stash" || effect.kind === "unstash" || versions.length > 0)
      this.isStashed = effect.kind === "stash";
    for (const [path] of versions) this.#guessed.add(path);
    this.current = withVersions(this.current, versions);
  }

  observe({ changes, unseen = [] }: WorkTreeLook): void {
    const kept = unseen.map((path) => [path, versionIn(this.current, path)] as const);
    const versions = new Map(kept);
    for (const { path, from, to, arrived } of changes) {
      const before = versions.get(path) ?? versionIn(this.observed, path);
      const file = this.#history(path, false);
      if (file.versionOf.size === 0) file.isNew = from === null && before === ORIGINAL;
      if (arrived && before === ORIGINAL) file.isNew = to === null;
      const version = arrived ? before : (file.versionOf.get(to) ?? to ?? REMOVED);
      file.versionOf.set(from, before).set(to, version);
      file.contentOf.set(before, from).set(version, to);
      versions.set(path, version);
    }
    this.observed = withVersions(this.observed, versions);
    this.current = this.observed;
    this.#guessed.clear();
  }

  #versionsAfter({ kind, paths = [], signature, inverse }: CallEffect): [string, string][] {
    const isNamed = (path: string): boolean => paths.some((folder) => isInside(folder, path));
    const asCommitted = (edited: readonly string[]): [string, string][] =>
      edited.filter((path) => !this.isNew(path)).map((path) => [path, ORIGINAL]);
    switch (kind) {
      case "edit":
      case "write":
        return paths.map((path) => [path, this.#versionAfterEdit(path, kind === "write", signature, inverse)]);
      case "remove":
        // Any other file that we have never heard of is more likely a program's output.
        return [...[...this.#files.keys()].filter(isNamed), ...paths.filter(isSourceFile)].map((path) => [
          path,
          this.isNew(path) ? ORIGINAL : REMOVED,
        ]);
      case "restore":
        return asCommitted([...this.current.keys()].filter(isNamed));
      case "stash":
        return asCommitted([...this.current.keys()]);
      case "unstash":
        return [...(this.#stashes.pop() ?? [])].filter(([path]) => !this.isNew(path) || !this.current.has(path));
      default:
        return [];
    }
  }

  #versionAfterEdit(
    path: string,
    mayBeNew: boolean,
    signature: string | undefined,
    inverse: string | undefined,
  ): string {
    const { edits } = this.#history(path, mayBeNew);
    const last = edits.at(-1);
    if (inverse !== undefined && last?.signature === inverse) {
      edits.pop();
      return last.replaced;
    }
    edits.push({ signature, replaced: versionIn(this.current, path) });
    return `guess ${++this.#guesses}`;
  }

  #history(path: string, isNew: boolean): FileHistory {
    const known = this.#files.get(path) ?? { isNew, versionOf: new Map(), contentOf: new Map(), edits: [] };
    this.#files.set(path, known);
    return known;
  }
}
