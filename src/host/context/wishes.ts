import { existsSync } from "node:fs";
import * as z from "zod";
import { hasConsent } from "../../config/grants.ts";
import { Bans } from "../../context/control/bans.ts";
import { pinsAsProject } from "../../contexty/consent.ts";
import type { ContextyFolder } from "../../contexty/folder.ts";
import { BANS, type Pin, pinId } from "../../contexty/formats.ts";
import { filesOf, type PinnedFile } from "../../contexty/pinned-files.ts";
import { ProjectFiles } from "../../contexty/project-files.ts";
import { SessionFiles } from "../../contexty/session-files.ts";
import type { Place } from "../../evidence/call.ts";
import { isInside, realPath, resolvePath } from "../../paths/resolve.ts";
import { dataOf, type Entry } from "../../session/entries.ts";
import type { Session } from "../session.ts";

/** The session's own bans, and its id, by which a fork finds the files to start from. */
const WISHES_ENTRY = "jev:context";
const wishesSchema = z.object({ sessionId: z.string(), bans: z.array(BANS.item) });

export function savedWishes(branch: readonly Entry[]): z.output<typeof wishesSchema> | undefined {
  return dataOf(branch, WISHES_ENTRY, wishesSchema).at(-1);
}

/** What the user wants in and out of the context: the session's files and the project's, as far as they are trusted. */
export class Wishes {
  readonly project: ProjectFiles;
  readonly own: SessionFiles;
  /** The session's, with links followed, as the project's root is. */
  readonly place: Place;
  /** This and the next are the same object until they change. */
  bans: Bans;
  removed: ReadonlySet<string> = new Set();
  sessionBans: readonly string[];
  readonly #session: Session;

  #blacklist: readonly string[] = [];
  #pinSources: readonly unknown[] = [];
  #pinned: readonly PinnedFile[] = [];
  #savedId: string | undefined;
  #hadFolder = false;

  constructor(session: Session, folder: ContextyFolder) {
    const saved = savedWishes(session.branch());
    this.#session = session;
    this.#savedId = saved?.sessionId;
    this.place = { ...session.place, cwd: realPath(session.place.cwd) };
    this.project = new ProjectFiles(folder);
    this.own = new SessionFiles(folder, session.context.sessionManager.getSessionId());
    this.sessionBans = saved?.bans ?? [];
    this.bans = new Bans(this.sessionBans, folder.place, this.place);
  }

  /** A fork has a new id, and so an empty folder. Left like that, what was removed would come back. */
  async inherit(): Promise<void> {
    if (this.#savedId === undefined || this.#savedId === this.own.id) return;
    const parent = new SessionFiles(this.project.folder, this.#savedId);
    const [ids, pins] = [await parent.blacklist.refresh(), await parent.pins.refresh()];
    if (ids.length > 0) await this.own.remove(ids);
    if (pins.length > 0) await this.own.pin(pins);
    this.save();
  }

  /** Picks up what other processes have written. */
  async refresh(): Promise<void> {
    // This runs before every request, and most projects have no folder.
    const hasFolder = existsSync(this.project.folder.path);
    if (hasFolder || this.#hadFolder) await this.#readFiles();
    this.#hadFolder = hasFolder;
    const held = await this.#session.ruleWatch.bans(this.project.folder.place);
    const patterns = [...new Set([...this.project.bans.items, ...held, ...this.sessionBans])];
    if (patterns.join("\0") !== this.bans.patterns.join("\0"))
      this.bans = new Bans(patterns, this.project.folder.place, this.place);
    if (this.#blacklist !== this.own.blacklist.items) this.removed = new Set(this.own.blacklist.items);
    this.#blacklist = this.own.blacklist.items;
    if (this.#savedId !== this.own.id && this.#blacklist.length + this.own.pins.items.length > 0) this.save();
  }

  /** Why no tool may run: the project has a list of bans, and not one of them can be read. */
  async unreadableBans(): Promise<string | undefined> {
    const { bans } = this.project;
    if (bans.problem !== undefined) await this.refresh();
    return bans.problem === undefined || bans.items.length > 0
      ? undefined
      : `[jev] Not run. No tool runs until the user mends or deletes the list of bans. ${bans.problem}`;
  }

  save(bans = this.sessionBans): void {
    this.sessionBans = bans;
    this.#savedId = this.own.id;
    this.#session.host.appendEntry(WISHES_ENTRY, { sessionId: this.own.id, bans });
  }

  /** Going back in the session's tree lifts no ban, so the new branch gets the record too. */
  carryOver(): void {
    if (this.#savedId === undefined) return;
    const saved = savedWishes(this.#session.branch());
    if (saved?.sessionId !== this.own.id || saved.bans.join("\0") !== this.sessionBans.join("\0")) this.save();
  }

  /** The same array until a list changes, or `afresh` has folders listed and consent looked up again. */
  async pinned(afresh: boolean): Promise<readonly PinnedFile[]> {
    const sources = [...this.project.files, this.own.pins, this.own.blacklist].map(({ items }) => items);
    if (!afresh && sources.every((items, at) => items === this.#pinSources[at])) return this.#pinned;
    const root = this.project.folder.place;
    const shared = await this.#sharedPins();
    const files: PinnedFile[] = [];
    for (const pin of [...this.own.pins.items, ...shared]) {
      if (this.removed.has(pinId(pin))) continue;
      const leaves = shared.includes(pin) && !isInside(root.cwd, realPath(resolvePath(pin.path, root)));
      const outside = {
        id: pinId(pin),
        pinId: pinId(pin),
        path: resolvePath(pin.path, root),
        problem: "a project's pin must stay inside the project",
      };
      files.push(...(leaves ? [outside] : await filesOf(pin, root)));
    }
    this.#pinSources = sources;
    this.#pinned = files.filter(({ id }) => !this.removed.has(id));
    return this.#pinned;
  }

  async #readFiles(): Promise<void> {
    for (const file of [...this.project.files, this.own.pins, this.own.blacklist]) {
      await file.refresh();
      if (file.problem) this.#session.warnOnce(`${file.problem} What could be read still applies.`);
    }
  }

  async #sharedPins(): Promise<Pin[]> {
    const { project } = this;
    const pins = [...project.pins.items, ...project.oldPins];
    if (pins.length === 0) return [];
    if (!this.#session.context.isProjectTrusted?.()) {
      this.#session.warnOnce(`Ignoring the pins in ${project.folder.path} until the host trusts this project.`);
      return [];
    }
    const tracked = await project.trackedPins();
    const asking = await pinsAsProject(project.folder, tracked);
    if (await hasConsent(this.place.home, asking, asking.layer.entries)) return pins;
    this.#session.warnOnce(
      `Ignoring the pins that Git tracks in ${project.folder.path} until you confirm with /jev trust.`,
    );
    return pins.filter((pin) => !tracked.includes(pin));
  }
}
