export interface ToolCall {
  readonly id: string;
  readonly tool: string;
  readonly input: Readonly<Record<string, unknown>>;
}

export const STATUSES = ["ok", "failed", "running", "refused"] as const;

/** What became of a call, with the hosts' differences already settled. */
export interface Outcome {
  /** `running`: the call returned while its job goes on. `refused`: a guard or the user stopped it before it ran. */
  readonly status: (typeof STATUSES)[number];
  /** Known only where the host reports it. A timeout or an abort fails without one. */
  readonly exitCode?: number;
  /** What single commands of a shell line exited with, by their index in its action, where the shell has told us. */
  readonly exitCodes?: Readonly<Record<number, number>>;
  readonly text: string;
  /** The background job that this call started or asked about. */
  readonly jobId?: string;
}

/** A shell result without the line with which hosts end the output of a failed command, or space at its end. */
export function withoutExitLine(text: string): string {
  return text.replace(/(?:^|\n)Command exited with code -?\d+\s*$/, "").trimEnd();
}
