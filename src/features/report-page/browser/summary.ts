// The top of the page: what was found, and what the plugin cost and saved.
import { withCommas } from "../../../lib/text/words.ts";
import type { CheckStatus, LedgerLine, PageData, Totals } from "../data.ts";
import { type Child, element, section } from "./dom.ts";
import { labelledMark, MARKS } from "./marks.ts";
import { count, day, dotted } from "./words.ts";

const STATUSES: readonly CheckStatus[] = ["passed", "failed", "unknown"];

export function header({ title, totals, sessions, unreadableSessions }: PageData): HTMLElement {
  const times = sessions.flatMap(({ requests }) => requests.flatMap(({ start }) => start ?? [])).sort((a, b) => a - b);
  const undrawn = totals.sessions - sessions.length;
  const about = dotted(
    count(totals.sessions, "session"),
    ...new Set(sessions.map(({ harness }) => harness)),
    undrawn === 0 && [...new Set([day(times[0]), day(times.at(-1))])].join(" to "),
    undrawn > 0 && `the oldest ${undrawn} counted, but not drawn`,
    unreadableSessions > 0 && `${unreadableSessions} more could not be read`,
  );
  return element(
    "header",
    "",
    element("p", "eyebrow", "Jev report"),
    element("h1", "", element("bdi", "", title || "Sessions")),
    element("p", "muted", about),
  );
}

function finding({ cards, requests, checks }: Totals): HTMLElement {
  const headline = cards > 0 ? `${count(cards, "card")} to look at` : `No card in ${count(requests, "request")}`;
  const detail = [
    "Jev gives a card when a run ends on a false claim, a hidden failure or a weakened check.",
    checks.unknown > 0 && `${count(checks.unknown, "check")} proved nothing, as when a pipe hides the exit status.`,
  ];
  return element(
    "div",
    cards > 0 ? "finding has-cards" : "finding",
    element("h2", "", headline),
    element("p", "", detail.filter(Boolean).join(" ")),
  );
}

function tile(label: string, value: string, ...detail: readonly Child[]): HTMLElement {
  const figure = element("dd", "", element("span", "figure", value), element("div", "muted", ...detail));
  return element("div", "tile", element("dt", "", label), figure);
}

function checksTile({ checks }: Totals): HTMLElement {
  const present = STATUSES.filter((status) => checks[status] > 0);
  const parts = present.map((status) => {
    const part = element("span", status);
    part.style.flexGrow = String(checks[status]);
    return part;
  });
  const words = present.map((status) =>
    labelledMark(status, `${withCommas(checks[status])} ${MARKS[status].word.toLowerCase()}`),
  );
  const total = withCommas(checks.passed + checks.failed + checks.unknown);
  const made = tile("Checks", total, element("div", "bar", ...parts), element("p", "legend", ...words));
  made.classList.add("wide");
  return made;
}

export function summary({ totals, cacheHitRate }: PageData): HTMLElement {
  const { requests, turns, notes, replayedNotes, replayedCards, cacheBreaks } = totals;
  const tiles = element(
    "dl",
    "tiles",
    tile("Requests", withCommas(requests), count(turns, "turn")),
    tile("Notes to the agent", withCommas(notes), replayedNotes > 0 && `${withCommas(replayedNotes)} from the replay`),
    checksTile(totals),
    cacheHitRate === null
      ? tile("Read from the cache", "–", "no tokens counted")
      : tile("Read from the cache", `${(cacheHitRate * 100).toFixed(1)}%`, count(cacheBreaks, "cache break")),
  );
  const replay =
    "What is marked “replay” was not said at the time. It is what Jev would have said, found by playing the session again.";
  return element(
    "section",
    "",
    element("div", "panel flush", finding(totals), tiles),
    replayedNotes + replayedCards > 0 && element("p", "aside muted", replay),
  );
}

export function ledger({ totals, cost, saved }: PageData): HTMLElement {
  const title = "What Jev cost and saved";
  const { sessions, sessionsWithRecords } = totals;
  if (sessionsWithRecords === 0) {
    const where = sessions === 1 ? "this session" : "these sessions";
    return section(
      title,
      element("p", "muted", `Jev left no record in ${where}, so there is no cost or saving to show.`),
    );
  }
  const column = (heading: string, lines: readonly LedgerLine[]): HTMLElement => {
    const rows = lines.flatMap(({ label, value, basis }) => [
      element("dt", "", label),
      element("dd", "amount", value),
      element("dd", "basis muted", basis),
    ]);
    return element("div", "panel", element("h3", "", heading), element("dl", "ledger", ...rows));
  };
  return section(
    title,
    element("div", "columns", column("Cost", cost), column("Saved", saved)),
    sessionsWithRecords < sessions &&
      element("p", "aside muted", `Jev left records in ${sessionsWithRecords} of ${count(sessions, "session")}.`),
  );
}
