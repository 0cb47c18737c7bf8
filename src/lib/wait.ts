/** The agent was held for a remote judge, on behalf of these decisions. */
export interface Wait {
  readonly ms: number;
  readonly decisions: readonly string[];
}

/** Waits for work that never rejects, but no longer than `ms` or `signal` allow. Leaves no timer behind. */
export function waitFor(
  work: Promise<unknown>,
  ms: number,
  signal: AbortSignal | undefined,
): Promise<"done" | "late" | "cancelled"> {
  return new Promise((resolve) => {
    const end = (how: "done" | "late" | "cancelled"): void => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", cancel);
      resolve(how);
    };
    const cancel = (): void => end("cancelled");
    const timer = setTimeout(end, Math.max(0, ms), "late");
    signal?.addEventListener("abort", cancel);
    if (signal?.aborted) cancel();
    void work.then(() => end("done"));
  });
}

/** A queue: each task starts once the one before it has settled, and its caller gets its result or its error. */
export function oneAtATime(): <Result>(task: () => Result | Promise<Result>) => Promise<Result> {
  let last: Promise<unknown> = Promise.resolve();
  return (task) => {
    const result = last.then(task);
    last = result.catch(() => undefined);
    return result;
  };
}
