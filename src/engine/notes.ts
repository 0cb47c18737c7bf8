import type { Advisor, Note } from "../advisors/advisor.ts";
import type { DecisionKey } from "../config/schema.ts";
import { cut } from "../lib/text/cut.ts";
import { oneLine } from "../lib/text/terminal.ts";

/** Harnesses send a note as a user message, so it says who is speaking. */
const PREFIX = "[jev] ";
/** Under 400 characters: about a hundred tokens, which every later request carries. */
const NOTE_CHARS = 399;

/** The most notes about one repeated behaviour. More would not change the agent, and the user still gets a card. */
const NOTES_ON_ONE_HABIT = 3;

export interface Advice {
  readonly advisor: DecisionKey;
  readonly key: string;
  readonly text: string;
  readonly callId?: string;
}

/** Keeps the plugin quiet: one note a request at most, and none twice for the same evidence. */
export class NoteQueue {
  readonly #givenKeys: Set<string>;
  #waiting: { readonly advisor: Advisor; readonly note: Note }[] = [];

  constructor(givenKeys: Iterable<string>) {
    this.#givenKeys = new Set(givenKeys);
  }

  wasGiven(key: string): boolean {
    return this.#givenKeys.has(key);
  }

  markGiven(key: string): void {
    this.#givenKeys.add(key);
  }

  add(advisor: Advisor, note: Note): void {
    this.#waiting.push({ advisor, note });
  }

  clear(): void {
    this.#waiting = [];
  }

  /** Whether a note is ready that this advisor could not outrank. */
  outranks(advisor: Advisor): boolean {
    return this.#due().some((waiting) => waiting.advisor.priority > advisor.priority);
  }

  /**
   * The note for the coming request. Those that it outranks are dropped: a backlog would nag.
   * Advisors redact what they quote. Redacting the whole note again could take a closing mark for part of a secret.
   */
  take(): Advice | undefined {
    const due = this.#due().sort((a, b) => b.advisor.priority - a.advisor.priority);
    this.clear();
    const [best] = due;
    if (best === undefined) return undefined;
    this.markGiven(best.note.key);
    return {
      advisor: best.advisor.id,
      key: best.note.key,
      callId: best.note.callId,
      text: cut(PREFIX + oneLine(best.note.text), NOTE_CHARS),
    };
  }

  #due(): { readonly advisor: Advisor; readonly note: Note }[] {
    return this.#waiting.filter(({ note }) => this.#isNews(note) && (note.stillApplies?.() ?? true));
  }

  #isNews({ key, habit }: Note): boolean {
    if (this.wasGiven(key)) return false;
    return (
      habit === undefined || [...this.#givenKeys].filter((said) => said.startsWith(habit)).length < NOTES_ON_ONE_HABIT
    );
  }
}
