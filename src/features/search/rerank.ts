import type { Hit } from "./code-index.ts";
import { type Ask, type JudgeSetAside, NO, probabilityOf, relevanceQuestion, UNSURE } from "./rerank-controls.ts";

/** Twice a page of results, and about 10,000 tokens. */
export const SHORTLIST = 20;
/** A fragment is dropped if the judge says no, and scores it under this share of the best one. */
const DROP_SHARE = 0.25;
/** What first place in the local order is worth beside the judge's best answer: it settles near ties only. */
const LOCAL_WEIGHT = 0.3;
/** Above the drift between identical calls, 0.06. */
const FIRM_NO = 0.1;
/** A fragment can start inside a PEM block, past the header that the gate knows it by. */
const ENCODED_LINES = /^[^\w\n]{0,80}[A-Za-z\d+/]{60,76}={0,2}(?:\\n)?[^\w\n]{0,8}$(?:\n.*(?=\n.*-----END ))?/gm;

type Reranked = { readonly kind: "ranked"; readonly hits: readonly Hit[] } | JudgeSetAside;

/** One call. No hits means that a working judge firmly rejected them all. */
export async function rerank(shortlist: readonly Hit[], ask: Ask): Promise<Reranked> {
  // Each fragment travels in its own question: many rows in one state are reported to break a ranking.
  const questions = shortlist.map(({ path, excerpt }, at) => [
    `search_hit_${at}`,
    relevanceQuestion(path, excerpt.replace(ENCODED_LINES, "…")),
  ]);
  const reply = await ask(Object.fromEntries(questions));
  if (reply.kind === "unused") return reply;

  const votes = shortlist.map((_, at) => probabilityOf(reply.answers[`search_hit_${at}`]));
  const best = Math.max(...votes.map((vote) => vote ?? 0));
  if (best < reply.leastYes) {
    const rejectsAll = reply.canSayYes && votes.every((vote) => vote !== undefined && vote < FIRM_NO);
    return rejectsAll ? { kind: "ranked", hits: [] } : UNSURE;
  }
  const dropBelow = Math.min(NO, best * DROP_SHARE);
  const kept = shortlist.flatMap((hit, at) => {
    const vote = votes[at] ?? dropBelow;
    return vote < dropBelow ? [] : [{ hit, merit: vote / best + LOCAL_WEIGHT / Math.sqrt(at + 1) }];
  });
  return { kind: "ranked", hits: kept.sort((a, b) => b.merit - a.merit).map(({ hit }) => hit) };
}
