import type { HistoryStream } from "../../runtime/archive.ts";
import type { Session } from "../../runtime/session.ts";
import { askSideModel } from "../../runtime/side-model.ts";
import { MAX_SESSIONS, promptLimit, recentPrompts, recurringReport } from "./report.ts";
import type { Reviewers } from "./reviewer.ts";

/** A fault in the settings may have hidden a redaction. */
export function hasJudge({ judge, loaded }: Session): boolean {
  return judge !== undefined && loaded.valid;
}

export function reviewersOf(session: Session, signal: AbortSignal): Reviewers {
  const { harness, config, redact } = session;
  return {
    judge: hasJudge(session) ? session.judge : undefined,
    redact,
    signal,
    askModel: (instructions, text) =>
      askSideModel(harness, { model: config.aasm.model, instructions, text, redact, signal }),
  };
}

async function* historiesOf(session: Session): AsyncGenerator<HistoryStream> {
  const { archive, place, env } = session.harness;
  yield () => [...session.history()];
  const found = (await archive?.find({ ...place, env })) ?? [];
  for (const { path } of found.filter((each) => each.path !== archive?.currentPath).slice(0, MAX_SESSIONS - 1)) {
    const past = await archive?.open(path).catch(() => undefined);
    if (past) yield past.history;
  }
}

export async function reportOn(session: Session, limit: number | undefined, signal: AbortSignal): Promise<string[]> {
  const reviewers = reviewersOf(session, signal);
  return recurringReport(await recentPrompts(historiesOf(session), promptLimit(limit)), reviewers);
}
