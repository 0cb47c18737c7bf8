export type WordKind = "noun" | "verb";

const PARTICLE =
  "에서|에게|한테|으로|부터|까지|처럼|보다|마다|밖에|끼리|대로|이랑|이나|이든|이라도|라도|조차|마저|만큼|[을를은는이가의에와과도로만랑나서써든엔론요]";
/** The forms of 하다, 되다, 시키다 and 이다, which make a verb of a noun. Whatever follows them is grammar too. */
const VERB_MAKER =
  "하[고기는다며면여지게자니나려라세시도던든죠네거더였겠]|[해했할한함합돼됐될된됨됩]|되[고기는다며면어었지게니나도던네죠]|시[키켜켰킨킬]|받[고기는아았은을]|입니|인[데지가]|이[야에었고다며면라지죠]|[예였]|라[고는면서]|부탁|드[려립릴]";
const NOUN_ENDING = new RegExp(
  `^(?:[화적성용별중시상간]{0,2}들?(?:(?:${VERB_MAKER}).{0,9}|(?:${PARTICLE}){0,3}좀?|[인야다란뿐]))$`,
);
/** The stem comes from `verbForms`, with any vowel that it merges with, so the first syllable after it is enough. */
const VERB_ENDING =
  /^(?:[고기는다며면지게자니나냐려라러세시도던든죠네거더겠서야요줘줄주준봐볼보본봤버놔놓둬두져졌진질짐으은을음습어데까래수].{0,9})?$/;

/** Whether a word of this kind may be followed by `rest`, up to the next space. */
export function isEnding(rest: string, kind: WordKind): boolean {
  return (kind === "noun" ? NOUN_ENDING : VERB_ENDING).test(rest);
}

/** What an unknown noun of two syllables or more could be without its ending, longest first. */
export function stemsOf(run: string, maxLength: number): string[] {
  const stems: string[] = [];
  for (let length = Math.min(run.length, maxLength); length > 1; length--) {
    if (run[length - 1] !== "으" && isEnding(run.slice(length), "noun")) stems.push(run.slice(0, length));
  }
  return stems;
}
