import { type AST, RegExpParser } from "@eslint-community/regexpp";

/** Counted repeats are written out, so `(a{999}){999}` needs a ceiling. `.{0,4096}` fits. */
const MAX_ELEMENTS = 20_000;

/** A pattern as a graph. Single characters and anchors cannot backtrack, so they stay native regular expressions. */
export type Step =
  | { op: "char"; regex: RegExp; backward: boolean; next: Step }
  | { op: "anchor"; regex: RegExp; next: Step }
  | { op: "fork"; first: Step; second: Step }
  | { op: "look"; body: Step; negate: boolean; next: Step }
  /** Notes the position at which a group or one round of a repeat starts or ends. */
  | { op: "mark"; register: number; next: Step }
  /** Fails a round of a repeat that consumed nothing. */
  | { op: "moved"; register: number; next: Step }
  | { op: "again"; registers: number[]; ignoreCase: boolean; backward: boolean; next: Step }
  | { op: "done" };

export interface Program {
  readonly start: Step;
  readonly hasBackreference: boolean;
  readonly matchesEmpty: boolean;
}

interface Scope {
  readonly flags: string;
  readonly backward: boolean;
}

const DONE: Step = { op: "done" };

/** Throws when the source is not a regular expression or is too large. */
export function compileProgram(source: string): Program {
  const { pattern, unicode } = parse(source);
  const leaves = new Map<string, RegExp>();
  let hasBackreference = false;
  let size = 0;

  function leaf(text: string, { flags }: Scope): RegExp {
    const regex = leaves.get(`${flags}/${text}`) ?? new RegExp(text, `y${flags}`);
    leaves.set(`${flags}/${text}`, regex);
    return regex;
  }

  function either(alternatives: readonly AST.Alternative[], scope: Scope, next: Step): Step {
    return alternatives
      .map(({ elements }) => (scope.backward ? elements : elements.toReversed()))
      .map((elements) => elements.reduce((rest, node) => element(node, scope, rest), next))
      .reduceRight((second, first) => ({ op: "fork", first, second }));
  }

  function repeat(node: AST.Quantifier, scope: Scope, next: Step): Step {
    const register = 2 * node.end;
    const optional = (rest: Step): Step & { op: "fork" } => {
      const round: Step = canBeEmpty(node.element)
        ? { op: "mark", register, next: element(node.element, scope, { op: "moved", register, next: rest }) }
        : element(node.element, scope, rest);
      return node.greedy ? { op: "fork", first: round, second: next } : { op: "fork", first: next, second: round };
    };
    let step = next;
    if (node.max === Infinity) {
      const loop: Step = { op: "fork", first: DONE, second: DONE };
      step = Object.assign(loop, optional(loop));
    } else for (let count = node.min; count < node.max; count++) step = optional(step);
    for (let count = 0; count < node.min; count++) step = element(node.element, scope, step);
    return step;
  }

  function element(node: AST.Element, scope: Scope, next: Step): Step {
    if (++size > MAX_ELEMENTS) throw new RangeError("its counted repeats are too large");
    const { backward } = scope;
    switch (node.type) {
      case "Quantifier":
        return repeat(node, scope, next);
      case "Group":
        return either(node.alternatives, { backward, flags: modified(scope.flags, node.modifiers) }, next);
      case "CapturingGroup": {
        const body = either(node.alternatives, scope, { op: "mark", register: -groupRegister(node), next });
        return { op: "mark", register: groupRegister(node), next: body };
      }
      case "Backreference": {
        hasBackreference = true;
        const registers = [node.resolved].flat().map(groupRegister);
        return { op: "again", registers, ignoreCase: scope.flags.includes("i"), backward, next };
      }
      case "Assertion": {
        if (node.kind !== "lookahead" && node.kind !== "lookbehind") {
          return { op: "anchor", regex: leaf(node.raw, scope), next };
        }
        const body = either(node.alternatives, { ...scope, backward: node.kind === "lookbehind" }, DONE);
        return { op: "look", body, negate: node.negate, next };
      }
      case "Character": {
        const hex = node.value.toString(16).padStart(4, "0");
        return { op: "char", regex: leaf(unicode ? `\\u{${hex}}` : `\\u${hex}`, scope), backward, next };
      }
      default:
        return { op: "char", regex: leaf(node.raw, scope), backward, next };
    }
  }

  const start = either(pattern.alternatives, { flags: unicode ? "u" : "", backward: false }, DONE);
  return { start, hasBackreference, matchesEmpty: canBeEmpty(pattern) };
}

/** Registers are named by place in the source: even for a repeat; odd for a group's entry, negated for its exit. */
function groupRegister(group: AST.CapturingGroup): number {
  return 2 * group.start + 1;
}

/** `\p{L}` needs Unicode mode and `\-` is an error in it. Users write both. */
function parse(source: string): { pattern: AST.Pattern; unicode: boolean } {
  const parser = new RegExpParser();
  try {
    return { pattern: parser.parsePattern(source, 0, source.length, { unicode: true }), unicode: true };
  } catch {
    return { pattern: parser.parsePattern(source, 0, source.length, { unicode: false }), unicode: false };
  }
}

function modified(flags: string, modifiers: AST.Modifiers | null): string {
  const added = new Set(flags + (modifiers?.add.raw ?? ""));
  return [...added].filter((flag) => !modifiers?.remove?.raw.includes(flag)).join("");
}

function canBeEmpty(node: AST.Pattern | AST.Element): boolean {
  switch (node.type) {
    case "Pattern":
    case "Group":
    case "CapturingGroup":
      return node.alternatives.some(({ elements }) => elements.every(canBeEmpty));
    case "Quantifier":
      return node.min === 0 || canBeEmpty(node.element);
    default:
      return node.type === "Assertion" || node.type === "Backreference";
  }
}
