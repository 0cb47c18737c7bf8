import type { Inquiry, Moment, Purpose } from "../advisors/advisor.ts";

/** The purposes that may use a prompt's last judge call, highest priority first. */
const LAST_CALL_ORDER: readonly Purpose[] = [
  "recovery",
  "proof",
  "progress",
  "next-action",
  "discovery",
  "skill",
  "setup",
];

/** Whether the agent waits for the answer. All else is routine, and is asked in the background. */
export function isDecisive(moment: Moment, { purpose }: Inquiry): boolean {
  return moment === "prompt" || purpose === "recovery" || purpose === "proof";
}

/** The judge calls of one user prompt. */
export class Budget {
  #left: number;
  /** Routine turns get half, so that a failure or a check late in a long run is still judged. */
  #routineLeft: number;

  constructor(calls: number) {
    this.#left = calls;
    this.#routineLeft = Math.floor(calls / 2);
  }

  get left(): number {
    return this.#left;
  }

  /** The inquiries that the next call may carry; none when it cannot be afforded. */
  admit<Item extends { readonly inquiry: Inquiry }>(moment: Moment, items: readonly Item[]): Item[] {
    const routine = !items.some(({ inquiry }) => isDecisive(moment, inquiry));
    if (this.#left === 0 || (routine && this.#routineLeft === 0)) return [];
    if (this.#left > 1) return [...items];
    const purpose = LAST_CALL_ORDER.find((claim) => items.some(({ inquiry }) => inquiry.purpose === claim));
    return items.filter(({ inquiry }) => inquiry.purpose === purpose);
  }

  spend(routine: boolean): void {
    this.#left -= 1;
    if (routine) this.#routineLeft -= 1;
  }
}
