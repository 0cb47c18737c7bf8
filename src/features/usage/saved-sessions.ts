import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { openSession, readHeader } from "../../adapters/pi/sessions/file.ts";
import { findSessions } from "../../adapters/pi/sessions/find.ts";
import type { Config } from "../../config/schema.ts";
import { undefinedIfAbsent } from "../../lib/files/read.ts";
import { typedPath } from "../../lib/paths/resolve.ts";
import type { Surroundings } from "../../lib/surroundings.ts";
import { errorMessage } from "../../lib/text/error.ts";
import { oneLine } from "../../lib/text/terminal.ts";
import { type Report, Tally } from "./report.ts";

/** Where OmO keeps its subagents' sessions, inside the project. */
const OMO_CHILDREN = join(".omo", "senpi-task", "children");

interface ReportOptions extends Surroundings {
  readonly config: Config;
  /** Session files, or folders of them. None means this project's sessions. */
  readonly paths: readonly string[];
  /** Gets one line that is safe to print. */
  readonly warn: (message: string) => void;
}

/** Follows no link, so it cannot go round in a circle. */
async function sessionsUnder(folder: string): Promise<string[]> {
  const found: string[] = [];
  for (const entry of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) found.push(...(await sessionsUnder(path)));
    // Other logs share the extension.
    else if (path.endsWith(".jsonl") && (await readHeader(path).catch(() => undefined))) found.push(path);
  }
  return found.sort();
}

async function sessionsAt(path: string): Promise<string[]> {
  if ((await stat(path).catch(undefinedIfAbsent))?.isDirectory()) return sessionsUnder(path);
  await readHeader(path);
  return [path];
}

/** Reads one session at a time, and writes nothing. Rejects, with a message for the user, on a path that is no session. */
export async function reportOnSaved(options: ReportOptions): Promise<Report> {
  const { config, cwd, home, paths, warn } = options;
  const own: string[] = paths.length > 0 ? [] : (await findSessions(options)).reverse();
  for (const path of paths) own.push(...(await sessionsAt(typedPath(path, options))));
  const children = new Set(paths.length > 0 ? [] : await sessionsUnder(join(cwd, OMO_CHILDREN)));
  // Other hosts keep them in a folder named after the parent's file.
  for (const path of own) for (const child of await sessionsUnder(path.replace(/\.jsonl$/, ""))) children.add(child);

  const tally = new Tally(config, home);
  for (const path of new Set([...own, ...children])) {
    try {
      const session = await openSession(path);
      if (session.warning) warn(oneLine(session.warning));
      const isSubagent = children.has(path) || path.includes(OMO_CHILDREN);
      await tally.add({ cwd: session.cwd ?? cwd, branch: session.branch, isSubagent });
    } catch (error) {
      warn(oneLine(`Could not read all of ${path}: ${errorMessage(error)}`));
    }
  }
  return tally.report;
}
