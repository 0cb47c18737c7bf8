const INITIALS = "ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ";
const VOWELS = "ㅏㅐㅑㅒㅓㅔㅕㅖㅗㅘㅙㅚㅛㅜㅝㅞㅟㅠㅡㅢㅣ";
const FINALS = ["", ..."ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ"];
const FIRST_SYLLABLE = 0xac00;

export interface Letters {
  readonly initial: string;
  readonly vowel: string;
  /** Empty in an open syllable. */
  readonly final: string;
}

export function lettersOf(syllable: string): Letters {
  const code = syllable.charCodeAt(0) - FIRST_SYLLABLE;
  const opening = Math.floor(code / FINALS.length);
  return {
    initial: INITIALS.charAt(opening / VOWELS.length),
    vowel: VOWELS.charAt(opening % VOWELS.length),
    final: FINALS[code % FINALS.length] ?? "",
  };
}

/** The word with some letters of its last syllable changed. */
export function withLast(word: string, change: Partial<Letters>): string {
  const { initial, vowel, final } = { ...lettersOf(word.slice(-1)), ...change };
  const opening = INITIALS.indexOf(initial) * VOWELS.length + VOWELS.indexOf(vowel);
  return word.slice(0, -1) + String.fromCharCode(FIRST_SYLLABLE + opening * FINALS.length + FINALS.indexOf(final));
}
