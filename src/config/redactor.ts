import { type Redact, redactorFor } from "../lib/redaction/redact.ts";
import type { Env } from "../lib/surroundings.ts";
import { REMOTE_PROVIDERS, VENDORS } from "./providers.ts";
import type { Config } from "./schema.ts";

/** Keyless servers are given stand-in keys such as "x" or "none", which are also ordinary words. */
const STAND_IN_KEY = /^(?:.{0,3}|none|dummy|local|ollama|empty|test)$/i;

/** Redacts the user's own values and patterns, every judge's key, and whatever looks like a secret. */
export function createRedactor(config: Config, env: Env): Redact {
  const keys = [
    ...REMOTE_PROVIDERS.flatMap((name) => [config.provider[name].apiKey, env[VENDORS[name].keyVariable]]),
    config.provider.localFallback?.apiKey,
    config.login?.key,
    ...Object.values(config.withheldKeys ?? {}),
  ]
    .map((key) => key?.trim() ?? "")
    .filter((key) => !STAND_IN_KEY.test(key));
  return redactorFor({ values: config.redactValues, patterns: config.redactPatterns, keys });
}
