import type { Findings } from "../../advisors/advisor.ts";
import { picksOf } from "../../engine/cards.ts";
import type { RunEvent } from "../../evidence/events.ts";
import type { Evidence } from "../../evidence/record.ts";
import type { Step } from "../../evidence/step.ts";
import type { Feedback } from "./feedback.ts";

/** What the agent did in one turn. */
interface TurnActivity {
  readonly steps: readonly Step[];
  /** The call before the turn's first, within the request. */
  readonly before: Step | undefined;
  readonly checkSucceeded: boolean;
}

/** A turn that is reported once both Jev's picks and the agent's activity are known. */
interface PendingTurn {
  readonly turnIndex: number;
  picks?: Findings;
  activity?: TurnActivity;
}

/** False for a script whose calls are known: those count in its place, so it does not break a run of errors. */
const isOwnWork = (step: Step): boolean => step.nested !== "known";

function feedbackOf({ turnIndex, picks = {} }: PendingTurn, { steps, before, checkSucceeded }: TurnActivity): Feedback {
  const { tool: recommended, skill, ...others } = picks;
  const used = steps.find(({ tool }) => tool === recommended);
  const calls = steps.filter(isOwnWork);
  const repeats = calls.filter((step, index) => {
    const previous = calls[index - 1] ?? before;
    return step.failure && previous?.failure && previous.tool === step.tool;
  });
  const readsSkill = (path: string): boolean => path.replaceAll("\\", "/").endsWith(`/${skill}/SKILL.md`);
  return {
    turnIndex,
    recommended,
    followed: used !== undefined,
    succeeded: used === undefined || used.status === "running" ? undefined : used.failure === undefined,
    // A script is listed after its calls, though it began before them.
    firstTool: used !== undefined && steps[0]?.parentId === used.id ? used.tool : steps[0]?.tool,
    toolCalls: steps.length,
    repeatedErrors: repeats.length,
    checkSucceeded,
    skill,
    skillRead: skill === undefined ? undefined : steps.some(({ reads }) => reads.some(readsSkill)),
    otherPicks: picksOf(others),
  };
}

/** Pairs each round's picks with the turn that they were asked for, however late the answer comes. */
export class ShadowLog {
  readonly #evidence: Evidence;
  readonly #onFeedback: (feedback: Feedback) => void;
  /** The turns whose round has not finished, oldest first. */
  #asked: PendingTurn[] = [];
  #coming: PendingTurn | undefined;
  #requestNumber: number;

  constructor(evidence: Evidence, onFeedback: (feedback: Feedback) => void) {
    this.#evidence = evidence;
    this.#onFeedback = onFeedback;
    this.#requestNumber = evidence.requestNumber;
  }

  /** Call it once the evidence has taken the event in. */
  observe({ type }: RunEvent): void {
    const { turn, latest, latestChecks, history, request, requestNumber } = this.#evidence;
    if (type === "reply") this.#endTurn(turn, { steps: [], before: undefined, checkSucceeded: false });
    if (type === "turn") {
      this.#endTurn(turn - 1, {
        steps: latest,
        before: history.findLast((step) => step.turn < turn && isOwnWork(step)),
        checkSucceeded: latestChecks.some(({ status }) => status === "passed"),
      });
    }
    const startedRound = request !== undefined && (type === "turn" || requestNumber !== this.#requestNumber);
    this.#requestNumber = requestNumber;
    if (!startedRound) return;
    this.#coming = { turnIndex: turn };
    this.#asked.push(this.#coming);
  }

  addPicks(turnIndex: number, picks: Findings): void {
    const pending = this.#asked.find((each) => each.turnIndex === turnIndex);
    if (pending === undefined) return;
    this.#asked = this.#asked.filter((each) => each !== pending);
    pending.picks = picks;
    this.#report(pending);
  }

  /** Reports the turns whose answer will now never come. */
  close(): void {
    for (const pending of this.#asked.splice(0)) this.#report(pending);
  }

  #endTurn(turnIndex: number, activity: TurnActivity): void {
    // Nothing is asked about the turn after a bare "continue".
    const pending = this.#coming ?? { turnIndex, picks: {} };
    this.#coming = undefined;
    pending.activity = activity;
    if (pending.picks !== undefined) this.#report(pending);
  }

  #report(pending: PendingTurn): void {
    if (pending.activity !== undefined) this.#onFeedback(feedbackOf(pending, pending.activity));
  }
}
