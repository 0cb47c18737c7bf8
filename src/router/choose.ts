import { isDeepStrictEqual } from "node:util";
import type { Answer, ChoiceAnswer, Fault, Option, RankingAnswer, State } from "../judge/judge.ts";
import { NOT_OFFERED } from "../judge/reply.ts";
import { NO_SPEND, type Spend } from "../judge/spend.ts";
import { contradicts, plainMatch } from "./plain-match.ts";
import type { ProviderJudge } from "./providers.ts";
import type { Capability } from "./request.ts";

/** Under an even chance that anything fits, the best option is only the least bad. */
const MIN_FIT = 0.5;
/** The local judge only picks or abstains. Its margin is put on the matching side of the default 0.62. */
const CONFIDENCE_BAND = { picked: { from: 0.7, width: 0.3 }, abstained: { from: 0, width: 0.5 } };

export interface Fallback {
  readonly type:
    | "disabled"
    | "provider_error"
    | "malformed_response"
    | "invalid_selection"
    | "low_confidence"
    | "dependency_error"
    | "adapter_error"
    | "browser_fast_path_disabled";
  readonly reason: string;
}

export interface Choice {
  /** The likeliest capability's id, even when the judge is unsure of it. */
  readonly best: string | null;
  readonly confidence: number | null;
  /** By id. Empty when the judge gave no usable answer. */
  readonly probabilities: ReadonlyMap<string, number>;
  /** Set when the judge failed. */
  readonly fallback?: Fallback;
  readonly raw: object | null;
  readonly spend: Spend;
}

export const NO_CHOICE: Choice = { best: null, confidence: null, probabilities: new Map(), raw: null, spend: NO_SPEND };

/** A harness offers the same capabilities again and again, and the word index is cached by array, so the array is reused. */
let lastOptions: readonly Option[] = [];

/** Asks which of `offered` serves the intent. The answer names none but those. */
export async function choose(
  judge: ProviderJudge,
  state: State & { readonly intent: string },
  offered: readonly Capability[],
  signal: AbortSignal,
): Promise<Choice> {
  const { options, ids } = optionsOf(offered, judge.provider === "local");
  if (!isDeepStrictEqual(options, lastOptions)) lastOptions = options;
  const question = {
    type: "choice",
    instructions: "Which capability should be used next to carry out the intent?",
    fitInstructions: "Is the intent a task that one of the offered capabilities could carry out or advance?",
    options: lastOptions,
    query: state.intent,
  } as const;
  const { judgment, spend } = await judge.ask(state, { capability: question }, signal);
  if (judgment.kind === "unavailable") return { ...NO_CHOICE, spend, fallback: fallbackFor(judgment.fault) };
  const answer = judgment.answers.capability;
  return { ...read(answer?.type === "ranking" ? asCommand(answer, state.intent, offered, ids) : answer, ids), spend };
}

/** The local judge's ranking is tuned for prompts. Where it abstains on a terse command, an exact match of words decides. */
function asCommand(
  ranking: RankingAnswer,
  intent: string,
  offered: readonly Capability[],
  ids: ReadonlyMap<string, string>,
): RankingAnswer {
  if (ranking.pick !== undefined && !contradicts(intent, ranking.pick)) return ranking;
  const match = plainMatch(intent, offered);
  const pick = [...ids].find(([, id]) => id === match?.id)?.[0];
  if (pick === undefined) return { ...ranking, pick };
  // The pick must also have the largest share of the scores.
  const first = { name: pick, score: 2 * (ranking.ranked[0]?.score || 1) };
  return { ...ranking, pick, ranked: [first, ...ranking.ranked.filter(({ name }) => name !== pick)] };
}

export function fallbackFor({ kind, message }: Fault): Fallback {
  return { type: kind === "garbled" ? "malformed_response" : "provider_error", reason: message };
}

/** A remote judge answers with an id. The local one weighs the words of a label, so it gets the name. */
function optionsOf(offered: readonly Capability[], byName: boolean): { options: Option[]; ids: Map<string, string> } {
  const ids = new Map<string, string>();
  const options = offered.map(({ id, name, description }) => {
    let label = byName ? name : id;
    while (ids.has(label)) label = `${label} ${id}`;
    ids.set(label, id);
    const other = byName ? id : name;
    return { name: label, description: id === name ? description : `${other}: ${description}` };
  });
  return { options, ids };
}

function read(answer: Answer | undefined, ids: ReadonlyMap<string, string>): Choice {
  if (answer?.type !== "choice" && answer?.type !== "ranking") {
    const type = answer === NOT_OFFERED ? "invalid_selection" : "malformed_response";
    return { ...NO_CHOICE, fallback: { type, reason: answer?.type === "unknown" ? answer.reason : "no answer" } };
  }
  const { pick, confidence, fit, ranked } = answer.type === "choice" ? answer : asChoice(answer);
  const given = new Map(ranked.map(({ name, probability }) => [name, probability]));
  const best = (pick === undefined ? undefined : ids.get(pick)) ?? null;
  return {
    best,
    confidence: best === null ? 0 : rounded(fit < MIN_FIT ? Math.min(confidence, fit) : confidence),
    probabilities: new Map([...ids].map(([label, id]) => [id, rounded(given.get(label) ?? 0)])),
    raw: answer.type === "choice" ? { type: "choice", choice: best, confidence, fit } : null,
    spend: NO_SPEND,
  };
}

/** The contract wants numbers, so each option gets its share of the word scores. They order; they are not odds. */
function asChoice({ pick, ranked }: RankingAnswer): ChoiceAnswer {
  const total = ranked.reduce((sum, { score }) => sum + score, 0);
  const [first, second] = ranked;
  const margin = first?.score ? 1 - (second?.score ?? 0) / first.score : 0;
  const { from, width } = pick === undefined ? CONFIDENCE_BAND.abstained : CONFIDENCE_BAND.picked;
  return {
    type: "choice",
    pick: first?.score ? first.name : undefined,
    confidence: from + width * margin,
    fit: 1,
    ranked: ranked.map(({ name, score }) => ({ name, probability: total > 0 ? score / total : 1 / ranked.length })),
  };
}

function rounded(value: number): number {
  return Math.round(value * 1e6) / 1e6;
}
