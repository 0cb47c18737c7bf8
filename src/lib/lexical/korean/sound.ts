import { type Letters, lettersOf } from "./jamo.ts";

/** Short English words sound like too many Korean ones: `우리` and `uri`. */
const MIN_LETTERS = 4;
/** More words than this with one sound are chance. */
const MAX_MATCHES = 3;

/** How English spells the sound that each letter stands for in a loanword, as patterns. */
const INITIALS: Readonly<Record<string, string>> = {
  ㄱ: "g[ghu]?",
  ㄴ: "k?nn?",
  ㄷ: "dd?|th",
  ㄹ: "w?r[rh]?|ll?",
  ㅁ: "mm?",
  ㅂ: "bb?|v",
  ㅅ: "p?s[sch]?|c(?=[eiy])|(?<=.)ch|th|t(?=i[aeo])|x|(?<=x)c?",
  ㅆ: "ss?|c|th",
  ㅇ: "",
  ㅈ: "j|d?g(?=[eiy])|zz?|(?<=.)s|(?<=x)",
  ㅊ: "t?ch|t[sz]|t(?=[iu])",
  ㅋ: "c[chk]?|k|qu?",
  ㅌ: "t[th]?",
  ㅍ: "p[ph]?|ff?",
  ㅎ: "w?h",
};
const VOWELS: Readonly<Record<string, string>> = {
  ㅏ: "[aou]r?|ah|ear",
  ㅐ: "a",
  ㅑ: "[yi]?ar?",
  ㅓ: "(?:[aeiou]|ou|ea|io)r?|u?re",
  ㅔ: "e|a[iy]?|ea",
  ㅕ: "(?:[yi]|(?<=[hjg]))[aeou]r?|ure",
  ㅖ: "(?:y|(?<=h))[ae]",
  ㅗ: "o[aeuw]?r?|a[uw]|a(?=l)",
  ㅘ: "[wu][ao]r?",
  ㅙ: "[wu]a",
  ㅛ: "[yi]?o[rw]?",
  ㅜ: "oo?|ou|u[ei]?|e?w",
  ㅝ: "(?:wh?|(?<=u))[aeo]r?",
  ㅞ: "(?:wh?|(?<=u))[ae]",
  ㅟ: "[wu]h?(?:[eiy]|e[ae])|(?<=h)[ei]{0,2}",
  ㅠ: "y?o?u[e]?|i?ew|eu",
  ㅡ: "",
  ㅣ: "[iy]|e[aey]?|ie",
};
const FINALS: Readonly<Record<string, string>> = {
  ㄱ: "c?k|[cgqx]",
  ㄴ: "nn?",
  ㄹ: "ll?",
  ㅁ: "m[mbn]?",
  ㅂ: "[bp]p?",
  ㅅ: "tt?|d",
  ㅇ: "ng|n(?=[cgkqx])",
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

const LETTER_NAME = new RegExp(LETTER_NAMES.toSorted((a, b) => b.length - a.length).join("|"), "g");
/** For the letters that no loanword has. */
const NEVER = "(?!)";

/** For each corpus, its words by the pattern that they begin with. */
const beginnings = new WeakMap<object, Map<string, readonly string[]>>();

/** The words of the corpus that a Korean would write as `word`, or whose letters it spells out. */
export function soundsLike(word: string, corpus: Iterable<string> | undefined): string[] {
  const syllables = [...word].map(lettersOf);
  if (typeof corpus !== "object" || (syllables.length < 3 && !syllables.some(soundsForeign))) return [];
  const letters = spelledOut(word);
  const pattern = letters ?? `(?=.{${MIN_LETTERS}})${patternOf(syllables)}s?`;
  if (pattern.includes(NEVER)) return [];
  // Compiling a whole word's pattern is the cost, and most words are ruled out by their first sounds.
  const candidates = wordsBeginning(letters?.[0] ?? openingOf(syllables), corpus);
  if (candidates.length === 0) return [];
  const whole = new RegExp(`^${pattern}$`);
  const matches = candidates.filter((candidate) => whole.test(candidate));
  return matches.length > MAX_MATCHES ? [] : matches;
}

/** A pattern for the first consonant and the next one that must be written. There are few enough to remember. */
function openingOf(syllables: readonly Letters[]): string {
  const next = syllables.find(({ initial }, at) => at > 0 && initial !== "ㅇ" && initial !== syllables[at - 1]?.final);
  return `(?:${INITIALS[syllables[0]?.initial ?? "ㅇ"]}).*(?:${INITIALS[next?.initial ?? "ㅇ"]})`;
}

function wordsBeginning(opening: string, corpus: Iterable<string> & object): readonly string[] {
  const known = beginnings.get(corpus) ?? new Map([["", [...new Set(corpus)]]]);
  beginnings.set(corpus, known);
  const remembered = known.get(opening);
  if (remembered) return remembered;
  const pattern = new RegExp(`^${opening}`);
  const words = (known.get("") ?? []).filter((word) => pattern.test(word));
  known.set(opening, words);
  return words;
}

/** Most Sino-Korean words have two syllables, and few have these, which most loanwords do. */
function soundsForeign({ initial, vowel }: Letters, position: number): boolean {
  if (position === 0 && initial === "ㄹ") return true;
  return "ㅋㅌㅍ".includes(initial) || (vowel === "ㅡ" && initial !== "ㅇ") || (initial === "ㅅ" && vowel === "ㅕ");
}

function patternOf(syllables: readonly Letters[]): string {
  let pattern = "";
  for (let at = 0; at < syllables.length; at++) {
    const [before, own, next] = [syllables[at - 1], syllables[at], syllables[at + 1]];
    if (!own) break;
    const diphthong = own.final === "" && next?.initial === "ㅇ" ? DIPHTHONGS[own.vowel + next.vowel] : undefined;
    // One English consonant often closes a syllable and opens the next, as in 슬랙 and 런닝.
    pattern += `(?:${INITIALS[own.initial] ?? NEVER})${before?.final === own.initial ? "?" : ""}`;
    pattern += diphthong ? `(?:${diphthong}|(?:${VOWELS[own.vowel]})(?:${VOWELS[next?.vowel ?? ""]}))` : vowelOf(own);
    const final = diphthong ? next?.final : own.final;
    if (final) pattern += `(?:${FINALS[final] ?? NEVER})`;
    if (diphthong) at++;
    if (final || diphthong || own.vowel === "ㅡ") pattern += "e?";
  }
  return pattern;
}

function vowelOf({ initial, vowel, final }: Letters): string {
  // English writes 블 as `bl` or as `bel`.
  if (vowel === "ㅡ") return final === "" ? "" : "[aeiou]?";
  if (vowel === "ㅣ" && final === "" && HUSHED.includes(initial)) return `(?:${VOWELS[vowel]}|(?<=h|x)|(?<=[gh])e)`;
  if (vowel === "ㅣ") return `(?:${VOWELS[vowel]}|a(?=[gt]e))`;
  return `(?:${VOWELS[vowel] ?? NEVER})`;
}

/** 에이피아이 is `api`. Two letters would be chance: 오이 is a cucumber. */
function spelledOut(word: string): string | undefined {
  const names = word.match(LETTER_NAME) ?? [];
  if (names.length < 3 || names.join("") !== word) return undefined;
  return names.map((name) => String.fromCharCode(97 + LETTER_NAMES.indexOf(name))).join("");
}
