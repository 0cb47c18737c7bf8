import { isRecord } from "../lib/files/parse.ts";

export type PinReason = "marked" | "requirement" | "error" | "command" | "path";

/** Matched against an item's field names and texts, one a line. A needless pin costs little, so these are generous. */
const SIGNS: readonly (readonly [PinReason, RegExp])[] = [
  [
    "requirement",
    /\b(?:must(?:n't)?|shall|never|always|do not|don['’]t|require[ds]?|requirements?|constraints?|acceptance)\b|반드시|절대|필수|요구|야 ?[하한합해]|지 ?[마말]/i,
  ],
  [
    "error",
    /(?:error|exception)s?\b|\b(?:fail(?:s|ed|ing|ures?)?|fatal|panic(?:ked)?|traceback|denied)\b|오류|에러|실패/i,
  ],
  [
    "command",
    /^(?:command|cmd)$|^\$ \S|\b(?:npm|npx|pnpm|yarn|bun|git|cargo|pip|uv|docker|kubectl|mvn|gradle|dotnet|curl) [a-z-]|\b(?:pytest|tsc|(?:go|make) (?:test|build))\b|(?:^|`|\b[Rr][au]n )(?:node|python3?|bash|sh|make) \S/m,
  ],
  [
    "path",
    /^(?:path|file|file_?path)$|(?:^|[\s"'`(=])(?:~|\.{1,2})?\/[\w.]|\b[a-z]:\\\w|\w[\\/][\w-]{1,80}(?:\/\w|\.[a-z])|\w\.(?:[cm]?[jt]sx?|py|rs|go|java|rb|cs|cpp|sh|sql|md|jsonc?|ya?ml|toml)\b/im,
  ],
];

/** Why an item of a conversation list is worth keeping however old it is; empty if it is not. */
export function pinReasons(item: unknown): PinReason[] {
  const text = textsOf(item).join("\n");
  const reasons = SIGNS.filter(([, sign]) => sign.test(text)).map(([reason]) => reason);
  const marked = isRecord(item) && item.pinned;
  return marked ? ["marked", ...reasons] : reasons;
}

/** The name of an empty field is left out: `error: null` reports no error. */
function textsOf(value: unknown): string[] {
  if (typeof value === "string") return [value];
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([name, inner]) => (inner ? [name, ...textsOf(inner)] : []));
}
