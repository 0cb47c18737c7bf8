import type { Outcome, ToolCall } from "../evidence/call.ts";
import type { Observation } from "../evidence/observations.ts";
import type { Evidence } from "../evidence/record.ts";
import { redactStep } from "../evidence/redaction.ts";
import type { StepFacts } from "../evidence/step.ts";
import { NESTED_ENTRY } from "../transcript/entries.ts";
import type { CallResult, StartingCall } from "./events.ts";

/** What a session keeps of one script's calls. Plain reads go first when there are more. */
const SAVED_STEPS = 200;

interface NestedCallsSetup {
  readonly evidence: Evidence;
  redact(text: string): string;
  save(type: string, data: unknown): void;
  record(observation: Observation): void;
}

/** Keeps the facts of the calls that scripts make, since harnesses do not save their results. */
export class NestedCalls {
  readonly #setup: NestedCallsSetup;
  /** The calls of scripts that have not returned. */
  readonly #pending = new Map<string, { readonly call: ToolCall; readonly parentId: string; step?: StepFacts }>();
  /** By script, until its turn ends. */
  readonly #steps = new Map<string, readonly StepFacts[]>();
  /** The scripts that have returned. Their code may run on. */
  readonly #returned = new Set<string>();
  /** The background jobs that a script has started or polled, each with the script that started it, if one did. */
  readonly #jobs = new Map<string, string | undefined>();

  constructor(setup: NestedCallsSetup) {
    this.#setup = setup;
  }

  starting({ call, parentId }: StartingCall): void {
    // Providers may reuse a call's id.
    this.#returned.delete(call.id);
    if (parentId === undefined) return;
    if (this.#returned.has(parentId)) this.#recordLate(parentId, this.#unfinished(call));
    else this.#pending.set(call.id, { call, parentId });
  }

  ended({ call, outcome, parentId }: Pick<CallResult, "call" | "outcome" | "parentId">): void {
    const { evidence } = this.#setup;
    const { kind } = evidence.actionOf(call);
    if (parentId !== undefined && outcome.jobId !== undefined)
      this.#jobs.set(outcome.jobId, kind === "shell" ? parentId : this.#jobs.get(outcome.jobId));
    if (kind !== "shell") this.jobReported(outcome);
    if (parentId !== undefined) {
      const step = evidence.finish(call, outcome);
      if (this.#returned.has(parentId)) this.#recordLate(parentId, step);
      else this.#pending.set(call.id, { call, parentId, step });
      return;
    }
    this.#pending.delete(call.id);
    const own = [...this.#pending.values()].filter((inner) => inner.parentId === call.id);
    const isScript = kind === "script";
    if (!isScript && own.length === 0) return;
    for (const inner of own) this.#pending.delete(inner.call.id);
    // A call with no result is still running if its script is. Otherwise another extension has refused it.
    const isDetached = isScript && outcome.status === "running";
    this.#save(
      call.id,
      own.flatMap((inner) => inner.step ?? (isDetached ? this.#unfinished(inner.call) : [])),
    );
  }

  /** Saves the result of a job whose start or end a replay would not see. Call it before the record takes the outcome. */
  jobReported(outcome: Outcome): void {
    const result = this.#jobs.has(outcome.jobId ?? "") ? this.#setup.evidence.jobResultIn(outcome) : undefined;
    if (result === undefined) return;
    this.#setup.record({ ...result, parentId: this.#jobs.get(result.jobId) });
    this.#jobs.delete(result.jobId);
  }

  /** The steps of a script whose turn is ending. */
  take(parentId: string): readonly StepFacts[] | undefined {
    const steps = this.#steps.get(parentId);
    this.#steps.delete(parentId);
    return steps;
  }

  #save(parentId: string, all: readonly StepFacts[]): void {
    const kept = all.length > SAVED_STEPS ? all.filter(bearsOnProof).slice(-SAVED_STEPS) : all;
    const steps = kept.map((step) => redactStep(step, this.#setup.redact));
    this.#returned.add(parentId);
    this.#steps.set(parentId, steps);
    this.#setup.save(NESTED_ENTRY, { parentId, steps });
  }

  #unfinished(call: ToolCall): StepFacts {
    return this.#setup.evidence.finish(call, { status: "running", text: "" });
  }

  #recordLate(parentId: string, step: StepFacts): void {
    if (bearsOnProof(step)) this.#setup.record({ type: "late-step", parentId, step });
  }
}

function bearsOnProof({ changesFiles, failure, checks, scripts = [], effects = [] }: StepFacts): boolean {
  return changesFiles || failure !== undefined || checks.length + scripts.length + effects.length > 0;
}
