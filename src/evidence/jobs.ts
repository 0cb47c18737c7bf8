import type { Action } from "./action.ts";
import type { Outcome } from "./call.ts";

interface Job {
  /** The id of the call that started it. */
  readonly id: string;
  readonly action: Action;
}

/** Checks that run in the background, kept until a poll or the harness reports their end. */
export class Jobs {
  readonly #running = new Map<string, Job>();

  start(job: Job, { jobId, status }: Outcome): void {
    if (jobId !== undefined && status === "running") this.#running.set(jobId, job);
  }

  /** The job that this outcome ends, if any. */
  end({ jobId, status }: Outcome): Job | undefined {
    if (jobId === undefined || status === "running") return undefined;
    const job = this.#running.get(jobId);
    this.#running.delete(jobId);
    return job;
  }
}
