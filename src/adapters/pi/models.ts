import * as z from "zod";
import { THINKING_LEVELS } from "../../advisors/controls.ts";
import type { AgentModel } from "../../runtime/harness.ts";
import type { CacheUse } from "../../transcript/cache-price.ts";
import type { ReplyItem } from "../../transcript/history.ts";
import type { HostModel } from "./api.ts";
import { type Entry, roleOf } from "./entries.ts";

/** A model has these only if its map names them. */
const RARE_LEVELS: readonly string[] = ["xhigh", "max"];

const tokens = z.number().catch(0);
/** A reply, or the entry that pi saves when it has kept the cache warm. */
const billed = z.object({
  timestamp: z.coerce.date(),
  usage: z.object({
    input: tokens,
    output: tokens,
    cacheRead: tokens,
    cacheWrite: tokens,
    cacheWrite1h: tokens,
    /** omp's name for the same. */
    cttl: z.object({ ephemeral1h: tokens }).optional(),
  }),
});
const metered = billed.pick({ usage: true });
const finished = metered.extend({ stopReason: z.enum(["stop", "toolUse", "length"]) });
const warming = z.object({ kind: z.literal("cache_warm") });

export function nameOf({ provider, id }: HostModel): string {
  return `${provider}/${id}`;
}

export function agentModel(model: HostModel): AgentModel {
  const { id, cost, promptCache, reasoning, thinkingLevelMap: map = {}, contextWindow, compat } = model;
  const levels = THINKING_LEVELS.filter((level) => {
    if (!reasoning) return level === "off";
    return map[level] === undefined ? !RARE_LEVELS.includes(level) : map[level] !== null;
  });
  const levelKeepsCache = compat?.supportsMidConvoEffort;
  return { name: nameOf(model), id, cost, promptCache, contextWindow, levels, levelKeepsCache };
}

export function usageOf(reply: unknown): ReturnType<NonNullable<ReplyItem["usage"]>> {
  const usage = metered.safeParse(reply).data?.usage;
  return usage && { promptTokens: usage.input + usage.cacheRead + usage.cacheWrite, cacheReadTokens: usage.cacheRead };
}

/** The provider's count of a reply and its request together. Zero for a reply that was cut short. */
export function tokensThrough(reply: unknown): number {
  const usage = finished.safeParse(reply).data?.usage;
  return usage ? usage.input + usage.cacheRead + usage.cacheWrite + usage.output : 0;
}

/** Absent after a compaction, which rewrites the conversation. A request that failed has cached nothing. */
export function cacheUseOf(branch: readonly Entry[]): CacheUse | undefined {
  for (let at = branch.length - 1; at >= 0 && branch[at]?.type !== "compaction"; at--) {
    const entry = branch[at];
    const request = entry && roleOf(entry) === "assistant" ? entry.message : warming.safeParse(entry).success && entry;
    const { timestamp, usage } = billed.safeParse(request).data ?? {};
    const tokens = usage ? usage.input + usage.cacheRead + usage.cacheWrite : 0;
    if (!timestamp || !usage || tokens === 0) continue;
    // A request that wrote nothing does not show which cache it read.
    const wroteLong = usage.cacheWrite1h + (usage.cttl?.ephemeral1h ?? 0) > 0;
    const long = wroteLong || (usage.cacheWrite === 0 && process.env.PI_CACHE_RETENTION === "long");
    return { at: timestamp.getTime(), tokens, long };
  }
  return undefined;
}
