import type { Session } from "../../runtime/session.ts";
import { choiceIn, type KeepOrRevert } from "./keywords.ts";

/** Keeping comes first, so that a stray Enter changes nothing. */
const OPTIONS: Readonly<Record<string, KeepOrRevert>> = { "Keep (유지)": "keep", "Revert (되돌리기)": "revert" };

/** The question after a reply: keep it or revert it? A dialog asks, and a typed word answers too. */
export class KeepOrRevertQuestion {
  readonly #session: Session;
  readonly #closed = new AbortController();

  constructor(session: Session) {
    this.#session = session;
  }

  /** The finding's card may have scrolled away. `scope` says what a revert would take back. */
  async ask(finding: string, scope: string): Promise<void> {
    const { ui, runCommand } = this.#session.harness;
    if (!runCommand)
      return this.#session.tell("warning", `${finding} /jev review revert ${scope}. /jev review keep keeps the reply.`);
    this.#session.tell(
      "warning",
      `The review objects to this prompt. Type keep (유지) or revert (되돌리기). Revert ${scope}.`,
    );
    const title = `${finding} Keep this reply, or revert it? (Esc to type instead)`;
    const picked = await ui.choose?.(title, Object.keys(OPTIONS), this.#closed.signal);
    this.#choose(OPTIONS[picked ?? ""]);
  }

  /** Whether these words answered the question, and so are no prompt. */
  answer(typed: string): boolean {
    return this.#choose(choiceIn(typed));
  }

  close(): void {
    this.#closed.abort();
  }

  #choose(choice: KeepOrRevert | undefined): boolean {
    const session = this.#session;
    if (choice === undefined || this.#closed.signal.aborted) return false;
    this.close();
    if (choice === "keep") session.tell("info", "Kept the reply.");
    // Only a command may move in the session.
    else if (session.harness.runCommand) session.harness.runCommand("/jev review revert");
    else session.tell("info", "On this host, type /jev review revert.");
    return true;
  }
}
