import { type Opening, THINKING_LEVELS } from "../../advisors/controls.ts";

export interface Setup {
  readonly model: string | undefined;
  readonly level: string | undefined;
}

/** `--model name:high` chooses a level too. */
function chosenByFlags(args: readonly string[]): Opening["chosen"] {
  const words = args.flatMap((arg) => (arg.startsWith("--") ? arg.split("=") : arg));
  const model = words.includes("--model") ? words[words.indexOf("--model") + 1] : undefined;
  return {
    model: model !== undefined || words.includes("--provider"),
    level: words.includes("--thinking") || THINKING_LEVELS.some((level) => model?.endsWith(`:${level}`)),
  };
}

/** Knows what the user has chosen since their last request. Hosts report our own switches in the same way. */
export class Choices {
  #chosen: Opening["chosen"];
  /** As we last left it. A difference is a choice too, which covers a host that sends no event. */
  #left: Setup;
  #switching = false;

  constructor(args: readonly string[], setup: Setup) {
    this.#chosen = chosenByFlags(args);
    this.#left = setup;
  }

  modelSelected(): void {
    if (!this.#switching) this.#chosen = { ...this.#chosen, model: true };
  }

  /** Hosts don't await this event, so ours may come after the switch has ended. */
  levelSelected(level: string): void {
    if (!this.#switching && level !== this.#left.level) this.#chosen = { ...this.#chosen, level: true };
  }

  chosen(now: Setup): Opening["chosen"] {
    const holds = (part: keyof Setup): boolean =>
      this.#chosen[part] || (this.#left[part] !== undefined && this.#left[part] !== now[part]);
    return { model: holds("model"), level: holds("level") };
  }

  /** Runs a request's switches. The choices made before it have then had their request. */
  async during(switches: () => Promise<void>, setup: () => Setup): Promise<void> {
    this.#switching = true;
    try {
      await switches();
    } finally {
      this.#switching = false;
      this.#chosen = { model: false, level: false };
      this.#left = setup();
    }
  }
}
