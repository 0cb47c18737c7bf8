import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { type ContextyFolder, prepareFolder, sessionPath, sessionsPath } from "../../../config/contexty/folder.ts";
import { ListFile } from "../../../config/contexty/list-file.ts";
import { parseAs } from "../../../lib/files/parse.ts";
import { readSmallFile, undefinedIfAbsent } from "../../../lib/files/read.ts";
import { stampOfPath } from "../../../lib/files/stamp.ts";
import { replaceFile, updateFile } from "../../../lib/files/write.ts";
import { shortPath } from "../../../lib/paths/resolve.ts";
import { type PinLimits, PinReader } from "../pin-reader.ts";
import { waitingPins } from "./consent.ts";
import { BLACKLIST, type Pin, pinId } from "./formats.ts";
import { limitsOf, nextParts } from "./next-parts.ts";
import { NO_EXPORT, type Part, readExport, type SessionFacts } from "./parts.ts";
import { FINGERPRINTS_FILE, PinList } from "./pin-list.ts";
import { filesOfAll } from "./pinned-files.ts";
import { ProjectFiles } from "./project-files.ts";
import type { LineRange } from "./ranges.ts";
import { idsToBlacklist, type Removal } from "./removal.ts";

const PARTS_FILE = "tool-parts.json";
const META_FILE = "meta.json";
const metaSchema = z.looseObject({ title: z.string().optional() });

export interface SessionInfo {
  readonly id: string;
  readonly title: string | undefined;
  /** In milliseconds since 1970. */
  readonly updated: number;
}

/** Most recently active first. */
export async function listSessions(folder: ContextyFolder): Promise<SessionInfo[]> {
  const entries = (await readdir(sessionsPath(folder), { withFileTypes: true }).catch(undefinedIfAbsent)) ?? [];
  const sessions: SessionInfo[] = [];
  for (const { name: id } of entries.filter((entry) => entry.isDirectory())) {
    const path = sessionPath(folder, id);
    const stats = await stat(join(path, PARTS_FILE)).catch(() => stat(path).catch(() => undefined));
    const meta = parseAs(metaSchema, await readSmallFile(join(path, META_FILE)).catch(() => undefined));
    if (stats) sessions.push({ id, title: meta?.title, updated: stats.mtimeMs });
  }
  return sessions.sort((one, other) => other.updated - one.updated);
}

/** Changes whenever a session comes, goes or has a file replaced. Costs one `stat` a session, and never rejects. */
export async function sessionsStamp(folder: ContextyFolder): Promise<string> {
  const names = await readdir(sessionsPath(folder)).catch(() => []);
  return names.map((name) => stampOfPath(join(sessionsPath(folder), name))).join();
}

/** A pin of an absolute path. Its id is new, so an earlier removal of the same file does not cover it. */
export function newPin(folder: ContextyFolder, path: string, lines?: LineRange): Pin {
  return { id: `pin_${randomBytes(6).toString("hex")}`, path: shortPath(path, folder.place), ...(lines && { lines }) };
}

/** One session's files. Any process may pin and remove; only the plugin calls `writeExport`. */
export class SessionFiles {
  readonly id: string;
  readonly pins: PinList;
  readonly blacklist: ListFile<string>;
  readonly #folder: ContextyFolder;
  readonly #path: string;
  readonly #project: ProjectFiles;
  readonly #reader = new PinReader();
  /** The pinned files and folders, as `parts` last found them. */
  #watched: ReadonlySet<string> = new Set();

  constructor(folder: ContextyFolder, id: string, project = new ProjectFiles(folder)) {
    this.id = id;
    this.#project = project;
    this.#folder = folder;
    this.#path = sessionPath(folder, id);
    this.pins = new PinList(folder, join(this.#path, "pins.json"), join(this.#path, FINGERPRINTS_FILE));
    this.blacklist = new ListFile(join(this.#path, "tool-parts.blacklist.json"), BLACKLIST);
  }

  /** The lists that say what the session holds: the project's, and its own. */
  get lists(): ProjectFiles["files"] {
    return [...this.#project.files, this.pins, this.pins.fingerprints, this.blacklist];
  }

  /** Changes whenever a file behind `parts` does. */
  get stamp(): string {
    return [join(this.#path, PARTS_FILE), ...this.lists.map(({ path }) => path), ...this.#watched]
      .map(stampOfPath)
      .join();
  }

  /** What the next prompt will hold: the last export's results, and the pins as the files have them now. */
  async parts(): Promise<Part[]> {
    const exported = await readExport(join(this.#path, PARTS_FILE));
    const removed = await this.#refresh();
    const [project, watched] = [this.#project, new Set<string>()];
    const waiting = await waitingPins(project, exported.terms.isTrusted, watched);
    const files = await filesOfAll(this.pins.pins, project.allPins, this.#folder.place, { removed, waiting, watched });
    this.#watched = watched;
    const limits = limitsOf(exported.terms, project);
    const parts = nextParts(exported, await this.#reader.read(files, limits), limits);
    return parts.map((part) => (removed.has(part.id) ? { ...part, standing: "removed" } : part));
  }

  /** The limits on this session's pins, from its last export and the project's bans. */
  async limits(): Promise<PinLimits> {
    await this.#project.refresh();
    const { terms } = await readExport(join(this.#path, PARTS_FILE)).catch(() => NO_EXPORT);
    return limitsOf(terms, this.#project);
  }

  /** Each replaces an earlier pin of the same place, and a range follows its text from now on. */
  pin(pins: readonly Pin[]): Promise<void> {
    return this.pins.add(pins);
  }

  /** Takes results and pins out of this session's context, whichever pins give them. */
  async remove(ids: Removal["ids"], folders?: Removal["folders"]): Promise<void> {
    const { place } = this.#folder;
    const removed = await this.#refresh();
    const [own, shared] = [this.pins.pins, this.#project.allPins];
    const files = await filesOfAll(own, shared, place, { removed });
    const gone = new Set(await idsToBlacklist({ ids, folders }, [...own, ...shared], files, place));
    await prepareFolder(this.#folder);
    await this.blacklist.edit({ add: [...gone] });
    await this.pins.edit({ drop: (pin) => gone.has(pinId(pin)) });
  }

  /** Removes every file's text and every pin. Other results, such as a test run's, stay. */
  async reset(): Promise<void> {
    const parts = (await this.parts()).filter(({ path }) => path !== undefined);
    await this.remove([...parts.map(({ id }) => id), ...[...this.pins.items, ...this.#project.allPins].map(pinId)]);
  }

  /** Starts with another session's pins and removals, just as they are. */
  async copyFrom(other: SessionFiles): Promise<void> {
    const [ids, pins] = [[...(await other.#refresh())], other.pins.pins];
    if (ids.length + pins.length === 0) return;
    await prepareFolder(this.#folder);
    await this.blacklist.edit({ add: ids });
    await this.pins.edit({ add: pins });
  }

  /** `parts` come from `partText`. A title that is already there may be the user's, and stays. */
  async writeExport(parts: readonly string[], title: string | undefined, terms?: SessionFacts): Promise<void> {
    await prepareFolder(this.#folder);
    const text = `{"parts":[\n${parts.join(",\n")}\n],"terms":${JSON.stringify(terms ?? NO_EXPORT.terms)}}\n`;
    await replaceFile(join(this.#path, PARTS_FILE), Buffer.from(text));
    const metaFile = join(this.#path, META_FILE);
    if (title === undefined || existsSync(metaFile)) return;
    await updateFile(metaFile, (old) => old ?? `${JSON.stringify({ title })}\n`);
  }

  /** Reads every list again, and gives the blacklisted ids. */
  async #refresh(): Promise<Set<string>> {
    for (const list of this.lists) await list.refresh();
    return new Set(this.blacklist.items);
  }
}
