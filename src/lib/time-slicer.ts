import { setImmediate } from "node:timers/promises";

/** Leaves room under 50 ms for one large file and a garbage collection. */
const SLICE_MS = 8;

/** Cuts long work into slices, so that the harness keeps drawing and can cancel. */
export class TimeSlicer {
  readonly #signal: AbortSignal | undefined;
  #sliceEnd = performance.now() + SLICE_MS;

  constructor(signal?: AbortSignal) {
    this.#signal = signal;
  }

  /** Rejects with the signal's reason once it is aborted. */
  async each<Item>(items: Iterable<Item>, visit: (item: Item) => void): Promise<void> {
    this.#signal?.throwIfAborted();
    for (const item of items) {
      visit(item);
      if (performance.now() < this.#sliceEnd) continue;
      await setImmediate();
      this.#signal?.throwIfAborted();
      this.#sliceEnd = performance.now() + SLICE_MS;
    }
  }
}
