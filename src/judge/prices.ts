import type { Exchange } from "./exchange.ts";

/** US dollars for a million input tokens, from the vendors' pages in December 2026. Output is free. */
const PRICES: readonly (readonly [model: RegExp, dollars: number])[] = [
  [/^(?:~?typesafe(?:-ai)?\/)?jev(?:-(?:latest|preview|1\.1[34](?:\.\d+)?))?(?:-\d{8})?$/, 0.042],
  [/^(?:respan\/)?span-01(?:-\d{8})?$/, 0.02],
  [/^(?:respan\/)?span-02(?:-\d{8})?$/, 0.01],
  [/^(?:respan\/)?span-01-lite(?:-\d{8})?(?::free)?$/, 0],
];

/** In US dollars. Undefined for a failed request, and where neither the provider nor the price list says. */
export function costOf({ fault, usage, model, replyModel, keyless }: Exchange): number | undefined {
  if (fault !== undefined || usage === undefined) return undefined;
  if (usage.cost !== undefined) return usage.cost;
  // No vendor answers without a key, and some self-hosted servers echo whatever model they were asked for.
  if (keyless) return undefined;
  const price = PRICES.find(([name]) => name.test(replyModel ?? model))?.[1];
  return price === undefined ? undefined : (usage.inputTokens * price) / 1_000_000;
}
