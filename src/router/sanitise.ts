import type { StateValue } from "../judge/judge.ts";
import { mapJson } from "../lib/json-walk.ts";
import type { Redact } from "../lib/redaction/redact.ts";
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

/** A harness's data, made fit to store or send: redacted by key and by value, then bounded. Throws if `redact` does. */
export function sanitise(
  data: unknown,
  redact: Redact,
  { maxChars = MAX_CHARS, maxItems = MAX_ITEMS } = {},
): StateValue {
  const text = (value: string): string => cut(redact(value), maxChars).toWellFormed();
  const replace = (value: unknown, names: readonly string[]): string | undefined => {
    if (isSensitive(names.at(-1) ?? "")) return REDACTED;
    return typeof value === "string" ? text(value) : undefined;
  };
  const limits = { maxDepth: MAX_DEPTH, tooDeep: TOO_DEEP, maxItems, maxFields: MAX_KEYS };
  return mapJson(data, { replace, rename: text, ...limits }) as StateValue;
}

function isSensitive(key: string): boolean {
  return SENSITIVE_KEY.test(key) || isSecretName(key);
}
