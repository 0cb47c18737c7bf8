import type { Answer, Answers, NoulQuestion, Questions } from "../../judge/judge.ts";
import type { RemoteJudge } from "../../judge/remote.ts";
import { waitFor } from "../../lib/wait.ts";

/** A search's request is many times the size of an advisor's, and often opens the connection. A guess. */
const LEAST_WAIT_MS = 5_000;
/** TypeSafe's suggested bands for no and yes. */
export const NO = 0.3;
const YES = 0.7;
/** How far a yes must stand above the decoys. Small, since Span-01's true claims average 0.28. */
const MARGIN = 0.2;

/** Code that nobody searches for. A judge that tosses a coin says no to all eight once in 256 times. */
const DECOYS = [
  ["src/zq.js", "const zq = 7;"],
  ["lib/wv.py", "wv = 12"],
  ["pkg/xk.go", "var xk = 31"],
  ["src/jy.rs", "const JY: u8 = 4;"],
  ["lib/qh.rb", "QH = 58"],
  ["src/vz.c", "int vz = 90;"],
  ["app/kx.php", "$kx = 26;"],
  ["src/yq.kt", "val yq = 63"],
] as const;

const KNOWN_YES: NoulQuestion = {
  type: "noul",
  instructions: "Leave the search aside. Does this function add two numbers?\nfunction add(a, b) { return a + b; }",
  criteria: { true: "It adds them.", false: "It does not." },
};

/** The judge was of no use. `why` is a sentence for the user. */
export interface JudgeSetAside {
  readonly kind: "unused";
  readonly why: string;
}

interface Checked {
  readonly kind: "checked";
  readonly answers: Answers;
  /** The least probability that counts as a yes from this judge. */
  readonly leastYes: number;
  /** The judge said yes to a question whose answer is known to be yes, so it does not just say no to everything. */
  readonly canSayYes: boolean;
}

/** One call to the judge about the search at hand. */
export type Ask = (questions: Questions) => Promise<Checked | JudgeSetAside>;

export const UNSURE: JudgeSetAside = { kind: "unused", why: "The judge was unsure." };

export function relevanceQuestion(path: string, code: string): NoulQuestion {
  return {
    type: "noul",
    instructions: `Is this code what the search is looking for?\nFile: ${path}\n${code}`,
    criteria: {
      true: "The code defines or carries out what the search describes.",
      false: "The code is about something else, or only mentions the search's words.",
    },
  };
}

export function probabilityOf(answer: Answer | undefined): number | undefined {
  return answer?.type === "noul" ? answer.probability : undefined;
}

/** Adds questions with known answers to each call, and sets aside a judge that fails them. Rejects only on abort. */
export function askerFor(judge: RemoteJudge, query: string, signal: AbortSignal): Ask {
  const decoys = DECOYS.map(([path, code], at) => [`search_decoy_${at}`, relevanceQuestion(path, code)] as const);
  return async (questions) => {
    const stop = new AbortController();
    // The last questions are the first to be left out of a request that is too large.
    const all = { ...Object.fromEntries(decoys), search_known: KNOWN_YES, ...questions };
    const asked = judge.ask({ search: query }, all, stop.signal);
    const ending = await waitFor(asked, Math.max(LEAST_WAIT_MS, judge.waitMs), signal);
    if (ending !== "done") stop.abort();
    signal.throwIfAborted();
    if (ending === "late") {
      judge.noteMissedWait();
      return { kind: "unused", why: "The judge did not answer in time." };
    }
    const judgment = await asked;
    if (judgment.kind === "unavailable") return { kind: "unused", why: judgment.fault.message };
    const { answers } = judgment;
    const noise = Math.max(...decoys.map(([id]) => probabilityOf(answers[id]) ?? 1));
    if (noise > NO) return { kind: "unused", why: "The judge did not reject code that is known to be irrelevant." };
    const canSayYes = (probabilityOf(answers.search_known) ?? 0) >= YES;
    return { kind: "checked", answers, leastYes: noise + MARGIN, canSayYes };
  };
}
