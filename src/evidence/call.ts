import type { FailureKind } from "./failure.ts";

export interface ToolCall {
  readonly id: string;
  readonly tool: string;
  readonly input: Readonly<Record<string, unknown>>;
}

export const STATUSES = ["ok", "failed", "running", "refused"] as const;

/** What became of a call, with the harnesses' differences already settled. */
export interface Outcome {
  /** `running`: the call returned while its job goes on. `refused`: a guard or the user stopped it before it ran. */
  readonly status: (typeof STATUSES)[number];
  /** Known only where the harness reports it. A timeout or an abort fails without one. */
  readonly exitCode?: number;
  /** What single commands of a shell line exited with, by their index in its action, where the shell has told us. */
  readonly exitCodes?: Readonly<Record<number, number>>;
  readonly text: string;
  /** The background job that this call started or asked about. */
  readonly jobId?: string;
  /** The end of `text` that is the harness's own words, such as a line with the exit code. */
  readonly trailer?: string;
  /** The harness left out part of the output. */
  readonly isCut?: boolean;
  /** The line of `text` that says where the harness put all of it. */
  readonly fullOutputNotice?: string;
  /** The lines that a read returned, where the harness says so. */
  readonly lines?: { readonly from: number; readonly to: number };
  /** `text` is a file's own, with no line numbers, header or notice. */
  readonly isFileText?: boolean;
  /** Why it failed, where the harness says so. */
  readonly failure?: FailureKind;
  /** It failed after it had changed some files. */
  readonly isPartlyApplied?: boolean;
}

/** A result without the harness's trailer, or space at its end. */
export function printedText({ text, trailer = "" }: Outcome): string {
  return (text.endsWith(trailer) ? text.slice(0, text.length - trailer.length) : text).trimEnd();
}
