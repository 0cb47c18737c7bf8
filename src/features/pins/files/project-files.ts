import { join } from "node:path";
import { type ContextyFolder, sessionsPath } from "../../../config/contexty/folder.ts";
import { ListFile } from "../../../config/contexty/list-file.ts";
import { findGitRoot } from "../../../lib/git/root.ts";
import { projectBans } from "../../permissions/ban-lists.ts";
import { BLACKLIST, CONTEXTY_PARTS, PINS, type Pin } from "./formats.ts";
import { FINGERPRINTS_FILE, PinList } from "./pin-list.ts";

/** Reading the index takes milliseconds. If Git hangs, the files count as tracked. */
const GIT_TIMEOUT_MS = 3000;
const PINS_FILE = "pins.json";
const OLD_PARTS_FILE = "tool-parts.json";

/** The files directly in `.contexty/`, which every session of the project starts with. */
export class ProjectFiles {
  readonly folder: ContextyFolder;
  readonly pins: PinList;
  readonly bans: ListFile<string>;
  /** opencode-contexty's, which are never written. */
  readonly #oldParts: ListFile<Pin | string>;
  readonly #oldBlacklist: ListFile<string>;

  constructor(folder: ContextyFolder) {
    this.folder = folder;
    this.pins = new PinList(folder, join(folder.path, PINS_FILE), join(sessionsPath(folder), FINGERPRINTS_FILE));
    this.bans = projectBans(folder);
    this.#oldParts = new ListFile(join(folder.path, OLD_PARTS_FILE), CONTEXTY_PARTS);
    this.#oldBlacklist = new ListFile(join(folder.path, "tool-parts.blacklist.json"), BLACKLIST);
  }

  get files(): readonly Pick<ListFile<unknown>, "path" | "items" | "problem" | "refresh">[] {
    return [this.pins, this.pins.fingerprints, this.bans, this.#oldParts, this.#oldBlacklist];
  }

  async refresh(): Promise<void> {
    for (const file of this.files) await file.refresh();
  }

  get allPins(): Pin[] {
    return [...this.pins.pins, ...this.oldPins];
  }

  /** A line's hash can confirm a guess at it, so `pins.json` gets fingerprints only for files that Git tracks. */
  async pin(pins: readonly Pin[]): Promise<void> {
    const ranged = pins.flatMap(({ path, lines }) => (lines ? `:(literal)${path}` : []));
    const tracked = ranged.length > 0 ? await this.#tracked(ranged).catch((): string[] => []) : [];
    await this.pins.add(pins, ({ path }) => tracked.includes(path));
  }

  get oldPins(): Pin[] {
    return this.#keptOldParts.filter((part) => typeof part !== "string").slice(0, PINS.maxItems);
  }

  /** How many of the old parts became no pin: those that are no read of a file, and those past the limit. */
  get unpinnedOldParts(): number {
    return this.#keptOldParts.length - this.oldPins.length;
  }

  get #keptOldParts(): (Pin | string)[] {
    const removed = new Set(this.#oldBlacklist.items);
    return this.#oldParts.items.filter((part) => !removed.has(typeof part === "string" ? part : (part.id ?? "")));
  }

  /** The pins that came with the repository, and so need consent. */
  async trackedPins(): Promise<Pin[]> {
    const [own, old] = [this.pins.items, this.oldPins];
    if (own.length + old.length === 0) return [];
    const tracked = await this.#tracked([":(icase).contexty"]).catch(() => [".contexty"]);
    // The folder itself is listed when it is a link or a submodule.
    const has = (name: string): boolean =>
      tracked.some((path) => [".contexty", `.contexty/${name}`].includes(path.toLowerCase()));
    return [...(has(PINS_FILE) ? own : []), ...(has(OLD_PARTS_FILE) ? old : [])];
  }

  async #tracked(pathspecs: string[]): Promise<string[]> {
    const { listTracked } = await import("../../../lib/git/files.ts");
    const { cwd } = this.folder.place;
    if ((await findGitRoot(cwd)) === undefined) return [];
    return listTracked(cwd, pathspecs, AbortSignal.timeout(GIT_TIMEOUT_MS));
  }
}
