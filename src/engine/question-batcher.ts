import type { Advisor, Inquiry, Moment } from "../advisors/advisor.ts";
import type { Answers, Questions, State } from "../judge/judge.ts";
import { localJudge } from "../judge/local.ts";
import type { RemoteJudge } from "../judge/remote.ts";
import { digest } from "../lib/text/digest.ts";
import { Budget, isDecisive } from "./budget.ts";

/** A judge this far behind the agent gets no more routine questions; their answers would come too late to use. */
const ROUTINE_CALLS_IN_FLIGHT = 2;

export interface OpenInquiry {
  readonly advisor: Advisor;
  readonly inquiry: Inquiry;
}

interface Batch {
  readonly open: readonly OpenInquiry[];
  readonly remote: boolean;
  /** Those of `open` that the agent may be kept waiting for. */
  readonly decisive: readonly OpenInquiry[];
  /** Undefined when cancelled. Never rejects. */
  readonly answers: Promise<Answers | undefined>;
}

/** Sends a round's questions to the remote judge in one call. The local judge answers those that cannot be sent. */
export class QuestionBatcher {
  readonly #judge: RemoteJudge | undefined;
  readonly #callsPerPrompt: number;
  readonly #sharedState: () => State;
  #budget: Budget;
  #stop = new AbortController();
  #lastAsked: string | undefined;
  #inFlight = 0;

  constructor(judge: RemoteJudge | undefined, callsPerPrompt: number, sharedState: () => State) {
    this.#judge = judge;
    this.#callsPerPrompt = callsPerPrompt;
    this.#sharedState = sharedState;
    this.#budget = new Budget(callsPerPrompt);
  }

  get callsLeft(): number {
    return this.#judge === undefined ? 0 : this.#budget.left;
  }

  refill(): void {
    this.#budget = new Budget(this.#callsPerPrompt);
  }

  cancel(): void {
    this.#stop.abort();
    this.#stop = new AbortController();
    this.#lastAsked = undefined;
  }

  ask(moment: Moment, open: readonly OpenInquiry[]): Batch[] {
    const judge = this.#judge;
    const admitted = judge?.available() ? this.#budget.admit(moment, open) : [];
    const decisive = admitted.filter(({ inquiry }) => isDecisive(moment, inquiry));
    const isBehind = decisive.length === 0 && this.#inFlight >= ROUTINE_CALLS_IN_FLIGHT;
    const sent = isBehind ? [] : admitted;
    const kept = open.filter((item) => !sent.includes(item));
    return [
      ...(kept.length > 0
        ? [{ open: kept, remote: false, decisive: [], answers: this.#askLocal(kept, this.#stop.signal) }]
        : []),
      ...(judge && sent.length > 0 ? this.#askRemote(judge, sent, decisive) : []),
    ];
  }

  #askRemote(judge: RemoteJudge, open: readonly OpenInquiry[], decisive: readonly OpenInquiry[]): Batch[] {
    const state: State = Object.assign(this.#sharedState(), ...open.map(({ inquiry }) => inquiry.state));
    const questions = questionsOf(open);
    const asked = digest(JSON.stringify([state, questions]));
    if (asked === this.#lastAsked) return [];
    this.#lastAsked = asked;
    this.#budget.spend(decisive.length === 0);
    this.#inFlight += 1;
    const { signal } = this.#stop;
    // During an outage a call is only a probe, and nobody waits for it.
    const awaited = judge.healthy() ? decisive.filter(({ inquiry }) => !inquiry.confirms) : [];
    const answers = judge.ask(state, questions, signal).then((judgment) => {
      this.#inFlight -= 1;
      return judgment.kind === "answered" && !signal.aborted ? judgment.answers : this.#askLocal(open, signal);
    });
    return [{ open, remote: true, decisive: awaited, answers }];
  }

  async #askLocal(open: readonly OpenInquiry[], signal: AbortSignal): Promise<Answers | undefined> {
    const judgment = await localJudge.ask({}, questionsOf(open), signal);
    return judgment.kind === "answered" && !signal.aborted ? judgment.answers : undefined;
  }
}

function questionsOf(open: readonly OpenInquiry[]): Questions {
  return Object.fromEntries(open.flatMap(({ inquiry }) => Object.entries(inquiry.questions)));
}
