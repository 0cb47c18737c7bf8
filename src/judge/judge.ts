/** What a judge may read. Every string in it passes the outbound gate before it leaves the machine. */
export type State = { readonly [field: string]: StateValue };
export type StateValue = string | number | boolean | undefined | readonly StateValue[] | State;

export interface Option {
  readonly name: string;
  readonly description: string;
}

/** A yes/no question. Ask one literal thing, and let `true` mean yes. */
export interface NoulQuestion {
  readonly type: "noul";
  readonly instructions: string;
  readonly criteria: { readonly true: string; readonly false: string };
}

export interface ChoiceQuestion {
  readonly type: "choice";
  readonly instructions: string;
  /** A judge always picks some option, so this yes/no question is asked too: does any option fit at all? */
  readonly fitInstructions: string;
  /** One or more, with distinct names. Past a provider's limit they are shortlisted, never refused. */
  readonly options: readonly Option[];
  /** A remote judge is sent no more of each description than this. */
  readonly descriptionChars?: number | undefined;
  /** The words that options are ranked against on this machine. Never sent. */
  readonly query: string;
}

export interface ScoreQuestion {
  readonly type: "score";
  readonly instructions: string;
  /** Two to ten, lowest first. */
  readonly levels: readonly string[];
}

export type Question = NoulQuestion | ChoiceQuestion | ScoreQuestion;
export type Questions = Readonly<Record<string, Question>>;

export interface NoulAnswer {
  readonly type: "noul";
  readonly probability: number;
}

export interface ChoiceAnswer {
  readonly type: "choice";
  /** Undefined when the judge preferred none of the options. */
  readonly pick: string | undefined;
  readonly confidence: number;
  /** The probability that any option fits. */
  readonly fit: number;
  /** The options that were put to the judge, likeliest first, under their unredacted names. */
  readonly ranked: readonly { readonly name: string; readonly probability: number }[];
}

/** The local judge's answer to a choice. Its scores order the options and are not probabilities. */
export interface RankingAnswer {
  readonly type: "ranking";
  /** Undefined when no option stands clear of the rest. */
  readonly pick: string | undefined;
  /** Every option, best first. */
  readonly ranked: readonly { readonly name: string; readonly score: number }[];
}

export interface ScoreAnswer {
  readonly type: "score";
  /** From 0 to one less than the number of levels. */
  readonly score: number;
  readonly confidence: number;
}

export interface UnknownAnswer {
  readonly type: "unknown";
  readonly reason: string;
}

export type Answer = NoulAnswer | ChoiceAnswer | RankingAnswer | ScoreAnswer | UnknownAnswer;
export type Answers = Readonly<Record<string, Answer>>;

export type FaultKind =
  | "cancelled"
  | "timeout"
  | "unreachable"
  | "key"
  | "credit"
  | "firewall"
  | "rate-limit"
  | "overloaded"
  | "too-large"
  | "rejected"
  | "garbled"
  | "redaction"
  | "internal"
  | "outage";

export interface Fault {
  readonly kind: FaultKind;
  /** One line for the user, with what to do about it. Never holds a key or the provider's own text. */
  readonly message: string;
}

export type Judgment =
  { readonly kind: "answered"; readonly answers: Answers } | { readonly kind: "unavailable"; readonly fault: Fault };

export interface Judge {
  /** Never rejects, and settles at once when `signal` aborts. An answered judgment has an answer for every id. */
  ask(state: State, questions: Questions, signal: AbortSignal): Promise<Judgment>;
}
