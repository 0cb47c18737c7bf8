import { cut } from "../lib/text/cut.ts";
import { estimateTokens } from "../lib/text/tokens.ts";
import { DIALECTS, type EncodedQuestion, type WireBody } from "./dialects.ts";
import { type Cleared, type ClearedQuestion, mapTexts } from "./gate.ts";
import type { Answer, Answers, FaultKind, State } from "./judge.ts";
import { shortlist } from "./local.ts";
import type { Reply } from "./reply.ts";
import type { RemoteTarget } from "./target.ts";

export interface RequestLimits {
  /** In one choice, not counting `NONE`. */
  readonly options: number;
  readonly questions: number;
  /** For the state and all questions. The state and any one question get half. */
  readonly tokens: number;
}

/** Jev's documented limits. Other servers start with these too, and get smaller ones after a refusal. */
export const JEV_LIMITS: RequestLimits = { options: 254, questions: Infinity, tokens: 64_000 };
/** Ollama's limits, the lowest published. */
const PORTABLE = { options: 25, questions: 64 };
/** Guesses, for a server that refuses even those. */
const FEWEST_OPTIONS = 7;
const FEWEST_TOKENS = 2_000;

/** Estimated from recorded replies and users' reports. */
const CALL_TOKENS = 300;
const QUESTION_TOKENS = 35;
/** JSON is denser than prose: three ASCII characters a token, not four. */
const TOKEN_MARGIN = 4 / 3;
/** The state and any one question get half the tokens. The state may take this share of that half. */
const STATE_SHARE = 0.8;
/** About one sentence. Below this it is better to drop an option than to trim them all. */
const SHORTEST_TEXT = 120;
const LONGEST_TEXT = 16_000;
const SHRINK = 0.75;

const NOT_ASKED: Answer = { type: "unknown", reason: "the question did not fit the judge's limits" };
/** The end of a state holds the latest results, or a call's arguments. An answer given without them is a guess. */
export const PARTLY_READ: Answer = { type: "unknown", reason: "the judge read only the start of the state" };

type Answered = Pick<Reply, "answers" | "truncated">;

interface JudgeRequest {
  readonly body: WireBody;
  read(reply: Answered): Answers;
}

/** Fits a request to the limits: trims descriptions, then shortlists options, then leaves the last questions out. */
export function buildRequest(cleared: Cleared, target: RemoteTarget, limits: RequestLimits): JudgeRequest {
  const dialect = DIALECTS[target.dialect];
  const state = dialect.state(fitState(cleared.state, (limits.tokens / 2 - CALL_TOKENS) * STATE_SHARE));
  const baseTokens = CALL_TOKENS + wireTokens(state);
  let asked = [...cleared.questions].filter(
    ([, question]) => question.type !== "choice" || question.options.length > 0,
  );
  let optionCount = limits.options;
  let textChars = LONGEST_TEXT;

  for (;;) {
    asked = asked.map(([id, question]) => [id, narrowed(question, optionCount, textChars)]);
    const encoded = new Map(asked.map(([id, question]) => [id, dialect.question(id, question)]));
    const wire = [...encoded.values()].flatMap((question) => question.wire);
    const sizes = wire.map(([, question]) => QUESTION_TOKENS + wireTokens(question));
    const tooMany = wire.length > limits.questions;
    const tooLong =
      sizes.some((size) => baseTokens + size > limits.tokens / 2) ||
      sizes.reduce((total, size) => total + size, baseTokens) > limits.tokens;
    if (wire.length === 0 || !(tooMany || tooLong)) {
      const body = { model: target.model, state, questions: Object.fromEntries(wire) };
      return { body, read: (reply) => readAll(cleared, encoded, reply) };
    }

    const options = asked.flatMap(([, question]) => (question.type === "choice" ? question.options : []));
    const longest = options.reduce((most, { text }) => Math.max(most, text.length), 0);
    if (!tooMany && longest > SHORTEST_TEXT) textChars = Math.max(SHORTEST_TEXT, Math.floor(longest * SHRINK));
    else if (optionCount > 1) optionCount = Math.floor(optionCount * SHRINK);
    else asked.pop();
  }
}

/** Limits to try after a refusal that size may explain. */
export function smallerLimits(limits: RequestLimits, refused: WireBody, fault: FaultKind): RequestLimits | undefined {
  if (fault === "too-large") {
    return { ...limits, tokens: Math.max(FEWEST_TOKENS, Math.min(limits.tokens, wireTokens(refused)) / 2) };
  }
  if (fault !== "rejected") return undefined;
  return { ...limits, ...PORTABLE, ...(limits.options <= PORTABLE.options && { options: FEWEST_OPTIONS }) };
}

/** Errs high, since a call over the judge's limit is refused. */
function wireTokens(value: unknown): number {
  return estimateTokens(JSON.stringify(value)) * TOKEN_MARGIN;
}

function fitState(state: State, maxTokens: number): State {
  let fitted = state;
  for (let chars = LONGEST_TEXT; chars >= SHORTEST_TEXT && wireTokens(fitted) > maxTokens; chars *= SHRINK) {
    fitted = mapTexts(fitted, (text) => cut(text, Math.floor(chars)));
  }
  return fitted;
}

function narrowed(question: ClearedQuestion, count: number, textChars: number): ClearedQuestion {
  if (question.type !== "choice") return question;
  let { options } = question;
  if (options.length > count) {
    const byName = new Map(options.map((option) => [option.name, option]));
    options = shortlist(question.query, options, count).flatMap(({ name }) => byName.get(name) ?? []);
  }
  const chars = Math.min(textChars, question.descriptionChars ?? textChars);
  return { ...question, options: options.map((option) => ({ ...option, text: cut(option.text, chars) })) };
}

function readAll(cleared: Cleared, encoded: ReadonlyMap<string, EncodedQuestion>, reply: Answered): Answers {
  const answerTo = (question: EncodedQuestion | undefined): Answer => {
    if (question === undefined) return NOT_ASKED;
    return question.wire.some(([id]) => reply.truncated.includes(id)) ? PARTLY_READ : question.read(reply.answers);
  };
  return Object.fromEntries([...cleared.questions.keys()].map((id) => [id, answerTo(encoded.get(id))]));
}
