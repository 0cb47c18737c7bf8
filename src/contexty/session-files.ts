import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { estimateTokens } from "../context/tokens.ts";
import { parseAs } from "../files/parse.ts";
import { readSmallFile, undefinedIfAbsent } from "../files/read.ts";
import { replaceFile, updateFile } from "../files/write.ts";
import { shortPath } from "../paths/resolve.ts";
import { errorMessage } from "../text/error.ts";
import { type ContextyFolder, prepareFolder, sessionPath, sessionsPath } from "./folder.ts";
import { BLACKLIST, type LineRange, PINS, type Pin, pinId } from "./formats.ts";
import { ListFile, stampOf } from "./list-file.ts";
import { type Part, readParts } from "./parts.ts";
import { excerpt, filesOf, type PinnedFile, readPinned } from "./pinned-files.ts";
import { isSameRange } from "./ranges.ts";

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
  return names.map((name) => stampOf(join(sessionsPath(folder), name))).join();
}

/** A pin of an absolute path. Its id is new, so an earlier removal of the same file does not cover it. */
export function newPin(folder: ContextyFolder, path: string, lines?: LineRange): Pin {
  return { id: `pin_${randomBytes(6).toString("hex")}`, path: shortPath(path, folder.place), ...(lines && { lines }) };
}

export function isSamePlace(one: Pin, other: Pin): boolean {
  return one.path === other.path && isSameRange(one.lines, other.lines);
}

/** One session's files. Any process may pin and remove; only the plugin calls `writeExport`. */
export class SessionFiles {
  readonly id: string;
  readonly pins: ListFile<Pin>;
  readonly blacklist: ListFile<string>;
  readonly #folder: ContextyFolder;
  readonly #path: string;

  constructor(folder: ContextyFolder, id: string) {
    this.id = id;
    this.#folder = folder;
    this.#path = sessionPath(folder, id);
    this.pins = new ListFile(join(this.#path, "pins.json"), PINS);
    this.blacklist = new ListFile(join(this.#path, "tool-parts.blacklist.json"), BLACKLIST);
  }

  /** Changes whenever a file behind `parts` does. */
  get stamp(): string {
    return [join(this.#path, PARTS_FILE), this.pins.path, this.blacklist.path].map(stampOf).join();
  }

  /** The last export, with the pins and removals made since: what the next request will hold. */
  async parts(): Promise<Part[]> {
    const exported = await readParts(join(this.#path, PARTS_FILE));
    const removed = new Set(await this.blacklist.refresh());
    const known = new Set(exported.map(({ id }) => id));
    const fresh: Part[] = [];
    for (const pin of await this.pins.refresh()) {
      if (removed.has(pinId(pin))) continue;
      for (const file of await filesOf(pin, this.#folder.place))
        if (!known.has(file.id)) fresh.push(await partOf(file));
    }
    return [...exported, ...fresh].map((part) => (removed.has(part.id) ? { ...part, standing: "removed" } : part));
  }

  /** Each replaces an earlier pin of the same place. */
  async pin(pins: readonly Pin[]): Promise<void> {
    await prepareFolder(this.#folder);
    await this.pins.edit({ add: pins, drop: (old) => pins.some((pin) => isSamePlace(pin, old)) });
  }

  /** Takes results and pins out of this session's context, by their parts' ids. */
  async remove(ids: readonly string[]): Promise<void> {
    await prepareFolder(this.#folder);
    await this.blacklist.edit({ add: ids });
    const gone = new Set(ids);
    await this.pins.edit({ drop: (pin) => gone.has(pinId(pin)) });
  }

  /** Removes every file's text and every pin. Other results, such as a test run's, stay. */
  async reset(): Promise<void> {
    const parts = (await this.parts()).filter(({ path }) => path !== undefined);
    await this.remove([...parts.map(({ id }) => id), ...this.pins.items.map(pinId)]);
  }

  /** `parts` come from `partText`. A title that is already there may be the user's, and stays. */
  async writeExport(parts: readonly string[], title: string | undefined): Promise<void> {
    await prepareFolder(this.#folder);
    await replaceFile(join(this.#path, PARTS_FILE), Buffer.from(`{"parts":[\n${parts.join(",\n")}\n]}\n`));
    const metaFile = join(this.#path, META_FILE);
    if (title === undefined || existsSync(metaFile)) return;
    await updateFile(metaFile, (text) => text ?? `${JSON.stringify({ title })}\n`);
  }
}

async function partOf(file: PinnedFile): Promise<Part> {
  const part = { id: file.id, tool: "read", path: file.path, lines: file.lines, preview: "" };
  try {
    const { text, lines } = excerpt(await readPinned(file), file.lines);
    return { ...part, lines, standing: "pinned", tokens: estimateTokens(text), title: "" };
  } catch (error) {
    return { ...part, standing: "withheld", tokens: 0, title: errorMessage(error) };
  }
}
