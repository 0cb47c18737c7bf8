import { THINKING_LEVELS } from "../../advisors/controls.ts";
import { isRecord } from "../../lib/files/parse.ts";
import type { AgentModel } from "../../runtime/harness.ts";
import type { CacheUse } from "../../transcript/cache-price.ts";
import type { HostModel } from "./api.ts";
import { type Entry, roleOf } from "./entries.ts";
import type { Message } from "./messages.ts";

/** A model has these only if its map names them. */
const RARE_LEVELS: readonly string[] = ["xhigh", "max"];

const FINISHED: readonly unknown[] = ["stop", "toolUse", "length"];

interface Usage {
  readonly promptTokens: number;
  readonly cacheReadTokens: number;
  readonly outputTokens: number;
  readonly cacheWriteTokens: number;
  readonly wroteLongCache: boolean;
}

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

/**
 * Of a reply, or of the entry that pi saves when it has kept the cache warm. By hand, since a provider that reports no
 * counts has us read every reply before each request.
 */
export function usageOf(billed: unknown): Usage | undefined {
  const usage = isRecord(billed) ? billed.usage : undefined;
  if (!isRecord(usage)) return undefined;
  const count = (value: unknown): number => (typeof value === "number" && Number.isFinite(value) ? value : 0);
  // `cttl` is omp's name for the same.
  const long = count(usage.cacheWrite1h) + count(isRecord(usage.cttl) && usage.cttl.ephemeral1h);
  return {
    promptTokens: count(usage.input) + count(usage.cacheRead) + count(usage.cacheWrite),
    cacheReadTokens: count(usage.cacheRead),
    outputTokens: count(usage.output),
    cacheWriteTokens: count(usage.cacheWrite),
    wroteLongCache: long > 0,
  };
}

/** The size of the conversation up to and with this reply. Zero if the provider did not count it, or it was cut short. */
export function tokensThrough(reply: unknown): number {
  const usage = isRecord(reply) && FINISHED.includes(reply.stopReason) ? usageOf(reply) : undefined;
  return usage ? usage.promptTokens + usage.outputTokens : 0;
}

/** Absent after a compaction, which rewrites the conversation. A request that failed has cached nothing. */
export function cacheUseOf(branch: readonly Entry[]): CacheUse | undefined {
  for (let index = branch.length - 1; index >= 0 && branch[index]?.type !== "compaction"; index--) {
    const entry = branch[index] as Entry & { readonly kind?: string };
    const billed = roleOf(entry) === "assistant" ? (entry.message as Message) : entry.kind === "cache_warm" && entry;
    const usage = usageOf(billed);
    const at = billed && usage?.promptTokens ? new Date(billed.timestamp ?? Number.NaN).getTime() : Number.NaN;
    if (usage === undefined || Number.isNaN(at)) continue;
    // A request that wrote nothing does not show which cache it read.
    const long = usage.wroteLongCache || (usage.cacheWriteTokens === 0 && process.env.PI_CACHE_RETENTION === "long");
    return { at, tokens: usage.promptTokens, long };
  }
  return undefined;
}
