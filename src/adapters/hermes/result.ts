import type { Outcome, ToolCall } from "../../evidence/call.ts";
import { toolKind } from "../../evidence/vocabulary.ts";
import { isRecord, parseJson } from "../../lib/files/parse.ts";
import type { CallResult } from "../../runtime/events.ts";
import { NOTE_FIELD, outcomeOf, splitResult } from "./outcome.ts";
import { HERMES_VOCABULARY } from "./vocabulary.ts";

/** A tool's result, which filters may change. */
export class HermesResult implements CallResult {
  readonly call: ToolCall;
  readonly parentId: string | undefined;
  /** As Hermes will get it. */
  text: string;
  outcome: Outcome;

  constructor(call: ToolCall, text: string, parentId: string | undefined) {
    this.call = call;
    this.parentId = parentId;
    this.text = text;
    this.outcome = outcomeOf(call, text);
  }

  texts(): string[] {
    const texts: string[] = [];
    this.#mapTexts((text) => void texts.push(text));
    return texts;
  }

  replace(texts: readonly (string | undefined)[]): void {
    if (texts.every((text) => text === undefined)) return;
    let next = 0;
    this.text = this.#mapTexts(() => texts[next++]);
    this.outcome = { ...this.outcome, text: outcomeOf(this.call, this.text).text };
  }

  withhold(text: string): void {
    const { status, exitCode } = this.outcome;
    this.text = JSON.stringify({ output: text, exit_code: exitCode });
    this.outcome = { status, exitCode, text };
  }

  /** Filters must see a file's lines as they are, and not as JSON spells them. */
  #mapTexts(change: (text: string) => string | undefined): string {
    const { json, added } = splitResult(this.text);
    const parsed = parseJson(json);
    if (!isRecord(parsed)) return change(this.text) ?? this.text;
    // A filter knows a match by the path that opens its line.
    if (toolKind(HERMES_VOCABULARY, this.call.tool) === "search" && (parsed.matches || parsed.matches_text))
      return JSON.stringify({ matches_text: change(this.outcome.text) ?? this.outcome.text }) + added;
    const changed = (_key: string, value: unknown): unknown =>
      typeof value === "string" ? (change(value) ?? value) : value;
    return JSON.stringify(parsed, changed) + (change(added) ?? added);
  }
}

/** Hermes parses a result to learn how the call went, so JSON stays JSON. It cuts a long result's end, so the note leads. */
export function withNote(result: string, note: string): string {
  const parsed = parseJson(splitResult(result).json);
  if (!isRecord(parsed) || Object.keys(parsed).length === 0) return `${result}\n\n${note}`;
  return result.replace("{", () => `{"${NOTE_FIELD}": ${JSON.stringify(note)}, `);
}
