import { estimateTokens } from "../../lib/text/tokens.ts";
import type { ContextWindow } from "../../transcript/context-window.ts";
import { turnId } from "../../transcript/conversation.ts";
import type { Note } from "../../transcript/edits.ts";
import { compressible } from "./blocks.ts";
import type { WindowUse } from "./planner.ts";
import { COMPRESS_TOOL, type Dcp } from "./protection.ts";

const ASKS = {
  soft: `At a natural break, call ${COMPRESS_TOOL} to replace finished work with your summary.`,
  strong: `Before anything else, call ${COMPRESS_TOOL} to replace finished work with your summary.`,
};

/** A share of a window of unknown size is never reached. */
function tokensIn(limit: number | string, size: number): number {
  if (typeof limit === "number" || !limit.endsWith("%")) return Number(limit);
  return size > 0 ? (size * Number.parseFloat(limit)) / 100 : Infinity;
}

function reasonToNudge(
  held: ContextWindow,
  settings: Dcp["compress"],
  use: WindowUse,
  model: string,
): string | undefined {
  const { size, used } = use;
  if (used < tokensIn(settings.modelMinLimits?.[model] ?? settings.minContextLimit ?? 0, size)) return undefined;
  const summaries = settings.summaryBuffer ? [...new Set(held.covers.values())] : [];
  const counted = summaries.reduce((rest, { text }) => rest - estimateTokens(text), used);
  if (counted > tokensIn(settings.modelMaxLimits?.[model] ?? settings.maxContextLimit, size)) {
    return "The context is past the user's limit.";
  }
  const sincePrompt = held.turns.slice(held.turns.findLastIndex(({ role }) => role === "user") + 1);
  const open = sincePrompt.filter((turn) => !held.covers.has(turn)).length;
  return open >= (settings.iterationNudgeThreshold || Infinity) ? "This request has run for many turns." : undefined;
}

/** The note that asks the agent to compress, if one is due. `model` is spelled provider/id. */
export function nudgeOf(
  held: ContextWindow,
  settings: Dcp["compress"],
  use: WindowUse,
  model: string,
): Pick<Note, "advisor" | "key" | "text"> | undefined {
  const reason = reasonToNudge(held, settings, use, model);
  if (reason === undefined) return undefined;
  const now = held.turns.at(-1)?.number ?? 0;
  const nudge = held.edits.findLast((edit) => edit.kind === "note" && edit.advisor === COMPRESS_TOOL);
  const nudgedAt = nudge?.kind === "note" ? Number(nudge.key.split(":")[1]) : -Infinity;
  const heeded = held.turns.findLast(({ calls }) => calls.some(({ call }) => call.tool === COMPRESS_TOOL));
  if (now - Math.max(nudgedAt, heeded?.number ?? -Infinity) < settings.nudgeFrequency) return undefined;
  const open = compressible(held).filter((turn) => !held.covers.has(turn));
  const [first, last] = [open.at(0), open.at(-1)];
  if (!first || !last) return undefined;
  const ids = `Ids run from ${turnId(first)} to ${turnId(last)}; call it with no content to list them.`;
  const text = `[jev] ${reason} ${ASKS[settings.nudgeForce]} ${ids}`;
  return { advisor: COMPRESS_TOOL, key: `${COMPRESS_TOOL}:${now}`, text };
}
