import { MAX_SESSIONS, promptLimit, recentPrompts, recurringReport } from "../../review/report.ts";
import type { Reviewers } from "../../review/reviewer.ts";
import { type Branch, openSession } from "../../session/file.ts";
import { findSessions } from "../../session/find.ts";
import type { Session } from "../session.ts";
import { askSideModel } from "../side-model.ts";

/** A fault in the settings may have hidden a redaction. */
export function hasJudge({ judge, loaded }: Session): boolean {
  return judge !== undefined && loaded.valid;
}

export function reviewersOf(session: Session, signal: AbortSignal): Reviewers {
  const { context, config, redact } = session;
  return {
    judge: hasJudge(session) ? session.judge : undefined,
    redact,
    signal,
    askModel: (instructions, text) =>
      askSideModel(context, { model: config.aasm.model, instructions, text, redact, signal }),
  };
}

async function* branchesOf(session: Session): AsyncGenerator<Branch> {
  const { sessionManager } = session.context;
  const own = sessionManager.getSessionFile?.();
  const folder = sessionManager.getSessionDir?.();
  yield () => [...session.branch()];
  const paths = await findSessions({ ...session.place, env: process.env }, folder ? [folder] : []);
  for (const path of paths.filter((each) => each !== own).slice(0, MAX_SESSIONS - 1)) {
    const past = await openSession(path).catch(() => undefined);
    if (past) yield past.branch;
  }
}

export async function reportOn(session: Session, limit: number | undefined, signal: AbortSignal): Promise<string[]> {
  const reviewers = reviewersOf(session, signal);
  return recurringReport(await recentPrompts(branchesOf(session), promptLimit(limit)), reviewers);
}
