/** Enough to keep a remote judge busy. Further calls wait in the pipe, where they cost no memory. */
const MAX_CALLS = 64;
/** Fewer long requests run at once, about this many characters in all, but at least `MIN_CALLS`. */
const SHARED_CHARS = 256 * 1024;
/** So that one slow call holds up no other. */
const MIN_CALLS = 4;

/** The tool calls that are under way. */
export class RunningCalls {
  readonly #running = new Set<AbortController>();
  #wake: (() => void) | undefined;

  /** `work` gets a signal that aborts with `cancelled`, or at `abortAll`. */
  async run<Result>(cancelled: AbortSignal, work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    const stop = new AbortController();
    if (cancelled.aborted) stop.abort();
    else cancelled.addEventListener("abort", () => stop.abort(), { once: true });
    this.#running.add(stop);
    try {
      return await work(stop.signal);
    } finally {
      this.#running.delete(stop);
      this.#wake?.();
    }
  }

  /** Resolves when a request of this length may start. */
  roomFor(chars: number): Promise<void> {
    return this.#fewerThan(Math.min(MAX_CALLS, Math.max(MIN_CALLS, SHARED_CHARS / chars)));
  }

  idle(): Promise<void> {
    return this.#fewerThan(1);
  }

  /** Ends each call's wait for its judge, so that it answers with a fallback. */
  abortAll(): void {
    for (const stop of this.#running) stop.abort();
  }

  /** For one waiter at a time: the reader of the input. */
  async #fewerThan(count: number): Promise<void> {
    while (this.#running.size >= count) {
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
    }
  }
}
