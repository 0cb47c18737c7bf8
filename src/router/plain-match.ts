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
const SEARCH_VERBS = "find search locate grep";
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

  const fitOf = (capability: Capability): number => {
    const { name } = capability;
    if (!does(capability, verb)) return 0;
    if (contradicts(intent, name)) return 0;
    const known = summaryOf(capability);
    const covered = terms.filter((term) => known.has(term)).length;
    const nameWords = [...termsOf(spaced(name)), ...smallWordsOf(name)];
    // A name said in full outranks any description, and may leave the lesser part of the command unexplained.
    const named = nameWords.length > 0 && nameWords.every((word) => said.has(word));
    if (named && 2 * covered > terms.length) return covered + nameWords.length;
    return covered === terms.length ? 1 : 0;
  };
  const { match, fit } = soleBest(offered, fitOf);
  if (!match) return searchMatch(terms, offered);
  // A lone verb in a description would take "click OK" to any button.
  return fit > 1 || terms.length > 1 || termsOf(match.name).includes(verb) ? match : undefined;
}

/**
 * Most of a search's words say what to look for, and no description could hold those. So it goes to the search that
 * shares the most of them, such as "repository" or "web", which say where to look.
 */
function searchMatch([verb = "", ...rest]: readonly string[], offered: readonly Capability[]): Capability | undefined {
  const verbs = termsOf(SEARCH_VERBS);
  if (!verbs.includes(verb)) return undefined;
  const words = rest.filter((term) => !verbs.includes(term));
  return soleBest(offered, (capability) => {
    if (!verbs.some((one) => does(capability, one))) return 0;
    const known = summaryOf(capability);
    return words.filter((term) => known.has(term)).length;
  }).match;
}

function does({ name, description }: Capability, verb: string): boolean {
  return termsOf(name).includes(verb) || termsOf(description.slice(0, OPENING_CHARS))[0] === verb;
}

function summaryOf({ name, description }: Capability): Set<string> {
  return new Set([...termsOf(name), ...termsOf(description.slice(0, SUMMARY_CHARS))]);
}

/** No match where none fits, or two fit equally. */
function soleBest(
  offered: readonly Capability[],
  fitOf: (capability: Capability) => number,
): { match: Capability | undefined; fit: number } {
  const fits = offered.map(fitOf);
  const fit = Math.max(...fits);
  const [match, rival] = offered.filter((_, at) => fits[at] === fit);
  return { match: fit > 0 && !rival ? match : undefined, fit };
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
