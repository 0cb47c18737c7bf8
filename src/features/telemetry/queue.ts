import { waitFor } from "../../lib/wait.ts";

/** A long run makes a few events a turn, and they leave when it ends or the batch is full. */
const BATCH_EVENTS = 50;
/** While the collector is slow, events past this many are dropped. */
export const MAX_QUEUED = 500;
const REQUEST_LIMIT_MS = 5000;
/** The only wait that telemetry causes. A harness may allow as little as 2 s for shutting down. */
const CLOSE_LIMIT_MS = 500;

export interface TelemetryEvent {
  readonly event: string;
  readonly properties: object;
}

/** What every event of a session carries. */
export interface Sender {
  readonly installId: string;
  readonly runCount: number;
}

/** Posts events in PostHog's batch format, one request at a time. A batch that fails is dropped. */
export class TelemetryQueue {
  readonly #url: URL;
  readonly #apiKey: string;
  readonly #sender: Promise<Sender | undefined>;
  #waiting: (TelemetryEvent & { readonly timestamp: string })[] = [];
  #sending: Promise<void> = Promise.resolve();
  #request: AbortController | undefined;
  #closed = false;

  /** With no sender, nothing is sent. */
  constructor(endpoint: string, apiKey: string, sender: Promise<Sender | undefined>) {
    this.#url = new URL(endpoint);
    this.#url.pathname = this.#url.pathname.replace(/(\/batch)?\/?$/, "/batch/");
    this.#apiKey = apiKey;
    this.#sender = sender;
  }

  add(event: TelemetryEvent): void {
    if (this.#waiting.length >= MAX_QUEUED) return;
    this.#waiting.push({ ...event, timestamp: new Date().toISOString() });
    if (this.#waiting.length === BATCH_EVENTS) this.flush();
  }

  flush(): void {
    this.#sending = this.#sending.then(() => this.#post()).catch(() => undefined);
  }

  /** Sends what is left, and abandons whatever has not gone in time. */
  async close(): Promise<void> {
    this.flush();
    await waitFor(this.#sending, CLOSE_LIMIT_MS, undefined);
    this.#closed = true;
    this.#request?.abort();
  }

  async #post(): Promise<void> {
    const sender = await this.#sender;
    const events = this.#waiting.splice(0);
    if (sender === undefined || events.length === 0 || this.#closed) return;
    const batch = events.map((event) => ({
      ...event,
      distinct_id: sender.installId,
      properties: { ...event.properties, run_count: sender.runCount, ...ANONYMOUS },
    }));
    const request = new AbortController();
    this.#request = request;
    const timer = setTimeout(() => request.abort(), REQUEST_LIMIT_MS).unref();
    try {
      const response = await fetch(this.#url, {
        method: "POST",
        headers: { "content-type": "application/json" },
        body: JSON.stringify({ api_key: this.#apiKey, batch }),
        redirect: "manual",
        signal: request.signal,
      });
      await response.body?.cancel();
    } finally {
      clearTimeout(timer);
    }
  }
}

/** Asks PostHog to build no profile of the person, and to derive no place from the address. */
const ANONYMOUS = { $process_person_profile: false, $geoip_disable: true };
