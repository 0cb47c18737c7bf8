import type { StateValue } from "../judge/judge.ts";
import { isSecretName } from "../lib/redaction/secret-names.ts";
import { cut } from "../lib/text/cut.ts";

/** The contract's limits on what a harness hands over. */
const MAX_DEPTH = 4;
const MAX_CHARS = 2000;
const MAX_ITEMS = 32;
const MAX_KEYS = 64;

const REDACTED = "[REDACTED]";
const TOO_DEEP = "[TRUNCATED]";
/** The contract hides more names than the outbound gate does. */
const SENSITIVE_KEY =
  /token|secret|passw(?:or)?d|api[ _-]?key|authorization|cookie|credential|private[ _-]?key|session/i;

export type Redact = (text: string) => string;

/** A harness's data, made fit to store or send: redacted by key and by value, then bounded. Throws if `redact` does. */
export function sanitise(
  data: unknown,
  redact: Redact,
  { maxChars = MAX_CHARS, maxItems = MAX_ITEMS } = {},
): StateValue {
  const text = (value: string): string => cut(redact(value), maxChars).toWellFormed();
  const clean = (value: unknown, depth: number): StateValue => {
    if (typeof value === "string") return text(value);
    // What is left of JSON is a number, a boolean or null.
    if (typeof value !== "object" || value === null) return value as StateValue;
    if (depth > MAX_DEPTH) return TOO_DEEP;
    if (Array.isArray(value)) return value.slice(0, maxItems).map((item) => clean(item, depth + 1));
    return Object.fromEntries(
      Object.entries(value)
        .slice(0, MAX_KEYS)
        .map(([key, item]) => [text(key), isSensitive(key) ? REDACTED : clean(item, depth + 1)]),
    );
  };
  return clean(data, 0);
}

function isSensitive(key: string): boolean {
  return SENSITIVE_KEY.test(key) || isSecretName(key);
}
