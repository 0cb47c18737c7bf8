import type { Outcome, ToolCall } from "../../evidence/call.ts";
import type { CallResult } from "../../runtime/events.ts";
import type { HostEvents, ToolOutput } from "./api.ts";
import { parseResult, type Result } from "./messages.ts";
import { toolsUsedByTask } from "./omo-tasks.ts";
import { outcomeOf } from "./outcome.ts";
import { fullOutputPathOf, rewriteResult, textsOf } from "./result-texts.ts";

/** Empty `details` replace the host's, which can hold a copy of the text that was there. */
export function textOutput(text: string): ToolOutput {
  return { content: [{ type: "text", text }], details: {} };
}

/** A `tool_result` event, and what we make of it. */
export class ToolResult implements CallResult {
  readonly call: ToolCall;
  readonly parentId: string | undefined;
  /** What the host is given back. Undefined leaves the result as it is. */
  changes: object | undefined;
  readonly #cwd: string;
  #event: HostEvents["tool_result"];
  #read: { readonly result: Result; readonly outcome: Outcome } | undefined;

  constructor(event: HostEvents["tool_result"], call: ToolCall, parentId: string | undefined, cwd: string) {
    this.#event = event;
    this.call = call;
    this.parentId = parentId;
    this.#cwd = cwd;
  }

  get details(): unknown {
    return this.#event.details;
  }

  get outcome(): Outcome {
    return this.read().outcome;
  }

  get fullOutputPath(): string | undefined {
    return fullOutputPathOf(this.#event);
  }

  /** Once, unless the result is changed. */
  read(): { readonly result: Result; readonly outcome: Outcome } {
    if (this.#read) return this.#read;
    const result = parseResult(this.#event);
    this.#read = { result, outcome: outcomeOf(this.call, result) };
    return this.#read;
  }

  texts(): string[] {
    return textsOf(this.#event);
  }

  replace(texts: readonly (string | undefined)[]): void {
    this.change(rewriteResult(this.#event, texts));
  }

  withhold(text: string): void {
    this.change(textOutput(text));
  }

  change(fields: object): void {
    this.#event = { ...this.#event, ...fields };
    this.changes = { ...this.changes, ...fields };
    this.#read = undefined;
  }

  subagentTools(): Promise<string[] | undefined> {
    return toolsUsedByTask(this.#cwd, { content: this.read().result.content, details: this.details });
  }
}
