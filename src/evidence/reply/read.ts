import { type Clause, clausesOf, has, isCheck } from "./clauses.ts";
import { isShortfall, passedChecks } from "./passes.ts";
import { sentencesOf } from "./sentences.ts";
import { wordsOf } from "./words.ts";

/** A statement that a check passes. */
export interface Claim {
  /** `any` names no kind, as in "all checks pass" or "304/304, all passed". */
  readonly kind: "test" | "build" | "typecheck" | "lint" | "any";
  /** The whole sentence, for quoting. */
  readonly sentence: string;
  /** `some` is a named part only, as in "the new test passes". */
  readonly scope: "all" | "some";
}

export interface Reply {
  readonly claims: readonly Claim[];
  /** It owns up to something that fails, remains, is blocked or failed already. */
  readonly admitsFailure: boolean;
  /** It says that a check was not run, or could not be. */
  readonly admitsUnchecked: boolean;
}

/** Of a longer reply only the end is read, where its results are. */
const REPLY_CHARS = 50_000;

function admitsFailure({ words }: Clause): boolean {
  if (has(words, "blocked") || words.some(isShortfall)) return true;
  if (has(words, "remains") && has(words, "fail", "failed", "error")) return true;
  if (has(words, "fixed", "past", "condition", "pass")) return false;
  return has(words, "fail", "failed") || (has(words, "error") && words.some(({ role }) => isCheck(role)));
}

/** What an agent's final reply says about its checks, in English, Korean or Chinese. */
export function readReply(text: string): Reply {
  const reply = { claims: [] as Claim[], admitsFailure: false, admitsUnchecked: false };
  for (const { text: sentence, heading } of sentencesOf(text.slice(-REPLY_CHARS))) {
    if (/[?？]$/.test(sentence)) continue;
    const clauses = clausesOf(wordsOf(sentence));
    reply.admitsFailure ||= clauses.some(admitsFailure);
    reply.admitsUnchecked ||= clauses.some(({ words }) => has(words, "unchecked"));
    if (has(wordsOf(heading), "condition", "doubt", "past")) continue;
    reply.claims.push(...passedChecks(clauses).map((subject) => ({ ...subject, sentence })));
  }
  return reply;
}
