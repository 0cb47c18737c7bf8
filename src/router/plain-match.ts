import { isEveryday } from "../lib/lexical/everyday-words.ts";
import { englishSenses, hasKorean } from "../lib/lexical/korean/bridge.ts";
import { corpusOf, termsAsMeant, withoutKorean } from "../lib/lexical/korean/translated-words.ts";
import { STOP_WORDS } from "../lib/lexical/stop-words.ts";
import { termsOf } from "../lib/lexical/terms.ts";
import type { Capability } from "./request.ts";

/** A longer intent is no terse command, and has enough words for the ranking. */
const MAX_INTENT_CHARS = 200;
/** A description says what it does at its start. The rest names other tools and parameters. */
const SUMMARY_CHARS = 200;
/** Enough to hold the verb, after an opening such as "Use this to". */
const OPENING_CHARS = 40;

const NEGATION =
  /\b(?:not|never|cannot|dont|without|instead|except)\b|n['’]t\b|지[는도]? ?[마말않]|말고|없이|빼고|대신|금지|(?:^|\s)[안못] /i;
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

interface Command {
  /** What its verb can mean, likeliest first. */
  readonly verbs: readonly string[];
  /** Its distinct terms, in the senses that suit the capability. */
  readonly termsFor: (capability: Capability) => readonly string[];
}

/**
 * The one capability that a terse command spells out, such as "read a file". The ranking gives everyday words little
 * weight, since in a prompt they say nothing about its subject. In a harness's next step they are all there is.
 */
export function plainMatch(intent: string, offered: readonly Capability[]): Capability | undefined {
  if (intent.length > MAX_INTENT_CHARS || NEGATION.test(intent)) return undefined;
  const command = intent.replace(FILE_NAME, (name, type: string) => (isEveryday(type) ? "file" : name));
  const written = [...new Set(termsOf(command))];
  const match = matchOf(command, offered, { verbs: written.slice(0, 1), termsFor: () => written });
  if (match || !hasKorean(command)) return match;
  return matchOf(command, offered, translated(command, offered));
}

/** Korean puts its verb last. */
function translated(command: string, offered: readonly Capability[]): Command {
  const english = termsOf(withoutKorean(command));
  const corpus = corpusOf(() => offered.map(({ name, description }) => `${name} ${description}`));
  const words = englishSenses(command, corpus).map(({ word, senses }) => ({ word, senses: senses.map(termsOf) }));
  const verbs = words.at(-1)?.senses.flatMap((terms) => terms.slice(0, 1)) ?? [];
  return {
    verbs,
    termsFor: (capability) => {
      const meant = termsAsMeant(words, new Set(termsOf(capability.name)), summaryOf(capability));
      return [...new Set([...english, ...meant])];
    },
  };
}

function matchOf(intent: string, offered: readonly Capability[], command: Command): Capability | undefined {
  const { verbs, termsFor } = command;
  const smallWords = smallWordsOf(intent);
  const fitOf = (capability: Capability): number => {
    const { name } = capability;
    if (!does(capability, verbs)) return 0;
    if (contradicts(intent, name)) return 0;
    const terms = termsFor(capability);
    const said = new Set([...terms, ...smallWords]);
    const known = summaryOf(capability);
    const covered = terms.filter((term) => known.has(term)).length;
    const nameWords = [...termsOf(spaced(name)), ...smallWordsOf(name)];
    // A name said in full outranks any description, and may leave the lesser part of the command unexplained.
    const named = nameWords.length > 0 && nameWords.every((word) => said.has(word));
    if (named && 2 * covered > terms.length) return covered + nameWords.length;
    return covered === terms.length ? 1 : 0;
  };
  const { match, fit } = soleBest(offered, fitOf);
  if (!match) return searchMatch(command, offered);
  // A lone verb in a description would take "click OK" to any button.
  return fit > 1 || termsFor(match).length > 1 || termsOf(match.name).some((term) => verbs.includes(term))
    ? match
    : undefined;
}

/**
 * Most of a search's words say what to look for, and no description could hold those. So it goes to the search that
 * shares the most of them, such as "repository" or "web", which say where to look.
 */
function searchMatch(command: Command, offered: readonly Capability[]): Capability | undefined {
  const verbs = termsOf(SEARCH_VERBS);
  if (!verbs.includes(command.verbs[0] ?? "")) return undefined;
  return soleBest(offered, (capability) => {
    if (!does(capability, verbs)) return 0;
    const known = summaryOf(capability);
    return command.termsFor(capability).filter((term) => !verbs.includes(term) && known.has(term)).length;
  }).match;
}

function does({ name, description }: Capability, verbs: readonly string[]): boolean {
  const opening = termsOf(description.slice(0, OPENING_CHARS)).slice(0, 1);
  return [...termsOf(name), ...opening].some((term) => verbs.includes(term));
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
  const senses = englishSenses(text).flatMap((word) => word.senses);
  return spaced([text, ...senses].join(" "))
    .toLowerCase()
    .split(/[^a-z]+/)
    .filter((word) => STOP_WORDS.has(word) && !ARTICLES.has(word));
}

function spaced(identifier: string): string {
  return identifier.replace(/(?<=[a-z])(?=[A-Z])/g, " ");
}
