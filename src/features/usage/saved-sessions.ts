import type { Config } from "../../config/schema.ts";
import type { Surroundings } from "../../lib/surroundings.ts";
import { errorMessage } from "../../lib/text/error.ts";
import { oneLine } from "../../lib/text/terminal.ts";
import { listSessions, type SessionArchive } from "../../runtime/archive.ts";
import { type Report, UsageTally } from "./report.ts";

interface ReportOptions extends Surroundings {
  readonly archive: SessionArchive;
  readonly config: Config;
  /** Session files, or folders of them. None means this project's sessions. */
  readonly paths: readonly string[];
  /** Gets one line that is safe to print. */
  readonly warn: (message: string) => void;
}

/** Reads one session at a time, and writes nothing. Rejects, with a message for the user, on a path that is no session. */
export async function reportOnSaved(options: ReportOptions): Promise<Report> {
  const { archive, config, cwd, home, paths, warn } = options;
  const tally = new UsageTally(config, home);
  for (const { path, isSubagent } of await listSessions(archive, paths, options)) {
    try {
      const session = await archive.open(path);
      if (session.warning) warn(oneLine(session.warning));
      await tally.add({ ...session, cwd: session.cwd ?? cwd, isSubagent: isSubagent || session.isSubagent });
    } catch (error) {
      warn(oneLine(`Could not read all of ${path}: ${errorMessage(error)}`));
    }
  }
  return tally.report;
}
