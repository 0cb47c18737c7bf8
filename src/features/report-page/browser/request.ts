// One request: a row that opens into its timeline.
import type { EditEvent, PageRequest, TimelineEvent } from "../data.ts";
import { type Child, disclosure, element } from "./dom.ts";
import { cardView, checkHeading, editList, output, withCode } from "./evidence.ts";
import { labelledMark, MARKS, type MarkKind, mark, markKindOf, replayTag } from "./marks.ts";
import { count, dotted, duration, moment, type When } from "./words.ts";

/** As many marks as fit beside a request's words. The last say most about how it ended. */
const STRIP_MARKS = 12;

/** Edits in a row are one step. */
type Step = [Exclude<TimelineEvent, EditEvent>] | [EditEvent, ...EditEvent[]];

function stepsOf(events: readonly TimelineEvent[]): Step[] {
  const steps: Step[] = [];
  let edits: [EditEvent, ...EditEvent[]] | undefined;
  for (const event of events) {
    if (event.kind !== "edit") {
      edits = undefined;
      steps.push([event]);
    } else if (edits) edits.push(event);
    else {
      edits = [event];
      steps.push(edits);
    }
  }
  return steps;
}

function contentOf(step: Step): Child {
  const [event] = step;
  switch (event.kind) {
    case "edit":
      return editList(step.filter((each) => each.kind === "edit"));
    case "check":
      return event.lines.length > 0
        ? disclosure("output", [element("span", "", ...checkHeading(event))], () => [output(event)])
        : element("p", "", ...checkHeading(event));
    case "note":
      return element(
        "p",
        "",
        ...withCode(event.text),
        element("span", "tag", event.advisor),
        replayTag(event.isReplayed),
      );
    case "claim":
      return element("blockquote", "", event.text);
    case "card":
      return cardView(event);
    case "compaction":
      return element("p", "muted", "The harness replaced earlier messages with a summary.");
    case "commit":
    case "push":
      return undefined;
  }
}

function stepRow(step: Step): HTMLElement {
  const [event] = step;
  const turn = element("span", "turn muted", event.turn === 0 ? "start" : `turn ${event.turn}`);
  return element("li", "", turn, labelledMark(markKindOf(event)), element("div", "content", contentOf(step)));
}

function strip(kinds: readonly MarkKind[]): HTMLElement {
  const earlier = kinds.length - STRIP_MARKS;
  const shown = kinds.slice(-STRIP_MARKS);
  const made = element("span", "strip", earlier > 0 && element("span", "muted", `+${earlier}`), ...shown.map(mark));
  if (shown.length === 0) return made;
  made.role = "img";
  made.ariaLabel = shown.map((kind) => MARKS[kind].word).join(", ");
  return made;
}

export function requestView({ number, text, start, end, turns, events }: PageRequest, when: When): HTMLDetailsElement {
  const steps = stepsOf(events);
  const words = number === 0 ? "Before the first request" : text.trim() || "(no words)";
  const summary = [
    element("span", "number muted", String(number)),
    element("bdi", events.length > 0 ? "words" : "words muted", words),
    strip(steps.map(([event]) => markKindOf(event))),
    element("span", "time muted", when(start)),
  ];
  const took = start !== undefined && end !== undefined && end > start && duration(end - start);
  return disclosure("request", summary, () => [
    element("p", "muted", dotted(moment(start), count(turns, "turn"), took, steps.length === 0 && "no edit or check")),
    steps.length > 0 && element("ol", "events", ...steps.map(stepRow)),
  ]);
}
