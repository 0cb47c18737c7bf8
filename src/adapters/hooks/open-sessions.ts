import { logError } from "../../lib/debug/log.ts";

/** A harness does not tell us when a session ends. One that we close too soon is rebuilt at its next event. */
const MAX_OPEN = 16;

/** The sessions that one process holds, by id. */
export class OpenSessions<Held extends { close(): Promise<void> }> {
  /** The most recently used is last. */
  readonly #held = new Map<string, Promise<Held>>();

  /** Events that come together share one start. A start that fails is tried again at the next event. */
  get(id: string, open: () => Promise<Held>): Promise<Held> {
    const held =
      this.#held.get(id) ??
      open().catch((error: unknown) => {
        this.#held.delete(id);
        throw error;
      });
    this.#held.delete(id);
    this.#held.set(id, held);
    const [oldest] = this.#held.keys();
    if (oldest !== undefined && this.#held.size > MAX_OPEN) void this.close(oldest);
    return held;
  }

  /** Undefined for one that is not held. */
  find(id: string): Promise<Held> | undefined {
    const held = this.#held.get(id);
    return held && this.get(id, () => held);
  }

  /** Never rejects. */
  async close(id: string): Promise<void> {
    const held = this.#held.get(id);
    this.#held.delete(id);
    await held?.then((one) => one.close()).catch((error: unknown) => logError("the session's end", error));
  }

  async closeAll(): Promise<void> {
    await Promise.all([...this.#held.keys()].map((id) => this.close(id)));
  }
}
