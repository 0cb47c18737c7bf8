import type { ToolCall } from "../../evidence/call.ts";
import type { RunEvent } from "../../evidence/events.ts";
import type { Observation } from "../../evidence/observations.ts";
import type { Evidence } from "../../evidence/record.ts";
import { redactStep } from "../../evidence/redaction.ts";
import type { StepFacts } from "../../evidence/step.ts";
import { toolKind } from "../../evidence/vocabulary.ts";
import { turnEvent } from "../../transcript/replay.ts";
import { anchorOf, type Message } from "../../transcript/view.ts";
import type { Host, HostEvents } from "./api.ts";
import { NESTED_ENTRY, REFUSED_ENTRY } from "./entries.ts";
import { parseMessage, parseResult } from "./messages.ts";
import { callIn, outcomeIn } from "./tool-events.ts";
import { PI_VOCABULARY } from "./vocabulary.ts";

/** What a session keeps of one script's calls. Plain reads go first when there are more. */
const SAVED_NESTED_STEPS = 200;
/** These calls never ran either, but for a mistake that the agent can mend. */
const MALFORMED_CALL = /^(?:Tool \S+ not found|Unknown tool\b|Validation failed\b|Invalid (?:arguments|input)\b)/i;

interface TurnsSetup {
  readonly host: Host;
  readonly redact: (text: string) => string;
  readonly record: (observation: Observation) => void;
}

/** A call that a script made. Only pi names the script. */
interface NestedCall {
  readonly call: ToolCall;
  readonly parentId: string | undefined;
  step?: StepFacts;
}

/** Gathers the host's tool events, which come in any order, into one event a turn. */
export class Turns {
  readonly #evidence: Evidence;
  readonly #setup: TurnsSetup;
  readonly #topLevel = new Set<string>();
  /** Top-level calls that have no result yet. */
  readonly #open = new Map<string, string>();
  readonly #failed = new Set<string>();
  readonly #refused = new Set<string>();
  readonly #nested = new Map<string, readonly StepFacts[]>();
  readonly #closed = new Set<string>();
  /** The calls of scripts that have not returned. */
  readonly #loose = new Map<string, NestedCall>();
  /** The calls that outlive their script's result, each with that script. */
  readonly #late = new Map<string, string>();
  /** The latest script that returned while its code runs on. */
  #detached: string | undefined;

  constructor(evidence: Evidence, setup: TurnsSetup) {
    this.#evidence = evidence;
    this.#setup = setup;
  }

  started({ toolCallId, toolName, parentToolCallId }: HostEvents["tool_execution_start"]): void {
    if (parentToolCallId !== undefined) return;
    this.#topLevel.add(toolCallId);
    this.#open.set(toolCallId, toolName);
    // omp asks the guards first, so the call may have been taken for a script's.
    this.#loose.delete(toolCallId);
  }

  isNested(callId: string): boolean {
    return !this.#topLevel.has(callId) && (this.#detached !== undefined || this.#isScriptOpen);
  }

  /** The guards have let the call through. */
  starting(call: ToolCall, parentId: string | undefined): void {
    if (parentId === undefined && !this.isNested(call.id)) return;
    if (parentId !== undefined || this.#isScriptOpen || this.#detached === undefined) {
      this.#loose.set(call.id, { call, parentId });
      return;
    }
    this.#late.set(call.id, this.#detached);
    this.#recordLate(this.#detached, this.#unfinished(call));
  }

  returned(event: HostEvents["tool_result"]): void {
    const { toolCallId: id, toolName: tool, parentToolCallId: parentId } = event;
    this.#open.delete(id);
    if (!this.#topLevel.has(id)) {
      const call = callIn(event);
      const step = this.#evidence.finish(call, outcomeIn(event));
      const script = this.#late.get(id);
      if (this.#late.delete(id)) this.#recordLate(script, step);
      else this.#loose.set(id, { call, parentId, step });
      return;
    }
    const isScript = toolKind(PI_VOCABULARY, tool) === "script";
    const own = [...this.#loose.values()].filter((inner) => (inner.parentId ?? (isScript && id)) === id);
    if (isScript || own.length > 0) this.#gather(id, own, isScript && outcomeIn(event).status === "running");
  }

  ended({ toolCallId, result }: HostEvents["tool_execution_end"]): void {
    // senpi flags a tool's error here and nowhere else.
    if (result?.isError) this.#failed.add(toolCallId);
    // Every call that ran has had a result by now.
    if (!this.#open.delete(toolCallId) || MALFORMED_CALL.test(parseResult(result).content)) return;
    this.#refused.add(toolCallId);
    this.#setup.host.appendEntry(REFUSED_ENTRY, { toolCallId });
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
    const event = turnEvent(message, parsed, this.#nested, this.#refused);
    for (const each of [this.#topLevel, this.#open, this.#failed, this.#refused, this.#nested]) each.clear();
    return event;
  }

  /** Whether these results come from calls that this process saw start, and not from restored history. */
  areLive(results: readonly Message[]): boolean {
    return results.some(({ toolCallId = "" }) => this.#topLevel.has(toolCallId));
  }

  get #isScriptOpen(): boolean {
    return [...this.#open.values()].some((tool) => toolKind(PI_VOCABULARY, tool) === "script");
  }

  /** A call with no result is still running if its script is. Otherwise another extension has refused it. */
  #gather(parentId: string, calls: readonly NestedCall[], isDetached: boolean): void {
    if (isDetached) this.#detached = parentId;
    for (const { call, step } of calls) {
      this.#loose.delete(call.id);
      if (step === undefined && this.#detached !== undefined) this.#late.set(call.id, this.#detached);
    }
    const all = calls.flatMap(({ call, step }) => step ?? (isDetached ? this.#unfinished(call) : []));
    const kept = all.length > SAVED_NESTED_STEPS ? all.filter(isTelling).slice(-SAVED_NESTED_STEPS) : all;
    const steps = kept.map((step) => redactStep(step, this.#setup.redact));
    this.#nested.set(parentId, steps);
    this.#setup.host.appendEntry(NESTED_ENTRY, { parentId, steps });
  }

  #unfinished(call: ToolCall): StepFacts {
    return this.#evidence.finish(call, { status: "running", text: "" });
  }

  #recordLate(parentId: string | undefined, step: StepFacts): void {
    if (isTelling(step)) this.#setup.record({ type: "late-step", parentId, step });
  }
}

function isTelling({ changesFiles, failure, checks, scripts = [], effects = [] }: StepFacts): boolean {
  return changesFiles || failure !== undefined || checks.length + scripts.length + effects.length > 0;
}
