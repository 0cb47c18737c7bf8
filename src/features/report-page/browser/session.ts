// One session: its chart and its requests.
import type { PageRequest, PageSession } from "../data.ts";
import { breakText, type Chart, contextChart } from "./chart.ts";
import { button, disclosure, element, type PagedList, pagedList, section } from "./dom.ts";
import { labelledMark, type MarkKind, markKindOf } from "./marks.ts";
import { requestView } from "./request.ts";
import { count, dotted, shortestWhen, type When } from "./words.ts";

const REQUESTS_A_PAGE = 100;
const LEGEND: readonly MarkKind[] = [
  "edit",
  "passed",
  "failed",
  "unknown",
  "commit",
  "note",
  "claim",
  "card",
  "compaction",
];

interface Filter {
  readonly label: string;
  keeps(request: PageRequest): boolean;
}

function having(label: string, ...kinds: readonly MarkKind[]): Filter {
  return { label, keeps: ({ events }) => events.some((event) => kinds.includes(markKindOf(event))) };
}

const ALL: Filter = { label: "All", keeps: () => true };
const FILTERS = [
  ALL,
  having("Edits or checks", "edit", "passed", "failed", "unknown"),
  having("Failures", "failed"),
  having("Notes or cards", "note", "card"),
];

export class SessionView {
  readonly root: HTMLElement;
  readonly session: PageSession;
  readonly #when: When;
  readonly #chart: Chart | undefined;
  readonly #buttons = new Map<Filter, HTMLButtonElement>();
  readonly #rows = element("div", "panel flush");
  #list: PagedList | undefined;

  constructor(session: PageSession) {
    const { context, requests, copiedRequests } = session;
    this.session = session;
    this.#when = shortestWhen(requests.map(({ start }) => start));
    this.#chart = context.length > 1 ? contextChart(context, this.#when, (number) => this.open(number)) : undefined;
    for (const filter of FILTERS) {
      const kept = requests.filter(filter.keeps).length;
      const made = button(`${filter.label} (${kept})`, () => this.#show(filter));
      made.disabled = kept === 0;
      this.#buttons.set(filter, made);
    }
    this.#show(ALL);
    const noChart = element("p", "muted", "This session does not count the tokens of each call to the model.");
    this.root = element(
      "div",
      "",
      section("Context and cache", element("div", "panel", this.#chart?.root ?? noChart, this.#breaks())),
      section(
        "Requests",
        element(
          "div",
          "toolbar",
          element("div", "filters", ...this.#buttons.values()),
          element("p", "legend", ...LEGEND.map((kind) => labelledMark(kind))),
        ),
        this.#rows,
        copiedRequests > 0 &&
          element("p", "muted", `Left out: ${count(copiedRequests, "request")} that an earlier session holds too.`),
      ),
    );
  }

  /** Opens a request's timeline, and moves the focus to it. */
  open(number: number): void {
    if (this.#buttons.get(ALL)?.ariaPressed !== "true") this.#show(ALL);
    const row = this.#list?.reveal(this.session.requests.findIndex((request) => request.number === number));
    if (!(row instanceof HTMLDetailsElement)) return;
    row.open = true;
    row.querySelector("summary")?.focus();
    row.scrollIntoView();
  }

  destroy(): void {
    this.#chart?.destroy();
    this.root.remove();
  }

  #show(filter: Filter): void {
    for (const [each, made] of this.#buttons) made.ariaPressed = String(each === filter);
    this.#list = pagedList(this.session.requests.filter(filter.keeps), REQUESTS_A_PAGE, (request) =>
      requestView(request, this.#when),
    );
    this.#rows.replaceChildren(this.#list.root);
  }

  #breaks(): HTMLElement | false {
    const breaks = this.session.context.flatMap(({ request, time, cacheBreak }) =>
      cacheBreak ? dotted(`Request ${request}`, this.#when(time), breakText(cacheBreak)) : [],
    );
    const list = (): HTMLElement[] => [element("ul", "plain", ...breaks.map((text) => element("li", "", text)))];
    return breaks.length > 0 && disclosure("breaks", [count(breaks.length, "cache break")], list);
  }
}
