import { lettersOf, withLast } from "./jamo.ts";

/** What a stem's last vowel becomes when 아 or 어 joins it: 고치 and 어 make 고쳐. */
const MERGED: Readonly<Record<string, string>> = { ㅣ: "ㅕ", ㅗ: "ㅘ", ㅜ: "ㅝ", ㅚ: "ㅙ" };
/** Stems that keep the last consonant which others like them lose or change. */
const REGULAR = /[잡뽑접입좁씹집받닫믿얻벗웃씻]$/;

/** How a verb or an adjective can begin a run: 고치다 gives 고치, 고친, 고칠, 고침, 고칩, 고쳐 and 고쳤. */
export function verbForms(dictionaryForm: string): string[] {
  const stem = dictionaryForm.slice(0, -1);
  const base = beforeVowel(stem);
  const { final } = lettersOf(base.slice(-1));
  const closed = final === "" || final === "ㄹ" ? ["", "ㄴ", "ㄹ", "ㅁ", "ㅂ"] : [];
  const joined = infinitivesOf(stem, base);
  const forms = [stem, base, ...closed.map((last) => withLast(base, { final: last })), ...joined];
  return [...new Set([...forms, ...joined.map((form) => withLast(form, { final: "ㅆ" }))])];
}

/** 어렵 becomes 어려우, 듣 becomes 들으, and 짓 becomes 지으. */
function beforeVowel(stem: string): string {
  const { final } = lettersOf(stem.slice(-1));
  if (REGULAR.test(stem)) return stem;
  if (final === "ㅂ") return `${withLast(stem, { final: "" })}우`;
  if (final === "ㄷ") return `${withLast(stem, { final: "ㄹ" })}으`;
  return final === "ㅅ" ? `${withLast(stem, { final: "" })}으` : stem;
}

/** The forms in 아 or 어, which 줘, 서 and the past tense follow. */
function infinitivesOf(stem: string, base: string): string[] {
  const { vowel, final } = lettersOf(base.slice(-1));
  const head = base.slice(0, -1);
  if (final !== "") return [base + (isBright(base) ? "아" : "어")];
  if (stem.endsWith("하")) return [`${head}해`, `${stem}여`];
  if (vowel === "ㅡ") {
    const joined = withLast(base, { vowel: head !== "" && isBright(head) ? "ㅏ" : "ㅓ" });
    return stem.endsWith("르") && head !== "" ? [withLast(head, { final: "ㄹ" }) + joined.slice(-1)] : [joined];
  }
  const merged = MERGED[vowel];
  const apart = base + (isBright(base) ? "아" : "어");
  return [merged ? withLast(base, { vowel: merged }) : base, apart];
}

function isBright(word: string): boolean {
  return "ㅏㅗㅑ".includes(lettersOf(word.slice(-1)).vowel);
}
