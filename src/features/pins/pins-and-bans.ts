import { existsSync } from "node:fs";
import type { ContextyFolder } from "../../config/contexty/folder.ts";
import type { AgentPlace } from "../../evidence/vocabulary.ts";
import { realPath } from "../../lib/paths/resolve.ts";
import type { Session } from "../../runtime/session.ts";
import { SESSION_BANS_ENTRY, savedBans } from "../permissions/ban-lists.ts";
import { Bans } from "../permissions/bans.ts";
import { ruleWatch } from "../permissions/rule-watch-feature.ts";
import { waitingPins } from "./files/consent.ts";
import { type Pin, pinId } from "./files/formats.ts";
import { filesOfAll, type PinnedFile, staysInside } from "./files/pinned-files.ts";
import { ProjectFiles } from "./files/project-files.ts";
import { SessionFiles } from "./files/session-files.ts";
import { givenText } from "./pin-reader.ts";

/** What the user wants in and out of the context: the session's files and the project's, as far as they are trusted. */
export class PinsAndBans {
  readonly project: ProjectFiles;
  readonly own: SessionFiles;
  /** The session's, with links followed, as the project's root is. */
  readonly place: AgentPlace;
  /** `bans` and `removed` keep their identity until they change, so callers may cache by it. */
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
    const saved = savedBans(session.history());
    this.#session = session;
    this.#savedId = saved?.sessionId;
    this.place = { ...session.place, cwd: realPath(session.place.cwd) };
    this.project = new ProjectFiles(folder);
    this.own = new SessionFiles(folder, session.harness.sessionId, this.project);
    this.sessionBans = saved?.bans ?? [];
    this.bans = new Bans(this.sessionBans, folder.place, this.place);
  }

  /**
   * Copies the parent's pins and removals into a fork's new, empty folder. Otherwise what was removed would come back.
   */
  async inherit(): Promise<void> {
    if (this.#savedId === undefined || this.#savedId === this.own.id) return;
    await this.own.copyFrom(new SessionFiles(this.project.folder, this.#savedId, this.project));
    this.save();
  }

  /** Picks up what other processes have written. */
  async refresh(): Promise<void> {
    // This runs before every request, and most projects have no folder.
    const hasFolder = existsSync(this.project.folder.path);
    if (hasFolder || this.#hadFolder) await this.#readFiles();
    this.#hadFolder = hasFolder;
    const held = await this.#session.features.stateOf(ruleWatch).bans(this.project.folder.place);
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
    this.#session.save(SESSION_BANS_ENTRY, { sessionId: this.own.id, bans });
  }

  /** Going back in the session's tree lifts no ban, so the new branch gets the record too. */
  saveOnNewBranch(): void {
    if (this.#savedId === undefined) return;
    const saved = savedBans(this.#session.history());
    if (saved?.sessionId !== this.own.id || saved.bans.join("\0") !== this.sessionBans.join("\0")) this.save();
  }

  /** The same array until a list changes, or `afresh` has folders listed and consent looked up again. */
  async pinned(afresh: boolean): Promise<readonly PinnedFile[]> {
    const { own, project } = this;
    if (!afresh && own.lists.every(({ items }, at) => items === this.#pinSources[at])) return this.#pinned;
    const waiting = await this.#waitingPins();
    await this.#addMissingFingerprints(waiting);
    this.#pinSources = own.lists.map(({ items }) => items);
    const listing = { removed: this.removed, waiting };
    this.#pinned = await filesOfAll(own.pins.pins, project.allPins, project.folder.place, listing);
    return this.#pinned;
  }

  /** Gives a fingerprint to each range that came without one. */
  async #addMissingFingerprints(waiting: ReadonlyMap<string, string>): Promise<void> {
    const { own, project } = this;
    const given = (pin: Pin): string | undefined => givenText(this.#session.edits.ofKind("pin"), pinId(pin));
    const shared = project.pins.pins.filter(
      (pin) => !waiting.has(pinId(pin)) && staysInside(pin, project.folder.place),
    );
    await own.pins.addMissingFingerprints(own.pins.pins, given);
    await project.pins.addMissingFingerprints(shared, given);
  }

  async #readFiles(): Promise<void> {
    for (const file of this.own.lists) {
      await file.refresh();
      if (file.problem) this.#session.warnOnce(`${file.problem} What could be read still applies.`);
    }
  }

  /** One notice stands for them all. */
  async #waitingPins(): Promise<Map<string, string>> {
    const { path } = this.project.folder;
    const isTrusted = this.#session.harness.isProjectTrusted();
    const waiting = await waitingPins(this.project, isTrusted);
    if (waiting.size > 0)
      this.#session.warnOnce(
        isTrusted
          ? `Ignoring the pins that Git tracks in ${path} until you confirm with /jev trust.`
          : `Ignoring the pins in ${path} until the host trusts this project.`,
      );
    return waiting;
  }
}
