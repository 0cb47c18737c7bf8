import type { CardReason, Config, DecisionKey } from "../config/schema.ts";
import type { FailureKind } from "../evidence/failure.ts";
import type { Evidence } from "../evidence/record.ts";
import type { Request } from "../evidence/request.ts";
import type { Answers, Option, Questions, State } from "../judge/judge.ts";
import type { Controls, SetupChange } from "./controls.ts";

/** After a new request, or after a turn's tool results. */
export type Moment = "prompt" | "turn";

export interface Skill extends Option {
  readonly path: string | undefined;
  /** The text of its SKILL.md; empty when that cannot be read. */
  body(): string;
}

/** What the agent could reach for now. */
export interface Catalogue extends Controls {
  readonly skills: readonly Skill[];
  readonly tools: readonly Option[];
}

export interface Situation {
  readonly moment: Moment;
  readonly request: Request;
  /** The live record: by the time that an answer is read, it may have moved on. */
  readonly evidence: Evidence;
  readonly catalogue: Catalogue;
  readonly config: Config;
  /** The latest of each finding within this request. */
  found(): Findings;
  /** Zero where there is no judge to ask. */
  callsLeft(): number;
  /** Redacts, then shortens. Advisors never cut text themselves, which could leave half a secret unrecognised. */
  quote(text: string, maxChars: number): string;
}

/** What is needed to report on the run's checks. It is available while judging is off too. */
export type ProofView = Pick<Situation, "request" | "evidence" | "found" | "quote">;

export interface VerifiedRequirement {
  readonly requirementIndex: number;
  readonly resultId: string;
  readonly kind: string;
  readonly tool: string;
}

/** What an advisor concluded, whether or not it gave a note. Saved in the session under these names. */
export interface Findings {
  readonly skill?: string;
  readonly tool?: string;
  readonly model?: string;
  readonly thinkingLevel?: string;
  readonly activateTool?: string;
  readonly discoverTools?: boolean;
  readonly looping?: boolean;
  readonly progress?: { readonly score: number; readonly lowSinceTurn?: number; readonly stalled?: boolean };
  readonly recovery?: {
    readonly kind: "failure" | "stalled";
    readonly tool: string;
    readonly failure?: FailureKind;
    readonly alternativeTool?: string;
  };
  readonly completionEvidence?: boolean;
  readonly verifiedRequirements?: readonly VerifiedRequirement[];
  /** The newest check that was on offer when `verifiedRequirements` was judged. */
  readonly judgedCheckId?: string;
}

export interface Note {
  /** Identifies the evidence behind the note. A note with one key is given once in a session. */
  readonly key: string;
  readonly text: string;
  /** A key prefix shared by all notes about one repeated behaviour. Only a few notes with it are given in a session. */
  readonly habit?: string;
  /** The top-level call that drew the note, where one did. */
  readonly callId?: string;
  /** Asked just before delivery, since a judge's answer can come late. Absent means always. */
  stillApplies?(): boolean;
}

export type Verdict =
  | { readonly kind: "silent"; readonly reason: string; readonly findings?: Findings; readonly effect?: SetupChange }
  | { readonly kind: "note"; readonly note: Note; readonly findings?: Findings };

/** Why a question is asked. The engine decides from this who waits, and who gets the last call. */
export type Purpose = "recovery" | "proof" | "progress" | "next-action" | "discovery" | "skill" | "setup";

export interface Inquiry {
  readonly kind: "inquiry";
  readonly purpose: Purpose;
  /** The answer is expected to repeat an earlier one, so the agent is not held for it. */
  readonly confirms?: boolean;
  /** Batched with other advisors' questions. Two advisors may share a question by using its id. */
  readonly questions: Questions;
  /** Facts that these questions need beyond the shared state. */
  readonly state?: State;
  /**
   * With no remote judge, the answers are the local judge's: a ranking or `unknown`. The advisor then falls back on its
   * rules.
   */
  read(answers: Answers): Verdict | Inquiry;
}

/** A summary for the user; the model never sees it. */
export interface Card {
  /** Each of its facts has a key that names the evidence, and is shown once in a session. */
  readonly key: string;
  readonly otherKeys?: readonly string[];
  readonly title: string;
  readonly lines: readonly string[];
  readonly reasons: readonly CardReason[];
}

export function keysOf({ key, otherKeys = [] }: Pick<Card, "key" | "otherKeys">): string[] {
  return [key, ...otherKeys];
}

/** A note as a saved session holds it. */
export type SavedNote = Pick<Note, "key" | "callId">;

/** An action to look for after a note: one that it asks for (`wanted`), or one that it asks the agent to stop. */
export interface ExpectedAction {
  readonly wanted: boolean;
  /** Asked after each turn. */
  seen(): boolean;
}

export interface Advisor {
  readonly id: DecisionKey;
  /** Of the notes for one request, only the one with the highest priority is given. */
  readonly priority: number;
  readonly moments: readonly Moment[];
  /** Its verdicts carry effects, so it runs in `act` and `shadow`, and not in `advise`. */
  readonly acts?: true;
  /** The ids of its questions, by which their cost is charged to it. `step` also covers `step_1`. */
  readonly asks?: readonly string[];
  consider(situation: Situation): Verdict | Inquiry;
  /** Lets a report say whether a note was followed. Undefined for one that asks for nothing that a session shows. */
  expectedActionOf?(note: SavedNote, evidence: Evidence): ExpectedAction | undefined;
  /** Called when the agent ends its run by itself. */
  conclude?(situation: Situation, wasShown: (key: string) => boolean): Card | undefined;
}

/** The priority of an advisor that gives no notes: no other's note makes its answer needless. */
export const NEVER_OUTRANKED = Number.POSITIVE_INFINITY;

export function silent(reason: string, findings?: Findings): Verdict {
  return { kind: "silent", reason, findings };
}

/** Says nothing to the model, and asks the harness for a change. */
export function change(effect: SetupChange, findings: Findings): Verdict {
  return { kind: "silent", reason: `it picked the ${effect.kind} ${effect.name}`, findings, effect };
}

export function speak(note: Note, findings?: Findings): Verdict {
  return { kind: "note", note, findings };
}
