import { type Branch, openSession } from "../../adapters/pi/sessions/file.ts";
import { findSessions } from "../../adapters/pi/sessions/find.ts";
import type { Session } from "../../runtime/session.ts";
import { askSideModel } from "../../runtime/side-model.ts";
import { MAX_SESSIONS, promptLimit, recentPrompts, recurringReport } from "./report.ts";
import type { Reviewers } from "./reviewer.ts";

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
