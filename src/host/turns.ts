import { anchorOf, type Message } from "../context/view.ts";
import type { RunEvent } from "../evidence/events.ts";
import type { Evidence } from "../evidence/record.ts";
import type { StepFacts } from "../evidence/step.ts";
import { toolKind } from "../evidence/tools.ts";
import { parseMessage, parseResult } from "../session/messages.ts";
import { turnEvent } from "../session/replay.ts";
import type { HostEvents } from "./api.ts";
import { callIn, outcomeIn } from "./tool-events.ts";

/** What a session keeps of one script's calls. Plain reads go first when there are more. */
const SAVED_NESTED_STEPS = 200;

type SaveNested = (nested: { readonly parentId: string; readonly steps: readonly StepFacts[] }) => void;

/** Gathers the host's tool events, which come in any order, into one event a turn. */
export class Turns {
  readonly #evidence: Evidence;
  readonly #redact: (text: string) => string;
  readonly #saveNested: SaveNested;
  readonly #topLevel = new Set<string>();
  readonly #failed = new Set<string>();
  readonly #nested = new Map<string, readonly StepFacts[]>();
  readonly #closed = new Set<string>();
  /** Nested results whose script has not ended. Only pi names the script. */
  #loose: { readonly parentId: string | undefined; readonly step: StepFacts }[] = [];

  constructor(evidence: Evidence, redact: (text: string) => string, saveNested: SaveNested) {
    this.#redact = redact;
    this.#evidence = evidence;
    this.#saveNested = saveNested;
  }

  started({ toolCallId, parentToolCallId }: HostEvents["tool_execution_start"]): void {
    if (parentToolCallId === undefined) this.#topLevel.add(toolCallId);
  }

  /** senpi flags a tool's error here and nowhere else. */
  ended({ toolCallId, result }: HostEvents["tool_execution_end"]): void {
    if (result?.isError) this.#failed.add(toolCallId);
  }

  returned(event: HostEvents["tool_result"]): void {
    const { toolCallId: id, toolName: tool, parentToolCallId: parentId } = event;
    if (!this.#topLevel.has(id)) {
      this.#loose.push({ parentId, step: this.#evidence.finish(callIn(event), outcomeIn(event)) });
      return;
    }
    const isScript = toolKind(tool) === "script";
    const own = this.#loose.filter((inner) => (inner.parentId ?? (isScript && id)) === id);
    if (!isScript && own.length === 0) return;
    this.#loose = this.#loose.filter((inner) => (inner.parentId ?? (isScript && id)) !== id);
    const all = own.map(({ step }) => step);
    const steps = all.length > SAVED_NESTED_STEPS ? all.filter(isTelling).slice(-SAVED_NESTED_STEPS) : all;
    this.#nested.set(id, steps);
    this.#saveNested({ parentId: id, steps: steps.map((step) => redacted(step, this.#redact)) });
  }

  /** The turn as an event, the first time that it is seen: omp may ask for the next request before `turn_end`. */
  close(assistant: Message, results: readonly Message[]): RunEvent | undefined {
    const key = anchorOf(results.at(-1) ?? assistant);
    if (this.#closed.has(key)) return undefined;
    const message = parseMessage(assistant);
    if (message?.role !== "assistant") return undefined;
    this.#closed.add(key);
    const parsed = results
      .map(parseResult)
      .map((result) => ({ ...result, isError: result.isError || this.#failed.has(result.toolCallId) }));
    const event = turnEvent(message, parsed, this.#nested);
    this.#topLevel.clear();
    this.#failed.clear();
    this.#nested.clear();
    return event;
  }

  /** Whether these results come from calls that this process saw start, and not from restored history. */
  areLive(results: readonly Message[]): boolean {
    return results.some(({ toolCallId = "" }) => this.#topLevel.has(toolCallId));
  }
}

function redacted(step: StepFacts, redact: (text: string) => string): StepFacts {
  const checks = step.checks.map((check) => ({
    ...check,
    command: redact(check.command),
    testNames: check.testNames.map(redact),
  }));
  return { ...step, checks };
}

function isTelling(step: StepFacts): boolean {
  return step.changesFiles || step.failure !== undefined || step.checks.length > 0;
}
