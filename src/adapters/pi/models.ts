import * as z from "zod";
import { type Model, THINKING_LEVELS } from "../../advisors/controls.ts";
import { type CacheUse, isWarm, type Prefix, pricesFor } from "../../transcript/cache-price.ts";
import type { HostContext, HostModel } from "./api.ts";
import { type Entry, roleOf } from "./entries.ts";

/** A model has these only if its map names them. */
const RARE_LEVELS: readonly string[] = ["xhigh", "max"];

const tokens = z.number().catch(0);
/** A reply, or the entry that pi saves when it has kept the cache warm. */
const billed = z.object({
  timestamp: z.coerce.date(),
  usage: z.object({
    input: tokens,
    cacheRead: tokens,
    cacheWrite: tokens,
    cacheWrite1h: tokens,
    /** omp's name for the same. */
    cttl: z.object({ ephemeral1h: tokens }).optional(),
  }),
});
const warming = z.object({ kind: z.literal("cache_warm") });

export function nameOf({ provider, id }: HostModel): string {
  return `${provider}/${id}`;
}

export function modelOf(model: HostModel, use: CacheUse | undefined): Model {
  const { reasoning, thinkingLevelMap: map = {}, contextWindow = 0, compat } = model;
  const levels = THINKING_LEVELS.filter((level) => {
    if (!reasoning) return level === "off";
    return map[level] === undefined ? !RARE_LEVELS.includes(level) : map[level] !== null;
  });
  return {
    name: nameOf(model),
    contextWindow,
    prices: pricesFor(model, use),
    levels,
    levelKeepsCache: compat?.supportsMidConvoEffort,
  };
}

/** The models that have credentials, within the session's `--models` scope if it has one. */
export function availableModels({ modelRegistry, scopedModels = [] }: HostContext): HostModel[] {
  const scope = scopedModels.map(({ model }) => nameOf(model));
  return modelRegistry.getAvailable().filter((model) => scope.length === 0 || scope.includes(nameOf(model)));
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

export function prefixOf(context: HostContext, use: CacheUse | undefined, tokens = 0): Prefix {
  return { tokens, warm: isWarm(context.model ?? {}, use, Date.now()) };
}
