// A card, and what it rests on.
import type { CardEvent, CardEvidence, CheckEvent, EditEvent, FileChange } from "../data.ts";
import { type Child, disclosure, element } from "./dom.ts";
import { labelledMark, mark, replayTag } from "./marks.ts";
import { count, dotted } from "./words.ts";

export const REASONS: Readonly<Record<CardEvent["reasons"][number], string>> = {
  claim: "False or unproven claim",
  weakened: "Weakened check",
  failure: "Unmentioned failure",
  commit: "Commit over a failure",
  requirements: "Unchecked requirement",
};

/** Our sentences put commands in backticks. */
export function withCode(sentence: string): Child[] {
  return sentence.split(/`([^`]+)`/).map((part, index) => (index % 2 === 1 ? element("code", "", part) : part));
}

export function checkHeading({ command, remark }: CheckEvent): Child[] {
  return [element("code", "", command), remark && element("span", "muted", ` ${remark}`)];
}

export function output({ lines }: CheckEvent): HTMLElement | false {
  return lines.length > 0 && element("pre", "", lines.join("\n"));
}

/** Each file once, with how often it was changed. */
export function editList(edits: readonly EditEvent[]): HTMLElement {
  const rows = new Map<string, { edit: EditEvent; path: string; times: number }>();
  for (const edit of edits) {
    for (const path of edit.paths) {
      const key = JSON.stringify([edit.verb, path, edit.command]);
      rows.set(key, { edit, path, times: (rows.get(key)?.times ?? 0) + 1 });
    }
  }
  const items = Array.from(rows.values(), ({ edit, path, times }) =>
    element(
      "li",
      "",
      element("span", "muted", `${edit.verb} `),
      element("bdi", "path", path),
      times > 1 && element("span", "muted", ` ×${times}`),
      edit.command && element("code", "by", edit.command),
    ),
  );
  return element("ul", "plain", ...items);
}

function diff({ path, removed, added, moreLines }: FileChange): HTMLElement {
  const lines = [
    ...removed.map((line) => element("del", "", `− ${line}`)),
    ...added.map((line) => element("ins", "", `+ ${line}`)),
  ];
  return element(
    "div",
    "diff",
    element("bdi", "path", path),
    lines.length > 0 ? element("pre", "", ...lines) : element("p", "muted", "The session does not hold these lines."),
    moreLines > 0 && element("p", "muted", `And ${count(moreLines, "more changed line")}.`),
  );
}

function check(event: CheckEvent): Child[] {
  return [element("p", "", labelledMark(event.status), " ", ...checkHeading(event)), output(event)];
}

function steps(evidence: CardEvidence): HTMLElement {
  const { details, claim, edits, moreEdits, changes, weakened, laterCheck } = evidence;
  const step = (title: string, ...content: Child[]): Child[] => [
    element("dt", "", title),
    element("dd", "", ...content),
  ];
  const edited = [
    edits.length > 0 && editList(edits),
    moreEdits > 0 && element("p", "muted", `And ${count(moreEdits, "more edit")}.`),
    ...changes.map(diff),
  ];
  const editsTitle = evidence.check ? "Edits after it" : "Edits";
  return element(
    "dl",
    "steps",
    ...(details.length > 0 ? step("Details", ...details.map((line) => element("p", "", ...withCode(line)))) : []),
    ...(claim ? step("The claim", element("blockquote", "", claim)) : []),
    ...(evidence.check ? step("The check", ...check(evidence.check)) : []),
    ...(claim && !evidence.check ? step("The check", "None of this kind ran.") : []),
    ...(edited.some(Boolean) ? step(editsTitle, ...edited) : []),
    ...(evidence.check && !edited.some(Boolean) ? step(editsTitle, "None is recorded.") : []),
    ...(weakened ? step("The weakened line", diff(weakened)) : []),
    ...(laterCheck ? step("The next run", ...check(laterCheck)) : []),
  );
}

function cardBody({ lines, evidence }: CardEvent): Child[] {
  // The first is the card's title.
  const facts = evidence.map((each, index) =>
    element("div", "fact", index > 0 && element("p", "lead", ...withCode(each.text)), steps(each)),
  );
  if (facts.length > 0) return facts;
  return [
    ...lines.map((line) => element("p", "", ...withCode(line))),
    element("p", "muted", "The replay did not give this card again. Its request's timeline shows what ran."),
  ];
}

/** `place` says where it is from, and `footer` ends its evidence. */
export function cardView(card: CardEvent, place?: string, footer?: () => Child): HTMLDetailsElement {
  const about = dotted(...card.reasons.map((reason) => REASONS[reason]), place);
  const heading = element(
    "span",
    "grow",
    element("span", "card-title", ...withCode(card.title)),
    element("span", "muted", about, replayTag(card.isReplayed)),
  );
  return disclosure("card-view", [mark("card"), heading], () => [...cardBody(card), footer?.()]);
}
