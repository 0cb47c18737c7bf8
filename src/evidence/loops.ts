import { digest } from "../lib/text/digest.ts";
import { lastCycleTurns, sameCallAndResult, sameFailure, sameRefusal, type TurnStep } from "./repeats.ts";
import { Rereads } from "./rereads.ts";

/** A second try is ordinary, and other loop detectors also warn at the third. */
const SAME_CALL_REPEATS = 3;
/** Three equal failures turn up in runs that go on to succeed; four seldom do. */
const SAME_FAILURE_REPEATS = 4;
/** Agents often read a file whole, then look closely at two or three parts of it. */
const REREADS = 5;
/** So many more turns of one loop show that it will not end by itself. A guess. */
const PERSISTENT_TURNS = 10;

interface Repetition {
  /**
   * `call`: one call keeps giving one result. `failure`: different attempts keep ending in one failure.
   * `cycle`: several calls keep coming round. `reread`: a file shows no new line. `refusal`: a refused call is retried.
   */
  readonly pattern: "call" | "failure" | "cycle" | "reread" | "refusal";
  readonly step: TurnStep;
  readonly signature: string;
  readonly turns: readonly number[];
}

export interface Loop extends Pick<Repetition, "pattern" | "step"> {
  readonly repeats: number;
  readonly firstTurn: number;
  readonly acrossEdits: boolean;
  /** The same for as long as the loop is, whichever of its calls is the latest. */
  readonly signature: string;
  /** It has gone on long after it was first found. */
  readonly persists: boolean;
}

/** A loop from when it was first found. */
interface Found {
  readonly signature: string;
  readonly firstTurn: number;
  readonly foundAt: number;
  laterTurns: number;
}

/** Finds the loops of one request. */
export class Loops {
  readonly #rereads = new Rereads();
  /** By the signature of each repetition that is part of it. */
  readonly #found = new Map<string, Found>();
  #last: Found | undefined;

  /** The loop, if any, that one of the latest turn's steps continues. Call it once for each turn. */
  addTurn(
    history: readonly TurnStep[],
    latest: readonly TurnStep[],
    textOf: (step: TurnStep) => string | undefined,
  ): Loop | undefined {
    const reread = this.#addReads(latest, textOf);
    const repetition = findRepetition(history, latest) ?? reread;
    if (repetition === undefined) return undefined;
    const { pattern, step, turns } = repetition;
    const { signature, firstTurn, laterTurns } = this.#place(repetition);
    const since = turns[0] ?? step.turn;
    const isOtherEdit = (other: TurnStep): boolean =>
      other.changesFiles && other.turn > since && signatureOf(other) !== signatureOf(step);
    return {
      pattern,
      step,
      repeats: turns.length,
      firstTurn,
      acrossEdits: history.some(isOtherEdit),
      signature,
      persists: pattern !== "refusal" && laterTurns >= PERSISTENT_TURNS,
    };
  }

  /** What was already repeating when the last loop was found is part of that loop, as each call of a cycle is. */
  #place({ pattern, step, signature, turns: [firstTurn = step.turn] }: Repetition): Found {
    const last = pattern === "refusal" ? undefined : this.#last;
    const known = this.#found.get(signature) ?? (last && firstTurn <= last.foundAt ? last : undefined);
    const found = known ?? { signature, firstTurn, foundAt: step.turn, laterTurns: 0 };
    if (known !== undefined) found.laterTurns += 1;
    this.#found.set(signature, found);
    if (pattern !== "refusal") this.#last = found;
    return found;
  }

  #addReads(latest: readonly TurnStep[], textOf: (step: TurnStep) => string | undefined): Repetition | undefined {
    let found: Repetition | undefined;
    for (const step of latest) {
      if (step.changesFiles || step.kind === "delegate") this.#rereads.clear();
      if (step.parentId !== undefined || step.waiting || step.status !== "ok") continue;
      // Of a script's reads, the model sees only what the script prints.
      const calls = step.nested === "known" ? latest.filter(({ parentId }) => parentId === step.id) : [step];
      const text = textOf(step);
      if (text === undefined || calls.length === 0 || !calls.every(({ printsFiles }) => printsFiles)) continue;
      const paths = [...new Set(calls.flatMap(({ reads }) => reads))];
      const turns = this.#rereads.add(step, paths, text);
      if (turns.length >= REREADS) found = { pattern: "reread", step, signature: digest(paths.join("\n")), turns };
    }
    return found;
  }
}

export function signatureOf(step: TurnStep): string {
  return step.failure?.signature ?? step.callSignature;
}

/** Parallel calls and a script's own retries are one attempt. */
function turnsOf(steps: readonly TurnStep[]): number[] {
  return [...new Set(steps.map(({ turn }) => turn))];
}

function findRepetition(history: readonly TurnStep[], latest: readonly TurnStep[]): Repetition | undefined {
  for (const step of latest) {
    const onlyWraps = step.nested === "known" && latest.some((other) => other.parentId === step.id);
    if (step.waiting || (onlyWraps && step.failure === undefined)) continue;
    const found = step.status === "refused" ? findRetries(history, step) : findRepeats(history, step);
    if (found !== undefined) return found;
  }
  return undefined;
}

function findRepeats(history: readonly TurnStep[], step: TurnStep): Repetition | undefined {
  const signature = signatureOf(step);
  const calls = turnsOf(sameCallAndResult(history, step));
  if (calls.length >= SAME_CALL_REPEATS) return { pattern: "call", step, signature, turns: calls };
  const failures = turnsOf(sameFailure(history, step));
  if (failures.length >= SAME_FAILURE_REPEATS) return { pattern: "failure", step, signature, turns: failures };
  const laps = lastCycleTurns(history, step);
  return laps && { pattern: "cycle", step, signature, turns: laps };
}

/** One signature serves every refusal, since what there is to say of them is the same. */
function findRetries(history: readonly TurnStep[], step: TurnStep): Repetition | undefined {
  const refusals = sameRefusal(history, step);
  const turns = turnsOf(refusals);
  const identical = turnsOf(refusals.filter(({ callSignature }) => callSignature === step.callSignature));
  const isRetried = identical.length >= SAME_CALL_REPEATS || turns.length >= SAME_FAILURE_REPEATS;
  return isRetried ? { pattern: "refusal", step, signature: "refusal", turns } : undefined;
}
