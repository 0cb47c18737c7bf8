// A project's sessions, a row each, of which one is drawn below.
import type { PageSession } from "../data.ts";
import { totalsOf } from "../totals.ts";
import { element, pagedList, section } from "./dom.ts";
import { labelledMark, MARKS } from "./marks.ts";
import { count, dotted, moment } from "./words.ts";

/** Leaves the chosen session's chart within a screen of its row. */
const SESSIONS_A_PAGE = 8;

export interface SessionList {
  readonly root: HTMLElement;
  mark(chosen: PageSession): void;
}

function sessionRow(session: PageSession): HTMLButtonElement {
  const { requests, checks, cards, cacheBreaks } = totalsOf([session]);
  const first = session.requests.find(({ number }) => number > 0) ?? session.requests[0];
  const about = dotted(
    moment(first?.start),
    session.harness,
    session.isSubagent && "subagent",
    count(requests, "request"),
    cacheBreaks > 0 && count(cacheBreaks, "cache break"),
  );
  const outcomes = (["passed", "failed"] as const).map(
    (status) => checks[status] > 0 && labelledMark(status, `${checks[status]} ${MARKS[status].word.toLowerCase()}`),
  );
  return element(
    "button",
    "session",
    element("span", "grow", element("bdi", "words", first?.text || "(no words)"), element("span", "muted", about)),
    element("span", "legend", ...outcomes, cards > 0 && labelledMark("card", count(cards, "card"))),
  );
}

export function sessionList(sessions: readonly PageSession[], choose: (session: PageSession) => void): SessionList {
  const list = pagedList(sessions, SESSIONS_A_PAGE, (session) => {
    const row = sessionRow(session);
    row.ariaPressed = "false";
    row.addEventListener("click", () => choose(session));
    return row;
  });
  return {
    root: section("Sessions", element("div", "panel flush sessions", list.root)),
    mark(chosen) {
      list.root.querySelector('[aria-pressed="true"]')?.setAttribute("aria-pressed", "false");
      list.reveal(sessions.indexOf(chosen))?.setAttribute("aria-pressed", "true");
    },
  };
}
