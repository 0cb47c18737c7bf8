interface UnseenCheck {
  readonly id: string;
  readonly turn: number;
  /** It hides calls of its own, as a subagent does. */
  readonly hidesCalls: boolean;
  /** Something in it speaks of a check or a pass. */
  readonly isLikely: boolean;
}

/** The calls since the agent's last edit that may have run a check which is not in the record. */
export class UnseenChecks {
  #calls: UnseenCheck[] = [];

  get isEmpty(): boolean {
    return this.#calls.length === 0;
  }

  get isLikely(): boolean {
    return this.#calls.some(({ isLikely }) => isLikely);
  }

  get hidesCalls(): boolean {
    return this.#calls.some(({ hidesCalls }) => hidesCalls);
  }

  turnOf(callId: string): number | undefined {
    return this.#calls.find(({ id }) => id === callId)?.turn;
  }

  add(call: UnseenCheck): void {
    this.#calls.push(call);
  }

  remove(callId: string): void {
    this.#calls = this.#calls.filter(({ id }) => id !== callId);
  }

  clear(): void {
    this.#calls = [];
  }
}
