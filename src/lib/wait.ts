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
