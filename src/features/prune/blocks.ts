import { cut } from "../../lib/text/cut.ts";
import { oneLine } from "../../lib/text/terminal.ts";
import { estimateTokens } from "../../lib/text/tokens.ts";
import type { ContextWindow } from "../../transcript/context-window.ts";
import { turnId } from "../../transcript/conversation.ts";
import type { Summary } from "../../transcript/edits.ts";
import { RECALL_TOOL } from "../../transcript/recall.ts";
import type { Turn } from "../../transcript/turn.ts";

export interface Range {
  readonly startId: string;
  readonly endId: string;
  readonly topic: string;
  readonly summary: string;
}

/** With these, the outline of a full window is some 4,000 tokens. */
const OUTLINE_LINES = 200;
const LABEL_CHARS = 70;

/** Every turn before the agent's newest, which is the one that asks. */
export function compressible({ turns }: ContextWindow): Turn[] {
  const newest = turns.findLastIndex(({ role }) => role === "assistant");
  return turns.slice(0, Math.max(0, newest));
}

/** The ids, for the model. They are given on request: a tag on each message would be paid for in every request. */
export function outline(held: ContextWindow): string[] {
  const listed = new Set<Summary>();
  const lines = compressible(held).flatMap((turn) => {
    const block = held.covers.get(turn);
    if (block === undefined) return `${turnId(turn)} ${label(held, turn)} (${held.tokensOf(turn)} tokens)`;
    if (listed.has(block)) return [];
    listed.add(block);
    return `${block.id} summary: ${cut(oneLine(block.topic), LABEL_CHARS)}`;
  });
  const stride = Math.ceil(lines.length / OUTLINE_LINES);
  return lines.filter((_, index) => index % stride === 0 || index === lines.length - 1);
}

function label({ stubs }: ContextWindow, { role, text, calls }: Turn): string {
  // The arguments of a call that the user took out may be what they wanted gone, also where a recall repeats it.
  const named = calls.map(({ call, anchor, action }) => {
    const subject = action.typedPaths[0] ?? action.subject;
    return !subject || call.tool === RECALL_TOOL || stubs.get(anchor)?.call ? call.tool : `${call.tool} ${subject}`;
  });
  return cut(oneLine(cut(`${role}: ${named.join(", ") || text}`, 2 * LABEL_CHARS)), LABEL_CHARS);
}

function turnsNamed(held: ContextWindow, id: string): Turn[] {
  const block = held.edits.find((edit) => edit.kind === "summary" && edit.id === id);
  const turns =
    block?.kind === "summary" ? held.turnsOf(block) : compressible(held).filter((turn) => turnId(turn) === id);
  if (turns.length === 0)
    throw new Error(`${id} is not an id that can be compressed. Call with no content to list them.`);
  return turns;
}

/** A block is replaced whole or left whole, so that each can be undone by itself. */
export function assertNests(held: ContextWindow, range: Pick<Summary, "from" | "to">): void {
  const turns = new Set(held.turnsOf(range));
  for (const block of new Set(held.covers.values())) {
    const own = held.turnsOf(block);
    const shared = own.filter((turn) => turns.has(turn)).length;
    if (shared > 0 && shared < own.length) throw new Error(`The range cuts into ${block.id}. Take all of it or none.`);
  }
}

/** The agent's ranges as edits, numbered from `firstNumber`. Throws, in words for the agent, if any is unfit. */
export function blocksOf(
  held: ContextWindow,
  ranges: readonly Range[],
  { firstNumber, stays }: { readonly firstNumber: number; readonly stays: (turn: Turn) => boolean },
): Summary[] {
  const taken = new Set<Turn>();
  return ranges.map(({ startId, endId, topic, summary }, index) => {
    const first = turnsNamed(held, startId).at(0);
    const last = turnsNamed(held, endId).at(-1);
    if (!first || !last || first.number > last.number) throw new Error(`${startId} comes after ${endId}. Swap them.`);
    const range = { from: first.anchor, to: last.anchor };
    const turns = held.turnsOf(range);
    if (turns.some((turn) => taken.has(turn))) throw new Error(`${startId} to ${endId} overlaps another range.`);
    for (const turn of turns) taken.add(turn);
    assertNests(held, range);

    const id = `b${firstNumber + index}`;
    const source = `${turnId(first)} to ${turnId(last)}; ${RECALL_TOOL} returns any one of them`;
    const text = `[${id}: the agent's own summary of ${source}] ${topic}\n${summary}`;
    const kept = new Set(turns.filter(stays));
    const replaced = turns.reduce((total, turn) => total + (kept.has(turn) ? 0 : held.tokensOf(turn)), 0);
    if (estimateTokens(text) >= replaced) {
      throw new Error(
        `The summary of ${startId} to ${endId} is no shorter than the ${replaced} tokens it would replace.`,
      );
    }
    const keeps = [...kept].flatMap(({ anchor, calls }) => [anchor, ...calls.map((call) => call.anchor)]);
    return { kind: "summary", id, ...range, topic, text, keeps };
  });
}
