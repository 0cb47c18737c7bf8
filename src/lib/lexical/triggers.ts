import { descriptionOf, type Entry } from "./entry.ts";
import { isAboutAnyProgram, isEveryday } from "./everyday-words.ts";
import { termsAsMeant } from "./korean/translated-words.ts";
import { MAX_TYPED_TERMS, type Reading, type Request } from "./request.ts";
import { termsOf } from "./terms.ts";

/** `Triggers: 'commit', 'who wrote'` and `Trigger phrases include "click on"`, to the end of the sentence. */
const TRIGGER_LIST = /\btrigger(?:s| phrases| words)?(?::| -| include) (.*?)(?:\.\s|\.?$)/is;
const NO_WORD = /[^\p{L}\p{N}]+/gu;

/** A verb that opens a clause and has an object: "please refactor the parser". */
const ENGLISH_COMMAND =
  /(?<=(?:^|[.,;!?] |\b(?:please|now|then|and|let['’]s|(?:can|could) you) ))[a-z]+(?= (?:the|this|these|that|those|it|my|our|all|everything)\b)/gim;
/** A noun that is made the verb of a request: `리팩토링 좀 해줘`. */
const KOREAN_COMMAND = /[가-힣]+?(?=[을를도]? ?(?:좀 ?)?(?:해 ?[줘주봐]|하자|부탁|(?:해|좀)[.!]?$))/gm;

/**
 * Whether the request commands the entry by its name, or says one of the triggers that its description lists.
 * A trigger is a looser word than a name, so it counts only where nothing else is spoken of: "commit these changes",
 * but not "commit the transaction".
 */
export function isTriggered(entry: Entry, { sentences, readings }: Request): boolean {
  // The last reading has any Korean in English.
  const reading = readings.at(-1);
  if (!reading || reading.prose.size + reading.translated.length > MAX_TYPED_TERMS) return false;
  const verbs = verbsOf(sentences, reading);
  const name = termsOf(entry.name);
  if (name.some(isTelling) && verbs.has(name.join())) return true;

  const description = descriptionOf(entry);
  const known = new Set([...name, ...termsOf(description)]);
  const meant = [...reading.prose, ...termsAsMeant(reading.translated, known)];
  if (meant.some((term) => isTelling(term) && !known.has(term))) return false;
  return (TRIGGER_LIST.exec(description)?.[1]?.split(", ") ?? []).some((trigger) => {
    const terms = termsOf(trigger);
    if (!terms.some(isTelling)) return false;
    // Anywhere but as the verb, one word may be in passing.
    if (terms.length === 1) return verbs.has(terms.join());
    return (
      spaced(sentences).includes(spaced(trigger)) ||
      reading.translated.some(({ senses }) => senses[0]?.join() === terms.join())
    );
  });
}

/** The terms of each verb that gives a command, joined. */
function verbsOf(sentences: string, { translated }: Reading): Set<string | undefined> {
  const korean: readonly string[] = sentences.match(KOREAN_COMMAND) ?? [];
  return new Set([
    ...(sentences.match(ENGLISH_COMMAND) ?? []).map((verb) => termsOf(verb).join()),
    ...translated.filter(({ word }) => korean.includes(word)).map(({ senses }) => senses[0]?.join()),
  ]);
}

function isTelling(term: string): boolean {
  return !isEveryday(term) && !isAboutAnyProgram(term);
}

function spaced(text: string): string {
  return ` ${text} `.toLowerCase().replace(NO_WORD, " ");
}
