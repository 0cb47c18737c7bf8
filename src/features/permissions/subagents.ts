// A subagent may load no plugin. Its calls then pass no gate: it can only be told the rules, and checked afterwards.

import type { ToolCall } from "../../evidence/call.ts";
import { withEnding } from "../../evidence/fields.ts";
import { describeTool, toolCategories } from "../../evidence/vocabulary.ts";
import { oneLine } from "../../lib/text/terminal.ts";
import { firstFew } from "../../lib/text/words.ts";
import type { SubagentLog } from "../../runtime/events.ts";
import type { Session } from "../../runtime/session.ts";
import type { Restrictions } from "./enforcer.ts";

/** A preset may have thousands, and the rest are still filtered. */
const MAX_LISTED = 50;

function listed(items: readonly string[]): string {
  return oneLine(firstFew(items, MAX_LISTED));
}

/** Adds the rules to the prompts in a call's input, in place, and tells the user what they cannot prevent. */
export function briefSubagent(
  session: Session,
  call: ToolCall,
  rules: Restrictions,
  unchecked: readonly string[],
): void {
  const { input, tool } = call;
  const { root, denied, readOnly, allowed, off } = rules.written;
  const prompts = describeTool(session.place.vocabulary, tool).prompt;
  if (denied.length + readOnly.length + off.length === 0 || prompts === undefined) return;
  const say = (words: string, items: readonly string[]): string[] =>
    items.length > 0 ? [`${words}: ${listed(items)}.`] : [];
  const brief = [
    `[jev] The user's rules hold for you too. Paths start at ${oneLine(root)}.`,
    ...say("Do not read, search or quote", denied),
    ...say("Do not change", readOnly),
    ...say("These are excepted", allowed),
    ...say("Use no tool for", off),
    "If the task needs any of that, say so instead.",
  ].join("\n");
  Object.assign(input, withEnding(input, prompts, `\n\n${brief}`));

  const open = [...say("reading", denied), ...say("changing", readOnly), ...say("using", off)];
  const { rewritesResults } = session.harness;
  const answer = rewritesResults ? "; its answer is filtered" : ", and its answer cannot be filtered";
  session.warnOnce(
    [
      "a subagent that does not load Jev is told the rules, but cannot be stopped from",
      ...open,
      ...(denied.length > 0 ? [`What it reads reaches its own model${answer}.`] : []),
      ...say("Perhaps too large to look for in that answer", rewritesResults ? unchecked : []),
      "A preset with shell off blocks subagents.",
    ].join(" "),
  );
}

export function reportLeak(session: Session, rule: string): void {
  session.warnOnce(`a subagent read ${oneLine(rule)}, so its model has seen that text. It was left out of the answer.`);
}

/** Warns if a subagent used a tool that the preset turns off. Its log has tools' names, and no paths. */
export async function reportToolsUsed(
  session: Session,
  { written: { off } }: Restrictions,
  log: SubagentLog,
): Promise<void> {
  const used = off.length === 0 ? [] : ((await log.subagentTools?.()) ?? []);
  const forbidden = used.filter((tool) =>
    toolCategories(session.place.vocabulary, tool).some((category) => off.includes(category)),
  );
  if (forbidden.length > 0) session.warnOnce(`a subagent used ${listed(forbidden)}, which the preset turns off.`);
}
