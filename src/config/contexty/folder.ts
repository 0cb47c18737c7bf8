import { lstat } from "node:fs/promises";
import { join } from "node:path";
import { undefinedIfAbsent } from "../../lib/files/read.ts";
import { updateFile } from "../../lib/files/write.ts";
import type { Place } from "../../lib/paths/place.ts";
import { digest } from "../../lib/text/digest.ts";
import { nearestFolderWith } from "../project.ts";

const NAME = ".contexty";
/** The .gitignore in `sessions/`. It ignores itself too, so `git status` stays clean, and project pins and bans can still be committed. */
const IGNORE_ALL = "# Session data stays on this machine.\n*\n";
const PLAIN_ID = /^\w[\w.-]{0,127}$/;

/** A project's `.contexty/`, which need not exist. */
export interface ContextyFolder {
  readonly path: string;
  /** Paths in its files resolve against this, whose `cwd` is the project's root. */
  readonly place: Place;
}

/** The nearest one from `cwd` up to the Git root, or else where it would be made. */
export async function findFolder({ cwd, home }: Place): Promise<ContextyFolder> {
  const root = await nearestFolderWith(NAME, cwd);
  return { path: join(root, NAME), place: { cwd: root, home } };
}

export function sessionsPath(folder: ContextyFolder): string {
  return join(folder.path, "sessions");
}

export function sessionPath(folder: ContextyFolder, sessionId: string): string {
  return join(sessionsPath(folder), PLAIN_ID.test(sessionId) ? sessionId : `id-${digest(sessionId)}`);
}

/** Call before any write. An ignore file that is already there is the user's, and is left alone. */
export async function prepareFolder(folder: ContextyFolder): Promise<void> {
  const ignoreFile = join(sessionsPath(folder), ".gitignore");
  for (const path of [folder.path, sessionsPath(folder)]) {
    // A cloned repository could point either at a place that is shared or committed.
    const entry = await lstat(path).catch(undefinedIfAbsent);
    if (entry && !entry.isDirectory()) throw new Error(`${path} is a link or a file. Make it a plain folder.`);
  }
  if (!(await lstat(ignoreFile).catch(undefinedIfAbsent))) await updateFile(ignoreFile, (text) => text ?? IGNORE_ALL);
}
