import { open, readdir, readFile } from "node:fs/promises";
import { join, sep } from "node:path";
import { isUnchanged, type Stamp, stampOf, statOf } from "../../../lib/files/stamp.ts";
import { findNamedSecrets } from "../../../lib/redaction/redact.ts";
import { findSecretShapes } from "../../../lib/redaction/secret-shapes.ts";
import { errorCode } from "../../../lib/text/error.ts";
import { NOT_WALKED } from "../below.ts";
import { lettersOf, SECRET_MARK } from "./letters.ts";
import { MAX_TEXT_BYTES, type ProtectedPaths, type ProtectedText, type UnreadFile } from "./protected-text.ts";

/** About a second of listing, once: after that a folder costs one `stat`. */
const MAX_NAMES = 200_000;
/** Each costs a `stat` at every look. */
const MAX_FILES = 5000;
/** Settings are short, and finding secrets is slow beside reading. */
const MAX_SETTINGS_BYTES = 16 * 1024;
/** Of the text that files had before they were changed or deleted. */
const MAX_PAST_BYTES = 1024 * 1024;
/** Git and grep take a file for binary by a NUL this near its start. */
const BINARY_PROBE_BYTES = 8000;

interface Listing {
  readonly stamp: Stamp;
  readonly names: number;
  readonly folders: readonly string[];
  readonly files: readonly Omit<ProtectedText, "letters">[];
}

/** The text of the protected files, read again only where `stat` shows a change. */
export class TextOnDisk {
  unread: readonly UnreadFile[] = [];
  readonly #protected: ProtectedPaths;
  #listings = new Map<string, Listing>();
  #known = new Map<string, { readonly stamp: Stamp; readonly text: ProtectedText | UnreadFile }>();
  #past: ProtectedText[] = [];

  constructor(paths: ProtectedPaths) {
    this.#protected = paths;
  }

  get sources(): ProtectedText[] {
    return [...Array.from(this.#known.values(), ({ text }) => text).filter((text) => "letters" in text), ...this.#past];
  }

  async refresh(): Promise<void> {
    const now = Date.now();
    const { files, unread } = await this.#list(now);
    const sized = files.flatMap((file) => {
      const stats = statOf(file.path);
      return stats?.isFile() && stats.size > 0 ? { file, stats } : [];
    });
    const before = this.#known;
    const known: typeof before = new Map();
    let room = MAX_TEXT_BYTES;
    // Smallest first, so that one dump does not crowd out the keys beside it.
    for (const { file, stats } of sized.sort((one, other) => one.stats.size - other.stats.size)) {
      room -= stats.size;
      const stamp = stampOf(stats, now);
      const old = before.get(file.path);
      const isCurrent = old && isUnchanged(old.stamp, stamp) && "letters" in old.text === room >= 0;
      const text = isCurrent ? old.text : await textOf(file, room >= 0);
      if (text === undefined) continue;
      known.set(file.path, { stamp, text });
      if ("kind" in text) unread.push(text);
    }
    this.#known = known;
    this.unread = unread;
    for (const [path, { text }] of before) this.#remember(text, known.get(path)?.text);
  }

  /** A call may print a file and then change or delete it, and a job's output may come later still. */
  #remember(old: ProtectedText | UnreadFile, current: ProtectedText | UnreadFile | undefined): void {
    if (!("letters" in old) || (current && "letters" in current && current.letters === old.letters)) return;
    let room = MAX_PAST_BYTES;
    this.#past = [old, ...this.#past].filter(({ letters }, at) => {
      room -= letters.length;
      return at === 0 || room >= 0;
    });
  }

  async #list(now: number): Promise<{ files: Listing["files"]; unread: UnreadFile[] }> {
    const { deniedPatterns } = this.#protected;
    const files = new Map<string, Listing["files"][number]>();
    const unread: UnreadFile[] = [];
    const listings = new Map<string, Listing>();
    // What a rule names outright goes before the search for a glob.
    const pending = deniedPatterns.toSorted((one, other) => Number("glob" in one) - Number("glob" in other));
    let names = 0;
    for (const { base, glob, rule } of pending) {
      const stats = listings.has(base) ? undefined : statOf(base);
      const covering = stats && this.#protected.ruleFor(base);
      if (stats?.isFile() && covering) files.set(base, { path: base, rule: covering });
      if (!stats?.isDirectory() || (glob === undefined && !covering)) continue;
      const listing = names > MAX_NAMES ? undefined : await this.#listing(base, stampOf(stats, now));
      if (listing) listings.set(base, listing);
      names += listing?.names ?? 0;
      // A folder of packages must not crowd out a `.env` that lies deeper than it.
      if (listing === undefined || files.size + listing.files.length > MAX_FILES * (covering ? 1 : 2)) {
        unread.push({ path: base, rule: covering ?? rule, kind: "folder" });
        continue;
      }
      for (const file of listing.files) files.set(file.path, file);
      for (const folder of listing.folders) pending.push({ base: folder, glob: "**", rule });
    }
    this.#listings = listings;
    return { files: [...files.values()], unread };
  }

  async #listing(folder: string, stamp: Stamp): Promise<Listing> {
    const old = this.#listings.get(folder);
    if (old && isUnchanged(old.stamp, stamp)) return old;
    // What we may not list, the agent's commands may not either.
    const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
    const folders: string[] = [];
    const files: Listing["files"][number][] = [];
    for (const entry of entries) {
      const path = join(folder, entry.name);
      const rule = this.#protected.ruleFor(path);
      if (entry.isDirectory() && (rule || !NOT_WALKED.has(entry.name))) folders.push(path);
      else if (rule) files.push({ path, rule });
    }
    return { stamp, names: entries.length, folders, files };
  }
}

/** A program that loads its settings prints a password without the rest of its line. */
function secretLines(path: string, bytes: Buffer): string {
  if (bytes.length > MAX_SETTINGS_BYTES || path.split(sep).some((name) => NOT_WALKED.has(name))) return "";
  const text = String(bytes);
  return [...findSecretShapes(text), ...findNamedSecrets(text)]
    .map(({ start, end }) => `${SECRET_MARK}${lettersOf(text.slice(start, end))}\n`)
    .join("");
}

/** Undefined for a file that has gone, or that no command of this user can open. */
async function textOf(
  file: Omit<ProtectedText, "letters">,
  fits: boolean,
): Promise<ProtectedText | UnreadFile | undefined> {
  try {
    if (fits) {
      const bytes = await readFile(file.path);
      return { ...file, letters: `\n${lettersOf(bytes)}\n${secretLines(file.path, bytes)}` };
    }
    const handle = await open(file.path);
    const { buffer, bytesRead } = await handle.read(Buffer.alloc(BINARY_PROBE_BYTES)).finally(() => handle.close());
    return { ...file, kind: buffer.subarray(0, bytesRead).includes(0) ? "binary" : "text" };
  } catch (error) {
    if (/^(ENOENT|EACCES|EPERM)$/.test(String(errorCode(error)))) return undefined;
    throw error;
  }
}
