import { posix } from "node:path";
import type { Answer, ChoiceQuestion, Option } from "../../judge/judge.ts";
import { termsOf } from "../../lib/lexical/terms.ts";
import { TimeSlicer } from "../../lib/time-slicer.ts";
import { type Ask, type JudgeSetAside, UNSURE } from "./rerank-controls.ts";

/** Jev takes 255 options and 32,000 tokens a choice, and 64,000 tokens a call. Two such choices fit. */
const OPTIONS_PER_CHOICE = 200;
export const FILES_PER_CALL = 2 * OPTIONS_PER_CHOICE;
const DESCRIPTION_CHARS = 300;
/** Bounds the work on a group whose names all repeat each other. */
const NAMES_PER_GROUP = 500;
const MAX_PICKS = 8;
/** Below this, an option holds only what is left over from the judge's real picks. */
const LEAST_PROBABILITY = 0.05;

interface Outline {
  readonly path: string;
  readonly symbols: readonly string[];
}

type Chosen = { readonly kind: "chosen"; readonly names: readonly string[] } | JudgeSetAside;

/** The judge's likeliest paths. One call for up to `FILES_PER_CALL` files; past that, it first picks groups of them. */
export async function chooseFiles(
  query: string,
  outlines: readonly Outline[],
  ask: Ask,
  signal: AbortSignal,
): Promise<Chosen> {
  let files = outlines;
  if (files.length > FILES_PER_CALL) {
    const inPathOrder = files.toSorted((a, b) => (a.path < b.path ? -1 : 1));
    const groups = inBatches(inPathOrder, Math.ceil(files.length / FILES_PER_CALL));
    const options: Option[] = [];
    await new TimeSlicer(signal).each(groups, (group) => {
      options.push({ name: `group ${options.length + 1}`, description: summary(namesIn(group)) });
    });
    const chosen = await choose("group of files", query, options, ask);
    if (chosen.kind === "unused") return chosen;
    const byName = new Map(options.map(({ name }, at) => [name, groups[at]]));
    files = chosen.names.flatMap((name) => byName.get(name) ?? []).slice(0, FILES_PER_CALL);
  }
  const options = files.map(({ path, symbols }) => ({ name: path, description: summary(symbols) }));
  return choose("file", query, options, ask);
}

async function choose(noun: string, query: string, options: readonly Option[], ask: Ask): Promise<Chosen> {
  const questions = inBatches(options, OPTIONS_PER_CHOICE).map((batch, at): [string, ChoiceQuestion] => [
    `search_outline_${at}`,
    {
      type: "choice",
      instructions: `Going by its paths and the names that it defines, which ${noun} holds the code that the search is looking for?`,
      // This question is asked without the options, so it must not refer to them.
      fitInstructions: "Does the search describe something that a program's source code could hold?",
      options: batch,
      query,
    },
  ]);
  const reply = await ask(Object.fromEntries(questions));
  if (reply.kind === "unused") return reply;
  const picks = questions.flatMap(([id]) => picksIn(reply.answers[id], reply.leastYes));
  const likeliest = picks.sort((a, b) => b.probability - a.probability).slice(0, MAX_PICKS);
  return picks.length > 0 ? { kind: "chosen", names: likeliest.map(({ name }) => name) } : UNSURE;
}

function picksIn(answer: Answer | undefined, leastFit: number): { name: string; probability: number }[] {
  if (answer?.type !== "choice" || answer.fit < leastFit) return [];
  const [first, second] = answer.ranked;
  // No pick and no tie: the judge chose "none of these".
  if (answer.pick === undefined && first?.probability !== second?.probability) return [];
  // A judge that weighs every option alike has chosen nothing.
  const lowest = answer.ranked.length > 1 ? (answer.ranked.at(-1)?.probability ?? 0) : 0;
  return answer.ranked.filter(({ probability }) => probability >= lowest + LEAST_PROBABILITY);
}

/** Folders, then file names, then each file's first symbol, each one's second, and so on. */
function namesIn(group: readonly Outline[]): string[] {
  const folders = new Set(group.map(({ path }) => `${posix.dirname(path)}/`));
  const names = [...folders, ...group.map(({ path }) => posix.basename(path))];
  for (let at = 0; names.length < NAMES_PER_GROUP && group.some(({ symbols }) => at < symbols.length); at++)
    names.push(...group.flatMap(({ symbols }) => symbols[at] ?? []));
  return names;
}

/** The names that each add a word. They stay whole, or the gate would not know a redacted one. */
function summary(names: readonly string[]): string {
  const said = new Set<string>();
  let text = "";
  for (const name of names) {
    if (text.length + name.length > DESCRIPTION_CHARS) continue;
    const before = said.size;
    for (const term of termsOf(name.replace(/\d+/g, " "))) said.add(term);
    if (said.size > before) text += `${name} `;
  }
  return text.trimEnd();
}

function inBatches<Item>(items: readonly Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));
}
