import type { PageData, PageSession } from "../data.ts";
import { button, element, pagedList, section } from "./dom.ts";
import { cardView } from "./evidence.ts";
import { sessionList } from "./history.ts";
import { SessionView } from "./session.ts";
import { header, ledger, summary } from "./summary.ts";
import { dotted, moment } from "./words.ts";

/** Leaves the rest of the page within reach. */
const CARDS_A_PAGE = 5;

const data: PageData = JSON.parse(document.getElementById("data")?.textContent ?? "");
const hasMany = data.sessions.length > 1;
const sessions = sessionList(data.sessions, showSession);
const sessionPath = element("p", "aside muted path");
const sessionArea = element("div", "");
let view: SessionView | undefined;

function showSession(session: PageSession): SessionView {
  if (view?.session === session) return view;
  sessions.mark(session);
  sessionPath.textContent = hasMany ? `Drawn below: ${session.path}` : session.path;
  view?.destroy();
  view = new SessionView(session);
  sessionArea.append(view.root);
  return view;
}

function cardsSection(): HTMLElement | false {
  const cards = data.sessions.flatMap((session) =>
    session.requests.toReversed().flatMap((request) => {
      const own = request.events.filter((event) => event.kind === "card");
      return own.map((card) => ({ card, request, session }));
    }),
  );
  const list = pagedList(cards, CARDS_A_PAGE, ({ card, request, session }) => {
    const place = dotted(hasMany && session.harness, `request ${request.number}`, moment(request.start));
    return cardView(card, place, () => button("Show its request", () => showSession(session).open(request.number)));
  });
  return cards.length > 0 && section("Cards", element("div", "panel flush", list.root));
}

const limits = element("ul", "muted", ...data.limits.map((limit) => element("li", "", limit)));
document.title = dotted("Jev report", data.title);
document.body.append(
  element(
    "main",
    "",
    header(data),
    summary(data),
    cardsSection(),
    ledger(data),
    hasMany && sessions.root,
    hasMany && sessionPath,
    sessionArea,
    section("About this page", limits, !hasMany && sessionPath),
  ),
);
// A subagent's session is seldom the one that is wanted first.
const first = data.sessions.find(({ isSubagent }) => !isSubagent) ?? data.sessions[0];
if (first) showSession(first);
