import { cut } from "../../../lib/text/cut.ts";
import type { PageData, PageSession } from "../data.ts";
import { totalsOf } from "../totals.ts";
import { button, element, pagedList, section } from "./dom.ts";
import { cardView } from "./evidence.ts";
import { SessionView } from "./session.ts";
import { header, ledger, summary } from "./summary.ts";
import { count, dotted, moment } from "./words.ts";

const CARDS_A_PAGE = 10;
/** Enough of a session's first request to know it by. */
const OPENING_CHARS = 50;

const data: PageData = JSON.parse(document.getElementById("data")?.textContent ?? "");

function sessionLabel(session: PageSession): string {
  const { requests, cards } = totalsOf([session]);
  const [first] = session.requests;
  return dotted(
    moment(first?.start),
    session.harness,
    session.isSubagent && "subagent",
    count(requests, "request"),
    cards > 0 && count(cards, "card"),
    cut(first?.text ?? "", OPENING_CHARS),
  );
}

const picker = element("select", "", ...data.sessions.map((session) => element("option", "", sessionLabel(session))));
picker.ariaLabel = "Session";
picker.addEventListener("change", () => showSession(picker.selectedIndex));
const sessionPath = element("p", "aside muted path");
const sessionArea = element("div", "");
let view: SessionView | undefined;

function showSession(index: number): void {
  const session = data.sessions[index];
  if (session === undefined) return;
  picker.selectedIndex = index;
  sessionPath.textContent = session.path;
  view?.destroy();
  view = new SessionView(session);
  sessionArea.append(view.root);
}

function cardsSection(): HTMLElement | false {
  const cards = data.sessions.flatMap(({ requests }, sessionIndex) =>
    requests.toReversed().flatMap((request) => {
      const own = request.events.filter((event) => event.kind === "card");
      return own.map((card) => ({ card, request, sessionIndex }));
    }),
  );
  const list = pagedList(cards, CARDS_A_PAGE, ({ card, request, sessionIndex }) => {
    const openRequest = (): void => {
      if (picker.selectedIndex !== sessionIndex) showSession(sessionIndex);
      view?.open(request.number);
    };
    const place = dotted(`request ${request.number}`, moment(request.start));
    return cardView(card, place, () => button("Show its request", openRequest));
  });
  return cards.length > 0 && section("Cards", element("div", "panel flush", list.root));
}

const hasMany = data.sessions.length > 1;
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
    hasMany && section("Session", picker, sessionPath),
    sessionArea,
    section("About this page", limits, !hasMany && sessionPath),
  ),
);
// A subagent's session is seldom the one that is wanted first.
const firstOwn = data.sessions.findIndex(({ isSubagent }) => !isSubagent);
showSession(Math.max(0, firstOwn));
