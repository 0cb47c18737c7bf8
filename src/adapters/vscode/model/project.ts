import { existsSync } from "node:fs";
import { basename } from "node:path";
import type { ContextyFolder } from "../../../config/contexty/folder.ts";
import type { Part } from "../../../features/pins/files/parts.ts";
import {
  listSessions,
  SessionFiles,
  type SessionInfo,
  sessionsStamp,
} from "../../../features/pins/files/session-files.ts";
import { groupBy } from "../../../lib/group-by.ts";
import { realPath } from "../../../lib/paths/resolve.ts";
import { errorMessage } from "../../../lib/text/error.ts";
import { oneLine } from "../../../lib/text/terminal.ts";
import { isShown, pathKey } from "./tree.ts";

/** A session as it was last read. An edit is made against one of these, so it reaches the session that the user saw. */
export interface SessionSnapshot {
  readonly folder: ContextyFolder;
  readonly files: SessionFiles;
  readonly title: string;
  readonly parts: readonly Part[];
}

export function sessionTitle({ id, title }: SessionInfo): string {
  return oneLine(title ?? "") || id;
}

/** One `.contexty/` folder, and the session of it that is shown. */
export class Project {
  readonly folder: ContextyFolder;
  readonly name: string;
  /** The session that the user picked. Without one, the latest is followed. */
  chosen: string | undefined;
  isOn = false;
  sessions: readonly SessionInfo[] = [];
  shown: SessionSnapshot | undefined;
  /** Why `shown` may be out of date. */
  problem: string | undefined;
  #byPath = new Map<string, Part[]>();
  #stamp: string | undefined;

  constructor(folder: ContextyFolder) {
    this.folder = folder;
    this.name = basename(folder.place.cwd);
  }

  /** Reads the session after a change or with `force`, and says whether it did. Never rejects. One call at a time. */
  async refresh(force = false): Promise<boolean> {
    this.isOn = existsSync(this.folder.path);
    const outer = [this.isOn, this.chosen, await sessionsStamp(this.folder)].join();
    if (!force && this.#stamp === outer + (this.shown?.files.stamp ?? "")) return false;
    this.#stamp = outer;
    try {
      await this.#select();
      // Taken before the read, so that a write during it is seen next time.
      this.#stamp += this.shown?.files.stamp ?? "";
      await this.#read();
    } catch (error) {
      this.problem = errorMessage(error);
    }
    this.#byPath = groupBy(this.shown?.parts ?? [], ({ path }) => path && pathKey(path));
    return true;
  }

  /** The parts of an open document, which the editor may know by a link. */
  partsOf(path: string): Part[] {
    return [...new Set([path, realPath(path)].map(pathKey))].flatMap((key) => this.#byPath.get(key) ?? []);
  }

  async #select(): Promise<void> {
    this.sessions = await listSessions(this.folder);
    const session = this.sessions.find(({ id }) => id === this.chosen) ?? this.sessions[0];
    const last = this.shown?.files.id === session?.id ? this.shown : undefined;
    this.shown = session && {
      folder: this.folder,
      files: last?.files ?? new SessionFiles(this.folder, session.id),
      title: sessionTitle(session),
      parts: last?.parts ?? [],
    };
  }

  /** If the export is broken, this rejects and the last good parts stay, less what has been removed since. */
  async #read(): Promise<void> {
    this.problem = undefined;
    if (!this.shown) return;
    const { files, parts } = this.shown;
    const removed = new Set(await files.blacklist.refresh());
    this.shown = { ...this.shown, parts: parts.filter(({ id }) => !removed.has(id)) };
    // The editor refuses a tree in which two rows have one id.
    const byId = new Map((await files.parts()).map((part) => [part.id, part]));
    this.shown = { ...this.shown, parts: [...byId.values()].filter(isShown) };
    this.problem = files.lists.find(({ problem }) => problem)?.problem;
  }
}
