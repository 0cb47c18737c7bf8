import type { StepFacts } from "../../evidence/step.ts";
import type { AgentPlace } from "../../evidence/vocabulary.ts";
import type { ContextWindow } from "../../transcript/context-window.ts";
import type { IndexedCall } from "../../transcript/turn.ts";
import { type Dcp, Protection, toolsNamed } from "./protection.ts";
import { type Candidate, candidateOf, type Rule } from "./stubs.ts";

/** The agent's last turns, unless `turnProtection` says how many. It is still working from these. */
const RECENT_TURNS = 3;
/** JetBrains (arXiv 2508.21433) masked all but the last ten results, and solved as many tasks. */
const RECENT_RESULTS = 10;
/** Some three times a stub's own size. A shorter result that is merely old is worth more than it costs. */
const BULKY_TOKENS = 100;

type Lines = readonly [first: number, last: number];

/** What the calls after a given one have shown. */
class Later {
  readonly #succeeded = new Map<string, boolean>();
  readonly #lines = new Map<string, Lines[]>();

  /** A failure does not stand in for an earlier success. */
  repeats({ facts }: IndexedCall): boolean {
    const succeeded = this.#succeeded.get(facts.callSignature);
    return succeeded !== undefined && (succeeded || isError(facts));
  }

  shows(path: string, [first, last]: Lines): boolean {
    return this.#lines.get(path)?.some((lines) => lines[0] <= first && lines[1] >= last) ?? false;
  }

  add({ facts }: IndexedCall, shown: Shown | undefined): void {
    // Each poll of a job returns only what is new.
    if (facts.kind !== "poll") {
      this.#succeeded.set(facts.callSignature, this.#succeeded.get(facts.callSignature) || !isError(facts));
    }
    if (shown && !this.shows(shown.path, shown.lines)) {
      this.#lines.set(shown.path, [...(this.#lines.get(shown.path) ?? []), shown.lines]);
    }
  }
}

function isError({ status }: StepFacts): boolean {
  return status === "failed" || status === "refused";
}

function hasFailed({ failure, status }: StepFacts): boolean {
  return failure !== undefined || status === "refused";
}

interface Shown {
  readonly path: string;
  readonly lines: Lines;
}

/** The lines of a file that a read returned, or that a write spelled out. */
function shownBy({ action: { reads, writes, lines, content }, facts, outcome }: IndexedCall): Shown | undefined {
  const path = content === undefined ? reads[0] : writes[0];
  if (path === undefined || outcome.status !== "ok") return undefined;
  if (content !== undefined) return { path, lines: [1, Infinity] };
  // A recall has the action of the read that it repeats, but facts of its own.
  if (lines === undefined || facts.kind !== "read") return undefined;
  return { path, lines: [lines.from, lines.from + outcome.text.split("\n").length - 1] };
}

/** Chooses what could be pruned. When to prune it is the planner's matter. */
export class Rules {
  readonly protection: Protection;
  readonly #dcp: Dcp;
  readonly #exempt: Record<"duplicate" | "error" | "sweep", (call: IndexedCall) => boolean>;
  readonly #shown = new Map<IndexedCall, Shown | undefined>();
  readonly #candidates = new Map<IndexedCall, Candidate>();

  constructor(dcp: Dcp, place: AgentPlace) {
    const { deduplication, purgeErrors } = dcp.strategies;
    this.#dcp = dcp;
    this.protection = new Protection(dcp, place);
    this.#exempt = {
      duplicate: toolsNamed(deduplication.protectedTools),
      error: toolsNamed(purgeErrors.protectedTools),
      sweep: toolsNamed(dcp.commands.protectedTools),
    };
  }

  /** Oldest first. */
  candidates({ turns, intact, edits }: ContextWindow): Candidate[] {
    const { turnProtection } = this.#dcp;
    // The newest turn's results have not been seen yet.
    const recentTurns = Math.max(1, turnProtection.enabled ? turnProtection.turns : RECENT_TURNS);
    const isProtected = this.protection.among(intact, edits);
    const later = new Later();
    const found: Candidate[] = [];
    const age = { turns: 0, results: 0 };
    // Walks back with cursors: this runs before every request, over the whole window.
    let next = intact.length - 1;
    for (let position = turns.length - 1; next >= 0 && position >= 0; position--) {
      const { role, calls = [] } = turns[position] ?? {};
      for (let at = calls.length - 1; at >= 0; at--, age.results++) {
        const call = intact[next];
        if (call === undefined || call !== calls[at]) continue;
        next -= 1;
        const rule = age.turns < recentTurns ? undefined : this.#ruleFor(call, later, age);
        if (rule !== undefined && !isProtected(call)) found.push(this.#candidate(call, rule));
        later.add(call, this.#shownBy(call));
      }
      if (role === "assistant") age.turns += 1;
    }
    return found.filter(({ savedTokens }) => savedTokens > 0).reverse();
  }

  /** The user's choice: the last `count` calls, or those since the last prompt, however recent. */
  sweep({ turns, intact, edits }: ContextWindow, count: number | undefined): Candidate[] {
    const lastPrompt = turns.findLastIndex(({ role }) => role === "user");
    const calls = turns.slice(count === undefined ? lastPrompt + 1 : 0).flatMap((turn) => turn.calls);
    const asked = new Set(calls.slice(-(count ?? 0)));
    const isProtected = this.protection.among(intact, edits);
    return intact
      .filter((call) => asked.has(call) && !isProtected(call) && !this.#exempt.sweep(call))
      .map((call) => candidateOf(call, "sweep"))
      .filter(({ savedTokens }) => savedTokens > 0);
  }

  /** A result that a strategy is told to spare is not taken as merely old either. */
  #ruleFor(call: IndexedCall, later: Later, age: { turns: number; results: number }): Rule | undefined {
    const { deduplication, purgeErrors } = this.#dcp.strategies;
    if (this.#exempt.duplicate(call) && !hasFailed(call.facts)) return undefined;
    if (hasFailed(call.facts) && (!purgeErrors.enabled || this.#exempt.error(call))) return undefined;
    if (deduplication.enabled && !this.#exempt.duplicate(call)) {
      const shown = call.action.kind === "read" ? this.#shownBy(call) : undefined;
      if (later.repeats(call)) return "duplicate";
      if (shown && later.shows(shown.path, shown.lines)) return "superseded";
    }
    if (hasFailed(call.facts)) return age.turns >= purgeErrors.turns ? "error" : undefined;
    return age.results >= RECENT_RESULTS && call.tokens >= BULKY_TOKENS ? "old" : undefined;
  }

  #shownBy(call: IndexedCall): Shown | undefined {
    if (!this.#shown.has(call)) this.#shown.set(call, shownBy(call));
    return this.#shown.get(call);
  }

  #candidate(call: IndexedCall, rule: Rule): Candidate {
    const known = this.#candidates.get(call);
    const candidate = known?.rule === rule ? known : candidateOf(call, rule);
    this.#candidates.set(call, candidate);
    return candidate;
  }
}
