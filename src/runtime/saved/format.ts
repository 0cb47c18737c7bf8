// Makes a `SessionArchive` of what an adapter knows about its harness's files.
import { readdir, stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import type { Vocabulary } from "../../evidence/vocabulary.ts";
import { undefinedIfAbsent } from "../../lib/files/read.ts";
import type { Surroundings } from "../../lib/surroundings.ts";
import { errorMessage } from "../../lib/text/error.ts";
import type { HistoryItem } from "../../transcript/history.ts";
import { type FoundSession, newestFirst, type SavedSession, type SessionArchive } from "../archive.ts";
import { journalPath, withJournal } from "../journal.ts";
import { requireFile } from "./lines.ts";

type Contents = Pick<SavedSession, "history" | "tools" | "warning">;

/** What is known of a session before its messages are read. */
export interface ListedSession extends FoundSession, Pick<SavedSession, "cwd" | "isFork"> {
  /** The harness's own, which also names our journal. */
  readonly id: string;
  /** Present in a subagent's session. */
  readonly parentId?: string;
  read(): Promise<Contents>;
}

export interface SessionFormat extends Pick<SessionArchive, "name" | "installedSkills"> {
  /** Names its folder of journals. */
  readonly journal: string;
  readonly vocabulary: Vocabulary;
  /** It has moved sessions to a new store, and left them in the old one too. */
  readonly leavesCopies?: boolean;
  /** The files that may hold this working directory's sessions, and those of their subagents. */
  files(around: Surroundings): Promise<string[]>;
  /** The files near this one that may hold its subagents' sessions. */
  filesBeside?(file: string): Promise<string[]>;
  /** None for a file of another kind. */
  sessionsIn(file: string): Promise<ListedSession[]>;
}

/** The path of one session in a file that holds many. */
export function pathWithin(file: string, id: string): string {
  return `${file}#${id}`;
}

export async function fileOf(path: string): Promise<string> {
  const file = path.replace(/#[^#/\\]+$/, "");
  return file === path || (await stat(path).catch(undefinedIfAbsent)) ? path : file;
}

/** Follows no link to a folder, so it cannot go round in a circle. */
export async function filesUnder(folder: string, named: RegExp): Promise<string[]> {
  const found: string[][] = [];
  for (const entry of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
    const path = join(folder, entry.name);
    if (entry.name === "node_modules") continue;
    if (entry.isDirectory()) found.push(await filesUnder(path, named));
    else if (named.test(entry.name)) found.push([path]);
  }
  return found.flat().sort();
}

/** For a session whose items are all in memory. */
export function contentsOf(items: readonly HistoryItem[], warning?: string): Contents {
  const tools = new Set(items.flatMap((item) => (item.kind === "result" ? item.call.tool : [])));
  return { history: () => items, tools, warning };
}

/** It lists each file once, so make a new one for each command. */
export class FormatArchive implements SessionArchive {
  readonly name: string;
  readonly installedSkills: SessionArchive["installedSkills"];
  readonly #format: SessionFormat;
  readonly #around: Surroundings;
  readonly #warn: (message: string) => void;
  readonly #byFile = new Map<string, Promise<ListedSession[]>>();
  readonly #warned = new Set<string>();

  /** `warn` is told of each file that a search could not read. */
  constructor(format: SessionFormat, around: Surroundings, warn: (message: string) => void) {
    this.name = format.name;
    this.installedSkills = format.installedSkills;
    this.#format = format;
    this.#around = around;
    this.#warn = warn;
  }

  async recognises(path: string): Promise<boolean> {
    return (await this.#inFile(await fileOf(path))).length > 0;
  }

  async open(named: string): Promise<SavedSession> {
    const listed = newestFirst(await this.#at(named));
    const session = listed.find(({ parentId }) => parentId === undefined) ?? listed[0];
    if (session === undefined)
      throw new Error(`There is no ${this.name} session at ${named}. Check the id after the #.`);
    const { path, id, cwd, isFork, parentId } = session;
    const { history, tools, warning } = await session.read();
    const journal = journalPath(this.#around.home, this.#format.journal, id);
    return {
      path,
      cwd,
      vocabulary: this.#format.vocabulary,
      history: () => withJournal(journal, history()),
      tools,
      isSubagent: parentId !== undefined,
      isFork,
      warning,
    };
  }

  async find(around: Surroundings): Promise<FoundSession[]> {
    const sessions = await this.#inFiles(await this.#format.files(around));
    const isHere = (cwd: string | undefined): boolean => cwd !== undefined && resolve(cwd) === resolve(around.cwd);
    return sessions.filter(({ cwd, parentId }) => parentId === undefined && isHere(cwd));
  }

  async sessionsAt(path: string): Promise<string[]> {
    const sessions = await this.#at(path);
    return sessions.length === 0 ? [path] : sessions.map((session) => session.path);
  }

  async subagentsOf(paths: readonly string[]): Promise<string[]> {
    if (paths.length === 0) return [];
    const files = new Set(await this.#format.files(this.#around));
    const family = new Set<string>();
    for (const path of paths) {
      const file = await fileOf(path);
      for (const near of [file, ...((await this.#format.filesBeside?.(file)) ?? [])]) files.add(near);
      for (const { id } of await this.#at(path)) family.add(id);
    }
    const sessions = await this.#inFiles([...files]);
    const children: string[] = [];
    // The set grows as it is walked, which reaches the subagents of subagents.
    for (const parent of family) {
      for (const { id, path } of sessions.filter(({ parentId }) => parentId === parent)) {
        family.add(id);
        children.push(path);
      }
    }
    return children;
  }

  async #at(path: string): Promise<ListedSession[]> {
    const file = await fileOf(path);
    return (await this.#inFile(file)).filter((session) => file === path || path === pathWithin(file, session.id));
  }

  #inFile(file: string): Promise<ListedSession[]> {
    const sessions = this.#byFile.get(file) ?? requireFile(file).then(() => this.#format.sessionsIn(file));
    this.#byFile.set(file, sessions);
    return sessions;
  }

  async #inFiles(files: readonly string[]): Promise<ListedSession[]> {
    const found = new Map<string, ListedSession>();
    for (const file of files) {
      try {
        for (const session of await this.#inFile(file)) {
          const key = this.#format.leavesCopies ? session.id : session.path;
          if (session.savedAt > (found.get(key)?.savedAt ?? -1)) found.set(key, session);
        }
      } catch (error) {
        if (!this.#warned.has(file)) this.#warn(`Passed over a file of ${this.name}: ${errorMessage(error)}`);
        this.#warned.add(file);
      }
    }
    return newestFirst([...found.values()]);
  }
}
