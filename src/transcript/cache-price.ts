/** Dollars for a million tokens, as harnesses list them. Zero stands for "free" and for "not listed" alike. */
export interface Prices {
  readonly input: number;
  readonly output: number;
  readonly cacheRead: number;
  readonly cacheWrite: number;
}

/** What a harness's catalogue says of a model's prices and cache. */
export interface Tariff {
  /** The highest tier that a request's input passes prices all of it. */
  readonly cost?: Partial<Prices> & { readonly tiers?: readonly (Prices & { readonly inputTokensAbove: number })[] };
  /** In seconds. */
  readonly promptCache?: { readonly short?: number; readonly long?: number };
}

/** The last request that left the conversation in the provider's cache. */
export interface CacheUse {
  readonly at: number;
  readonly tokens: number;
  /** It was written to the long-lived cache. */
  readonly long: boolean;
}

/** The part of a prompt that a change would make the provider read afresh. */
export interface Prefix {
  readonly tokens: number;
  readonly warm: boolean;
}

const MILLION = 1_000_000;
/**
 * Providers keep a prefix for five minutes to an hour or so. Where the harness doesn't say which, doubt counts as warm.
 */
const UNLISTED_LIFETIME_SECONDS = 3600;
/** A write to the one-hour cache, in units of plain input. Catalogues list only the short one's price. */
const LONG_WRITE_RATIO = 2;
const NO_PRICES: Prices = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
/** The requests over which a change must earn back its cost. A guess at what is left of a job. */
export const EXPECTED_REQUESTS = 10;
/** With no prices to weigh, a warm prefix longer than this is kept: gargpratyush/jev-router's limit for a downgrade. */
const UNPRICED_TOKENS = 20_000;

/** A provider that lists no cache prices bills those tokens as plain input. */
const readPrice = ({ cacheRead, input }: Prices): number => cacheRead || input;
const writePrice = ({ cacheWrite, input }: Prices): number => cacheWrite || input;

export function isPriced({ input, output }: Prices): boolean {
  return input > 0 || output > 0;
}

/** For a model that lists no prices: the usual ratios, in units of a plain input token. */
export const USUAL_RATIOS: Prices = {
  input: MILLION,
  output: 5 * MILLION,
  cacheRead: 0.1 * MILLION,
  cacheWrite: 1.25 * MILLION,
};

/** The prices that hold for a conversation like this one. */
export function pricesFor({ cost }: Tariff, use: CacheUse | undefined): Prices {
  const [tier] = (cost?.tiers ?? [])
    .filter(({ inputTokensAbove }) => (use?.tokens ?? 0) > inputTokensAbove)
    .sort((one, other) => other.inputTokensAbove - one.inputTokensAbove);
  const { input, output, cacheRead, cacheWrite } = { ...NO_PRICES, ...cost, ...tier };
  return { input, output, cacheRead, cacheWrite: use?.long && cacheWrite > 0 ? input * LONG_WRITE_RATIO : cacheWrite };
}

export function isWarm({ promptCache }: Tariff, use: CacheUse | undefined, now: number): boolean {
  if (use === undefined) return false;
  return now - use.at < 1000 * (promptCache?.[use.long ? "long" : "short"] ?? UNLISTED_LIFETIME_SECONDS);
}

/** Lost thinking is valued at what it would cost to think it again. */
export function reasoningCost(tokens: number, prices: Prices): number {
  return requestCost(prices, 0, tokens);
}

/** The dollars that losing the prefix adds to the next request. `to` differs from `from` on a change of model. */
export function breakCost({ tokens, warm }: Prefix, from: Prices, to: Prices = from): number {
  return warm ? Math.max(0, (tokens * (writePrice(to) - readPrice(from))) / MILLION) : 0;
}

/** The dollars for one request on a warm cache. */
export function requestCost(prices: Prices, cachedTokens: number, outputTokens: number): number {
  return (cachedTokens * readPrice(prices) + outputTokens * prices.output) / MILLION;
}

/** Whether a change that is made to save money earns back the prefix that it breaks. */
export function breakPays(
  prefix: Prefix,
  from: Prices,
  change: { readonly savingPerRequest: number; readonly to?: Prices; readonly requests?: number },
): boolean {
  const { savingPerRequest, to = from, requests = EXPECTED_REQUESTS } = change;
  if (!isPriced(from) && !isPriced(to)) return !prefix.warm || prefix.tokens <= UNPRICED_TOKENS;
  return breakCost(prefix, from, to) <= savingPerRequest * requests;
}
