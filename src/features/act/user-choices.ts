import type { SetupAtRunStart } from "../../advisors/controls.ts";

export interface ModelSetup {
  readonly model: string | undefined;
  readonly level: string | undefined;
}

/** Knows what the user has chosen since their last request. Harnesses report our own switches in the same way. */
export class UserChoices {
  #chosen: SetupAtRunStart["chosen"];
  /**
   * The setup after our last switch. Any difference from it is the user's choice, even if the harness sent no event.
   */
  #lastApplied: ModelSetup;
  #switching = false;

  constructor(atStart: SetupAtRunStart["chosen"], setup: ModelSetup) {
    this.#chosen = atStart;
    this.#lastApplied = setup;
  }

  modelSelected(): void {
    if (!this.#switching) this.#chosen = { ...this.#chosen, model: true };
  }

  /** Harnesses don't await this event, so ours may come after the switch has ended. */
  levelSelected(level: string): void {
    if (!this.#switching && level !== this.#lastApplied.level) this.#chosen = { ...this.#chosen, level: true };
  }

  chosen(now: ModelSetup): SetupAtRunStart["chosen"] {
    const holds = (part: keyof ModelSetup): boolean =>
      this.#chosen[part] || (this.#lastApplied[part] !== undefined && this.#lastApplied[part] !== now[part]);
    return { model: holds("model"), level: holds("level") };
  }

  /** Runs a request's switches. The user's choices then expire, since each holds for one request. */
  async during(switches: () => Promise<void>, setup: () => ModelSetup): Promise<void> {
    this.#switching = true;
    try {
      await switches();
    } finally {
      this.#switching = false;
      this.#chosen = { model: false, level: false };
      this.#lastApplied = setup();
    }
  }
}
