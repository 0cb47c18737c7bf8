import { printedText } from "../../evidence/call.ts";
import { cut, cutMiddle } from "../../lib/text/cut.ts";
import { estimateTokens } from "../../lib/text/tokens.ts";
import { turnId } from "../../transcript/conversation.ts";
import { type Stub, stubOf } from "../../transcript/edits.ts";
import { RECALL_TOOL } from "../../transcript/recall.ts";
import type { IndexedCall } from "../../transcript/turn.ts";

export type Rule = "duplicate" | "superseded" | "error" | "old" | "sweep";

export interface Candidate {
  readonly call: IndexedCall;
  readonly rule: Rule;
  readonly stub: Stub;
  readonly savedTokens: number;
}

const WHY: Readonly<Record<Rule, string>> = {
  duplicate: "repeated later",
  superseded: "a newer copy follows",
  error: "old failure",
  old: "old",
  sweep: "by the user",
};
/** Room for a last line such as a pull request's address or an error's message. */
const ENDING_CHARS = 120;
/** A failed call's longer arguments, such as a script, keep this much. */
const ARGUMENT_CHARS = 200;

function outcomeText({ outcome, facts, inner, action }: IndexedCall): string {
  const status = { ok: "succeeded", failed: "failed", running: "was still running", refused: "was refused" }[
    outcome.status
  ];
  const exit = outcome.exitCode ? ` with exit code ${outcome.exitCode}` : "";
  // A script succeeds whatever becomes of the checks that it runs.
  const checks = [facts, ...inner]
    .flatMap((step) => step.checks)
    .map((check) => (check.kind === "behavior" ? "" : `, ${check.kind} ${check.status}`));
  // The last line of a file or a listing is no outcome.
  const onlyLooked = facts.failure === undefined && action.reads.length > 0 && !action.changesFiles;
  const tail = printedText(outcome).slice(-ENDING_CHARS * 4);
  const ending = onlyLooked ? "" : cut(tail.slice(tail.lastIndexOf("\n") + 1).trim(), ENDING_CHARS).toWellFormed();
  return `${status}${exit}${[...new Set(checks)].join("")}${ending && `, ending: ${ending}`}`;
}

function shortenedInput({ call }: IndexedCall): Record<string, unknown> | undefined {
  const isLong = (value: unknown): value is string => typeof value === "string" && value.length > 2 * ARGUMENT_CHARS;
  if (!Object.values(call.input).some(isLong)) return undefined;
  return Object.fromEntries(
    Object.entries(call.input).map(([name, value]) => [name, isLong(value) ? cutMiddle(value, ARGUMENT_CHARS) : value]),
  );
}

/** The call stays, and its result says what came of it: a model that sees neither goes on to invent finished work. */
export function candidateOf(indexed: IndexedCall, rule: Rule): Candidate {
  const { id, anchor, call, turn, tokens } = indexed;
  const input = rule === "error" ? shortenedInput(indexed) : undefined;
  const whole = input ? `; ${turnId(turn)} has the whole call` : "";
  const text = `[Pruned (${WHY[rule]}). The call ${outcomeText(indexed)}. ${RECALL_TOOL} id: ${id}${whole}]`;
  const inputSaving = input ? estimateTokens(JSON.stringify(call.input)) - estimateTokens(JSON.stringify(input)) : 0;
  const stub = stubOf(anchor, "prune", {
    text,
    reason: rule,
    call: input && { anchor: turn.anchor, id: call.id, input },
  });
  return { call: indexed, rule, stub, savedTokens: tokens - estimateTokens(text) + inputSaving };
}
