import { type Letters, lettersOf } from "./jamo.ts";

/** Short English words sound like too many Korean ones: `우리` and `uri`. */
const MIN_LETTERS = 4;
/** More words than this with one sound are chance. */
const MAX_MATCHES = 3;

/** How English spells the sound that each letter stands for in a loanword, as patterns. */
const INITIALS: Readonly<Record<string, string>> = {
  ㄱ: "g[ghu]?",
  ㄲ: "[cgk]",
  ㄴ: "k?nn?",
  ㄷ: "dd?|th",
  ㄸ: "[dt]|th",
  ㄹ: "w?r[rh]?|ll?",
  ㅁ: "mm?",
  ㅂ: "bb?|v",
  ㅃ: "[bp]",
  ㅅ: "p?s[sch]?|ch?|th|t(?=i[aeo])|x|(?<=x)c?",
  ㅆ: "ss?|c|th",
  ㅇ: "h?",
  ㅈ: "j|d?g|zz?|s|(?<=x)",
  ㅉ: "[jz]",
  ㅊ: "t?ch|t[sz]?",
  ㅋ: "c[chk]?|k|qu?",
  ㅌ: "t[th]?",
  ㅍ: "p[ph]?|ff?",
  ㅎ: "w?h|f",
};
const VOWELS: Readonly<Record<string, string>> = {
  ㅏ: "[aou]r?|ah|ear",
  ㅐ: "a",
  ㅑ: "[yi]?ar?",
  ㅒ: "y?a",
  ㅓ: "(?:[aeiou]|ou|ea|io)r?|re",
  ㅔ: "e|a[iy]?|ea",
  ㅕ: "[yi]?[aeou]r?",
  ㅖ: "y?[ae]",
  ㅗ: "o[aeuw]?r?|a[uw]?",
  ㅘ: "[wu][ao]r?",
  ㅙ: "[wu]a",
  ㅚ: "oe|we",
  ㅛ: "[yi]?o[rw]?",
  ㅜ: "oo?|ou|u[ei]?|e?w",
  ㅝ: "[wu]?[aeo]r?",
  ㅞ: "[wu]?[ae]",
  ㅟ: "[wu]h?(?:[eiy]|e[ae])|i?",
  ㅠ: "y?o?u[e]?|i?ew|eu",
  ㅡ: "",
  ㅢ: "ui",
  ㅣ: "[iy]|e[aey]?|ie",
};
const FINALS: Readonly<Record<string, string>> = {
  ㄱ: "c?k|[cgx]",
  ㄴ: "nn?",
  ㄹ: "ll?",
  ㅁ: "m[mbn]?",
  ㅂ: "[bp]p?",
  ㅅ: "tt?|d",
  ㅇ: "ng?",
};
/** Two syllables that English writes as one vowel: the first one's vowel, then the whole second. */
const DIPHTHONGS: Readonly<Record<string, string>> = {
  ㅏㅣ: "igh|[iy]|ai|ui",
  ㅔㅣ: "a[iy]?|e[iy]",
  ㅗㅣ: "o[iy]",
  ㅏㅜ: "o[uw]|au",
  ㅗㅜ: "o[aw]?",
  ㅔㅓ: "[ae]i?r|ear",
  ㅣㅓ: "(?:[eiy][aeou]?)r?",
  ㅠㅓ: "u[ae]?r?|iewer",
  ㅗㅓ: "o[eo]?r",
};
/** The vowels of 시, 지 and 치 are often not spoken in English: `cache`, `page`, `patch`. */
const HUSHED = "ㅅㅈㅊ";
const LETTER_NAMES =
  "에이 비 씨 디 이 에프 지 에이치 아이 제이 케이 엘 엠 엔 오 피 큐 알 에스 티 유 브이 더블유 엑스 와이 제트".split(
    " ",
  );

const lines = new WeakMap<object, string>();

/** The words of the corpus that a Korean would write as `word`, or whose letters it spells out. */
export function soundsLike(word: string, corpus: Iterable<string> | undefined): string[] {
  if (typeof corpus !== "object") return [];
  const text = lines.get(corpus) ?? [...new Set(corpus)].join("\n");
  lines.set(corpus, text);
  const spoken = `(?=.{${MIN_LETTERS}})${patternOf([...word].map(lettersOf))}s?`;
  const matches = text.match(new RegExp(`^(?:${spoken}|${spelledOut(word) ?? "(?!)"})$`, "gm")) ?? [];
  return matches.length > MAX_MATCHES ? [] : matches;
}

function patternOf(syllables: readonly Letters[]): string {
  let pattern = "";
  for (let at = 0; at < syllables.length; at++) {
    const [before, own, next] = [syllables[at - 1], syllables[at], syllables[at + 1]];
    if (!own) break;
    const diphthong = own.final === "" && next?.initial === "ㅇ" ? DIPHTHONGS[own.vowel + next.vowel] : undefined;
    // One English consonant often closes a syllable and opens the next, as in 슬랙 and 런닝.
    pattern += `(?:${INITIALS[own.initial]})${before?.final === own.initial ? "?" : ""}`;
    pattern += diphthong ? `(?:${diphthong}|(?:${VOWELS[own.vowel]})(?:${VOWELS[next?.vowel ?? ""]}))` : vowelOf(own);
    const final = diphthong ? next?.final : own.final;
    if (final) pattern += `(?:${FINALS[final] ?? "(?!)"})`;
    if (diphthong) at++;
    if (final || diphthong || own.vowel === "ㅡ") pattern += "e?";
  }
  return pattern;
}

function vowelOf({ initial, vowel, final }: Letters): string {
  // English writes 블 as `bl` or as `bel`.
  if (vowel === "ㅡ") return final === "" ? "" : "[aeiou]?";
  if (vowel === "ㅣ") return `(?:${VOWELS[vowel]}|a(?=[gt]e))${HUSHED.includes(initial) && final === "" ? "?" : ""}`;
  return `(?:${VOWELS[vowel]})`;
}

/** 에이피아이 is `api`. Two letters would be chance: 오이 is a cucumber. */
function spelledOut(word: string): string | undefined {
  const names = word.match(new RegExp(LETTER_NAMES.toSorted((a, b) => b.length - a.length).join("|"), "g")) ?? [];
  if (names.length < 3 || names.join("") !== word) return undefined;
  return names.map((name) => String.fromCharCode(97 + LETTER_NAMES.indexOf(name))).join("");
}
