import type { Feature } from "../../runtime/feature.ts";
import type { Session } from "../../runtime/session.ts";
import { UsageTally } from "./report.ts";
import { reportLines, sessionCount } from "./report-lines.ts";
import { reportOnSaved } from "./saved-sessions.ts";

async function showReport(session: Session, argument: string): Promise<string[]> {
  const { config, place } = session;
  const { archive, env } = session.harness;
  if (argument === "all" && archive) {
    const warnings: string[] = [];
    const warn = (message: string): void => void warnings.push(message);
    const saved = await reportOnSaved({ ...place, env, archive, config, paths: [], warn });
    return [...reportLines(saved, `this project's ${sessionCount(saved)}`), ...warnings];
  }
  if (argument !== "")
    throw new Error("Use /jev report for this branch, or /jev report all for this project's saved sessions.");
  const tally = new UsageTally(config, place.home);
  await tally.add({ ...place, history: () => [...session.history()] });
  return reportLines(tally.report, "this branch (/jev report all adds other sessions and subagents)");
}

export const report: Feature<Session> = {
  start: (session) => session,
  commands: {
    report: {
      group: "record",
      takes: "[all]",
      about: "add up notes, waits and cost",
      choices: () => ["all"],
      run: showReport,
    },
  },
};
