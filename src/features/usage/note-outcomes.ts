import type { ExpectedAction, SavedNote } from "../../advisors/advisor.ts";
import { runsCheck } from "../../advisors/expected-actions.ts";
import { ADVISORS } from "../../advisors/registry.ts";
import type { RunEvent } from "../../evidence/events.ts";
import type { Evidence } from "../../evidence/record.ts";

/** Long enough to look, edit and check. What the agent does later can hardly be put down to the note. A guess. */
const WINDOW_TURNS = 3;

export interface GivenNote extends SavedNote {
  readonly advisor: string;
}

function expectedActionOf(note: GivenNote, evidence: Evidence): ExpectedAction | undefined {
  if (note.advisor === "completionFollowUp") return runsCheck(evidence);
  return ADVISORS.find(({ id }) => id === note.advisor)?.expectedActionOf?.(note, evidence);
}

/** Replays a branch's events into the evidence, and reports for each note whether the agent followed it. */
export class NoteOutcomeTracker {
  readonly #evidence: Evidence;
  readonly #onVerdict: (advisor: string, followed: boolean) => void;
  #open: { readonly advisor: string; readonly expected: ExpectedAction; turnsLeft: number }[] = [];

  constructor(evidence: Evidence, onVerdict: (advisor: string, followed: boolean) => void) {
    this.#evidence = evidence;
    this.#onVerdict = onVerdict;
  }

  /** Call it just before the first turn that could have read the note. */
  watch(note: GivenNote): void {
    const expected = expectedActionOf(note, this.#evidence);
    if (expected !== undefined) this.#open.push({ advisor: note.advisor, expected, turnsLeft: WINDOW_TURNS });
  }

  /** A note whose window is cut short, by an abort, a new request or the session's end, gets no verdict. */
  observe(event: RunEvent): void {
    const { requestNumber } = this.#evidence;
    this.#evidence.apply(event);
    if (requestNumber !== this.#evidence.requestNumber || (event.type === "reply" && event.interrupted))
      this.#open = [];
    if (event.type !== "turn" && event.type !== "reply") return;
    this.#open = this.#open.filter((note) => {
      const seen = event.type === "turn" && note.expected.seen();
      note.turnsLeft -= 1;
      const isOver = seen || event.type === "reply" || note.turnsLeft === 0;
      if (isOver) this.#onVerdict(note.advisor, seen === note.expected.wanted);
      return !isOver;
    });
  }
}
