import { stat } from "node:fs/promises";
import { join } from "node:path";
import { undefinedIfAbsent } from "../../../lib/files/read.ts";
import type { SessionArchive } from "../../../runtime/archive.ts";
import { filesUnder } from "../../../runtime/saved/format.ts";
import { OMO_CHILDREN, openSession, readHeader } from "./file.ts";
import { findSessions } from "./find.ts";
import { installedSkills } from "./installed-skills.ts";

async function isSession(path: string): Promise<boolean> {
  return (await readHeader(path).catch(() => undefined)) !== undefined;
}

async function sessionsUnder(folder: string): Promise<string[]> {
  const found: string[] = [];
  // Other logs share the extension.
  for (const path of await filesUnder(folder, /\.jsonl$/)) if (await isSession(path)) found.push(path);
  return found;
}

/** The sessions of pi, senpi and OmO. `running` says where a live session is saved, which a flag may have chosen. */
export function piArchive(running: { readonly path?: string; readonly folder?: string } = {}): SessionArchive {
  return {
    name: "OmO, senpi or pi",
    currentPath: running.path,
    recognises: isSession,
    open: openSession,
    find: (around) => findSessions(around, running.folder ? [running.folder] : []),
    installedSkills,
    async sessionsAt(path) {
      if ((await stat(path).catch(undefinedIfAbsent))?.isDirectory()) return sessionsUnder(path);
      await readHeader(path);
      return [path];
    },
    async subagentsOf(paths, cwd) {
      // Hosts other than OmO keep them in a folder named after the parent's file.
      const folders = [...(cwd ? [join(cwd, OMO_CHILDREN)] : []), ...paths.map((path) => path.replace(/\.jsonl$/, ""))];
      const children: string[] = [];
      for (const folder of folders) children.push(...(await sessionsUnder(folder)));
      return children;
    },
  };
}
