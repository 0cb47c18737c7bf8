import * as z from "zod";
import { type Model, THINKING_LEVELS } from "../advisors/controls.ts";
import { isWarm, type Prefix } from "../context/cache-price.ts";
import type { HostContext, HostModel } from "./api.ts";

const NO_PRICES = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
/** A model has these only if its map names them. */
const RARE_LEVELS: readonly string[] = ["xhigh", "max"];

const reply = z.object({ role: z.literal("assistant"), timestamp: z.number() });

export function nameOf({ provider, id }: HostModel): string {
  return `${provider}/${id}`;
}

export function modelOf(model: HostModel): Model {
  const { reasoning, thinkingLevelMap: map = {}, contextWindow = 0, cost } = model;
  const levels = THINKING_LEVELS.filter((level) => {
    if (!reasoning) return level === "off";
    return map[level] === undefined ? !RARE_LEVELS.includes(level) : map[level] !== null;
  });
  return { name: nameOf(model), contextWindow, prices: { ...NO_PRICES, ...cost }, levels };
}

/** The models that have credentials, within the session's `--models` scope if it has one. */
export function availableModels({ modelRegistry, scopedModels = [] }: HostContext): HostModel[] {
  const scope = scopedModels.map(({ model }) => nameOf(model));
  return modelRegistry.getAvailable().filter((model) => scope.length === 0 || scope.includes(nameOf(model)));
}

export function prefixOf(context: HostContext): Prefix {
  const last = context.sessionManager.getBranch().findLast(({ message }) => reply.safeParse(message).success);
  return {
    tokens: context.getContextUsage?.()?.tokens ?? 0,
    warm: isWarm(reply.safeParse(last?.message).data?.timestamp, Date.now()),
  };
}
