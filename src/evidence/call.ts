export interface ToolCall {
  readonly id: string;
  readonly tool: string;
  readonly input: Readonly<Record<string, unknown>>;
}

/** Where a call runs: relative paths resolve against `cwd`, and `~` against `home`. */
export interface Place {
  readonly cwd: string;
  readonly home: string;
}

/** What became of a call, with the hosts' differences already settled. */
export interface Outcome {
  /** `running` means that the call returned while its job goes on. */
  readonly status: "ok" | "failed" | "running";
  /** Known only where the host reports it. A timeout or an abort fails without one. */
  readonly exitCode?: number;
  readonly text: string;
  /** The background job that this call started or asked about. */
  readonly jobId?: string;
}

/** A shell result without the line with which hosts end the output of a failed command, or space at its end. */
export function withoutExitLine(text: string): string {
  return text.replace(/(?:^|\n)Command exited with code -?\d+\s*$/, "").trimEnd();
}
