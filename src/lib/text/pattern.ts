import { errorMessage } from "./error.ts";
import { compileProgram, type Program, type Step } from "./pattern-program.ts";

// Users' patterns do not run on the runtime's engine. On Bun 1.5 a `node:vm` timeout does not interrupt a match,
// and RE2 has no lookahead. This matcher backtracks as JavaScript does, but never tries a fork twice at one place,
// and counts its steps for what that cannot make linear: lookarounds and backreferences.

/** Everyday patterns take under ten steps a character. The base is some tens of milliseconds. */
const BASE_STEPS = 2_000_000;
const STEPS_PER_CHAR = 32;
/** Visited places are kept in pages of this many bits, so memory follows the work done. */
const PAGE_BITS = 4096;

export interface Span {
  readonly start: number;
  readonly end: number;
}

/** Why a user's regular expression cannot be used, if it cannot. */
export function patternProblem(source: string): string | undefined {
  try {
    if (!compileProgram(source).matchesEmpty) return undefined;
    return "this pattern can match the empty string; make it need at least one character (+ in place of *)";
  } catch (error) {
    // The parser's message quotes the pattern, which may spell out a secret. The reason comes last.
    const reason = errorMessage(error).split(": ").at(-1);
    return `this is not a usable JavaScript regular expression (${reason})`;
  }
}

/** The one failure of redaction that the user can mend. */
export class CostlyPatternError extends RangeError {}

/** Finds what a global search would. The finder throws a `CostlyPatternError` when a text takes too many steps. */
export function compilePattern(source: string): (text: string) => Span[] {
  const program = compileProgram(source);
  const opening = openingOf(program.start);
  return (text) => {
    const matchAt = matcher(program, text);
    const spans: Span[] = [];
    for (let from = 0; from < text.length; ) {
      opening.lastIndex = from;
      const found = opening.exec(text);
      if (!found) break;
      const end = matchAt(found.index);
      if (end > found.index) spans.push({ start: found.index, end });
      from = Math.max(end, found.index + found[0].length);
    }
    return spans;
  };
}

/** A native search for the characters that a match can begin with. */
function openingOf(start: Step): RegExp {
  const reached = new Set([start]);
  const leaves = new Set<RegExp>();
  for (const step of reached) {
    if (step.op === "again" || step.op === "done") return /./gs;
    if (step.op === "char") leaves.add(step.regex);
    else if (step.op === "fork") reached.add(step.first).add(step.second);
    else reached.add(step.next);
  }
  const [flags, ...otherFlags] = new Set([...leaves].map((leaf) => leaf.flags.replace("y", "g")));
  return otherFlags.length > 0 ? /./gs : new RegExp([...leaves].map((leaf) => leaf.source).join("|"), flags);
}

type Registers = { readonly register: number; readonly at: number; readonly earlier: Registers } | undefined;

/** Gives the end of the match that starts at a place, or -1. Places must be tried from left to right. */
function matcher(program: Program, text: string): (from: number) => number {
  let budget = BASE_STEPS + STEPS_PER_CHAR * text.length;
  const visited = new Map<Step, Uint8Array[]>();
  let lastEnd = -1;
  let registers: Registers;

  function firstVisit(fork: Step, at: number): boolean {
    const pages = visited.get(fork) ?? [];
    if (pages.length === 0) visited.set(fork, pages);
    const index = Math.floor(at / PAGE_BITS);
    const page = pages[index] ?? new Uint8Array(PAGE_BITS / 8);
    pages[index] = page;
    const byte = (at % PAGE_BITS) >> 3;
    const before = page[byte] ?? 0;
    page[byte] = before | (1 << (at & 7));
    // A visit at the end of the last match may have led to that match, so it proves no dead end.
    return page[byte] !== before || at === lastEnd;
  }

  function read(register: number): number | undefined {
    let entry = registers;
    for (; entry && entry.register !== register; entry = entry.earlier) budget--;
    return entry?.at;
  }

  function captured(register: number): string {
    const [entry, exit] = [read(register), read(-register)];
    return entry === undefined || exit === undefined ? "" : text.substring(entry, exit);
  }

  /** The place after a step, or -1 when it fails. */
  function advance(step: Exclude<Step, { op: "fork" | "done" }>, at: number): number {
    switch (step.op) {
      case "anchor":
        step.regex.lastIndex = at;
        return step.regex.test(text) ? at : -1;
      case "char": {
        const width = step.backward && step.regex.unicode && (text.codePointAt(at - 2) ?? 0) > 0xffff ? 2 : 1;
        const from = step.backward ? at - width : at;
        step.regex.lastIndex = from;
        if (from < 0 || !step.regex.test(text)) return -1;
        return step.backward ? from : step.regex.lastIndex;
      }
      case "look": {
        const before = registers;
        const matched = run(step.body, at, false) >= 0;
        if (!matched) registers = before;
        return matched === step.negate ? -1 : at;
      }
      case "mark":
        registers = { register: step.register, at, earlier: registers };
        return at;
      case "moved":
        return read(step.register) === at ? -1 : at;
      case "again": {
        const wanted = step.registers.map(captured).join("");
        budget -= wanted.length;
        const to = step.backward ? at - wanted.length : at + wanted.length;
        const found = text.substring(at, to);
        return found === wanted || (step.ignoreCase && found.toLowerCase() === wanted.toLowerCase()) ? to : -1;
      }
    }
  }

  function run(start: Step, from: number, remember: boolean): number {
    const untried: { step: Step; at: number; registers: Registers }[] = [];
    let step = start;
    let at = from;
    while (step.op !== "done") {
      if (--budget < 0) throw new CostlyPatternError("The pattern takes too many steps on this text.");
      if (step.op !== "fork") {
        at = advance(step, at);
        step = step.next;
      } else if (!remember || firstVisit(step, at)) {
        untried.push({ step: step.second, at, registers });
        step = step.first;
      } else at = -1;
      if (at >= 0) continue;
      const retry = untried.pop();
      if (!retry) return -1;
      ({ step, at, registers } = retry);
    }
    return at;
  }

  return (from) => {
    registers = undefined;
    const end = run(program.start, from, !program.hasBackreference);
    if (end >= 0) lastEnd = end;
    return end;
  };
}
