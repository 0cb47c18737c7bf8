import type { CheckStatus, PageSession, Totals } from "./data.ts";

export function totalsOf(sessions: readonly PageSession[]): Totals {
  const requests = sessions.flatMap((session) => session.requests);
  const events = requests.flatMap((request) => request.events);
  const notes = events.filter((event) => event.kind === "note");
  const cards = events.filter((event) => event.kind === "card");
  const checks = (status: CheckStatus): number =>
    events.filter((event) => event.kind === "check" && event.status === status).length;
  return {
    sessions: sessions.length,
    sessionsWithRecords: sessions.filter(({ hasRecords }) => hasRecords).length,
    requests: requests.filter(({ number }) => number > 0).length,
    turns: requests.reduce((total, { turns }) => total + turns, 0),
    checks: { passed: checks("passed"), failed: checks("failed"), unknown: checks("unknown") },
    notes: notes.length,
    replayedNotes: notes.filter(({ isReplayed }) => isReplayed).length,
    cards: cards.length,
    replayedCards: cards.filter(({ isReplayed }) => isReplayed).length,
    cacheBreaks: sessions.flatMap(({ context }) => context).filter(({ cacheBreak }) => cacheBreak).length,
  };
}
