import type { CheckWord, WordRole } from "./word-roles.ts";
import type { Word } from "./words.ts";

export interface Clause {
  /** What joins it to the clause before. */
  readonly joint: "but" | "and" | "colon";
  readonly words: readonly Word[];
}

const CHECKS: readonly WordRole[] = ["test", "build", "typecheck", "lint", "any"];
/** Words that may stand between a negation and what it denies: "no new type errors", "did not all pass". */
const TRANSPARENT: readonly WordRole[] = [...CHECKS, "filler", "article", "all", "part", "count", "remains", "now"];
const HELPING = /^(?:able|to|get|chance|time|way|수가?|하지[는도]?|되지[는도]?|能)$/;
/** What a word becomes when it is denied. */
const DENIED: Partial<Record<WordRole, WordRole>> = {
  pass: "fail",
  fine: "error",
  fail: "fine",
  failed: "fine",
  error: "fine",
  fixed: "blocked",
  run: "unchecked",
  blocked: "other",
};

export function isCheck(role: WordRole | undefined): role is CheckWord {
  return role !== undefined && CHECKS.includes(role);
}

export function has(words: readonly Word[], ...roles: WordRole[]): boolean {
  return words.some(({ role }) => roles.includes(role));
}

export function only(words: readonly Word[], ...roles: WordRole[]): boolean {
  return words.every(({ role }) => roles.includes(role));
}

export function namesCheck(words: readonly Word[]): boolean {
  return has(words, ...CHECKS);
}

function isTransparent(word: Word | undefined): boolean {
  return word !== undefined && (TRANSPARENT.includes(word.role) || HELPING.test(word.text));
}

/** The place of the word that a negation denies. Korean denies backwards, as does "errors: 0". */
function deniedBy(words: readonly Word[], at: number): number | undefined {
  const directions = /^(?:[않못없]|0 ?[개건])/.test(words[at]?.text ?? "") || at === words.length - 1 ? [-1, 1] : [1];
  for (const step of directions) {
    let index = at + step;
    while (isTransparent(words[index])) index += step;
    if (DENIED[words[index]?.role ?? "other"] !== undefined) return index;
  }
  return undefined;
}

/** Folds each negation into the word that it denies, so that "no failures" is a good result and "not run" one word. */
function withNegationsApplied(clause: readonly Word[]): Word[] {
  const words = [...clause];
  for (const [at, { role, text }] of clause.entries()) {
    const index = role === "not" || role === "none" ? deniedBy(words, at) : undefined;
    const denied = index === undefined ? undefined : words[index];
    if (index === undefined || denied === undefined) continue;
    words[index] = { role: DENIED[denied.role] ?? denied.role, text: `${text} ${denied.text}` };
    words[at] = { role: "filler", text };
  }
  return words;
}

/** Ticked checks need no comma between them: "Lint ✓ Build ✓", "✓ Lint ✓ Build". */
function startsNextTick(clause: readonly Word[], { role }: Word): boolean {
  const repeats = clause[0]?.role === "tick" ? role === "tick" : isCheck(role) && clause.at(-1)?.role === "tick";
  return repeats && namesCheck(clause);
}

export function clausesOf(sentence: readonly Word[]): Clause[] {
  const clauses: { joint: Clause["joint"]; words: Word[] }[] = [{ joint: "but", words: [] }];
  for (const word of sentence) {
    const { role } = word;
    const last = clauses.at(-1);
    if (last !== undefined && startsNextTick(last.words, word)) clauses.push({ joint: "and", words: [word] });
    else if (role !== "but" && role !== "and" && role !== "colon") last?.words.push(word);
    else if (last?.words.length !== 0) clauses.push({ joint: role, words: [] });
    else if (role === "but") last.joint = role;
  }
  return clauses
    .filter(({ words }) => words.length > 0)
    .map(({ joint, words }) => ({ joint, words: withNegationsApplied(words) }));
}
