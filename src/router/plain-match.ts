import { isEveryday } from "../lib/lexical/everyday-words.ts";
import { STOP_WORDS } from "../lib/lexical/stop-words.ts";
import { termsOf } from "../lib/lexical/terms.ts";
import type { Capability } from "./request.ts";

/** A longer intent is no terse command, and has enough words for the ranking. */
const MAX_INTENT_CHARS = 200;
/** A description says what it does at its start. The rest names other tools and parameters. */
const SUMMARY_CHARS = 200;
/** Enough to hold the verb, after an opening such as "Use this to". */
const OPENING_CHARS = 40;

const NEGATION = /\b(?:not|never|cannot|dont|without|instead|except)\b|n['’]t\b|지 ?[마말않]/i;
const FILE_NAME = /[\w./\\-]+\.([a-z]+)\b/g;
const ARTICLES = new Set(["a", "an", "the"]);
/** The ranking passes over these as stop words, yet each turns a command into its opposite. */
const OPPOSITES = [
  ["up", "down"],
  ["in", "out"],
  ["on", "off"],
  ["before", "after"],
  ["above", "below"],
] as const;

/**
 * The one capability that a terse command spells out, such as "read a file". The ranking gives everyday words little
 * weight, since in a prompt they say nothing about its subject. In a harness's next step they are all there is.
 */
export function plainMatch(intent: string, offered: readonly Capability[]): Capability | undefined {
  if (intent.length > MAX_INTENT_CHARS || NEGATION.test(intent)) return undefined;
  const command = intent.replace(FILE_NAME, (name, type: string) => (isEveryday(type) ? "file" : name));
  const terms = [...new Set(termsOf(command))];
  const [verb] = terms;
  if (verb === undefined) return undefined;
  const said = new Set([...terms, ...smallWordsOf(command)]);

  const fitOf = ({ name, description }: Capability): number => {
    const nameTerms = termsOf(name);
    if (!nameTerms.includes(verb) && termsOf(description.slice(0, OPENING_CHARS))[0] !== verb) return 0;
    if (contradicts(intent, name)) return 0;
    const known = new Set([...nameTerms, ...termsOf(description.slice(0, SUMMARY_CHARS))]);
    const covered = terms.filter((term) => known.has(term)).length;
    const nameWords = [...termsOf(spaced(name)), ...smallWordsOf(name)];
    // A name said in full outranks any description, and may leave the lesser part of the command unexplained.
    const named = nameWords.length > 0 && nameWords.every((word) => said.has(word));
    if (named && 2 * covered > terms.length) return covered + nameWords.length;
    return covered === terms.length ? 1 : 0;
  };
  const fits = offered.map(fitOf);
  const best = Math.max(...fits);
  const [match, rival] = offered.filter((_, at) => fits[at] === best);
  if (best === 0 || !match || rival) return undefined;
  // A lone verb in a description would take "click OK" to any button.
  return best > 1 || terms.length > 1 || termsOf(match.name).includes(verb) ? match : undefined;
}

/** "Scroll up" is no answer to "scroll down", however few the others are. */
export function contradicts(intent: string, name: string): boolean {
  const named = smallWordsOf(name);
  if (named.length === 0) return false;
  const said = smallWordsOf(intent);
  const opposed = (own: string, other: string): boolean =>
    named.includes(own) && !said.includes(own) && said.includes(other) && !named.includes(other);
  return OPPOSITES.some(([one, other]) => opposed(one, other) || opposed(other, one));
}

function smallWordsOf(text: string): string[] {
  return spaced(text)
    .toLowerCase()
    .split(/[^a-z]+/)
    .filter((word) => STOP_WORDS.has(word) && !ARTICLES.has(word));
}

function spaced(identifier: string): string {
  return identifier.replace(/(?<=[a-z])(?=[A-Z])/g, " ");
}
