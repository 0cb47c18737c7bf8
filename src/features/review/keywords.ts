export type KeepOrRevert = "keep" | "revert";

/** opencode-contexty's words. */
const KEYWORDS: Readonly<Record<KeepOrRevert, readonly string[]>> = {
  keep: ["keep", "ok", "유지", "적용", "진행", "계속", "오케이"],
  revert: ["revert", "rollback", "undo", "되돌리기", "되돌려", "취소"],
};
/** Anything longer is a prompt, and is not looked at. */
const MAX_CHARS = 40;

/** Only a word by itself is a choice: "revert the last commit" is a prompt. */
export function choiceIn(typed: string): KeepOrRevert | undefined {
  if (typed.length > MAX_CHARS) return undefined;
  // macOS can hand over Korean as separate letters.
  const word = typed
    .normalize("NFKC")
    .trim()
    .toLowerCase()
    .replace(/[.!。]+$/, "");
  return (["keep", "revert"] as const).find((choice) => KEYWORDS[choice].includes(word));
}
