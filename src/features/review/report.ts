import { isGoAhead } from "../../evidence/request.ts";
import { digest } from "../../lib/text/digest.ts";
import { plural } from "../../lib/text/words.ts";
import type { HistoryStream } from "../../runtime/archive.ts";
import { dataOf } from "../../transcript/history.ts";
import { type Finding, PATTERN_IDS, PATTERNS, quote, REVIEW_ENTRY, reviewSchema, SEVERITIES } from "./findings.ts";
import { type Reviewers, reviewPrompts } from "./reviewer.ts";

/** opencode-contexty's limits. */
const PROMPTS = { least: 5, usual: 20, most: 100 };
export const MAX_SESSIONS = 60;
const EXAMPLES = 2;

interface PastPrompt {
  readonly text: string;
  readonly findings: readonly Finding[] | undefined;
}

export function promptLimit(wanted: number = PROMPTS.usual): number {
  return Math.min(PROMPTS.most, Math.max(PROMPTS.least, wanted));
}

/** The last `limit` prompts that a person typed, newest first, with any saved review. Sessions come newest first. */
export async function recentPrompts(histories: AsyncIterable<HistoryStream>, limit: number): Promise<PastPrompt[]> {
  // A fork holds its parent's prompts again, with the same times.
  const texts = new Map<string, string>();
  const saved = new Map<string, readonly Finding[]>();
  for await (const history of histories) {
    const own: [key: string, text: string][] = [];
    for await (const item of history()) {
      for (const review of dataOf([item], REVIEW_ENTRY, reviewSchema)) saved.set(review.digest, review.findings);
      const request = item.kind === "prompt" ? item.request : undefined;
      if (request?.text && !isGoAhead(request)) own.push([`${item.time} ${digest(request.text)}`, request.text]);
    }
    for (const [key, text] of own.reverse()) if (texts.size < limit) texts.set(key, text);
    if (texts.size >= limit) break;
  }
  return [...texts.values()].map((text) => ({ text, findings: saved.get(digest(text)) }));
}

/** Reviews the prompts that have no saved review, then counts each anti-pattern. */
export async function recurringReport(prompts: readonly PastPrompt[], reviewers: Reviewers): Promise<string[]> {
  if (prompts.length === 0) return ["This project has no prompt to review yet."];
  const open = [...new Set(prompts.flatMap(({ text, findings }) => (findings ? [] : text)))];
  const fresh = await reviewPrompts(open, reviewers);
  const reviewed = prompts.flatMap(({ text, findings }) => {
    const review = findings ? { findings } : fresh[open.indexOf(text)];
    return review && "findings" in review ? { text, findings: review.findings } : [];
  });
  const sections = PATTERN_IDS.map((id) => ({
    id,
    cases: reviewed.flatMap(({ text, findings }) =>
      findings.filter(({ pattern }) => pattern === id).map((finding) => ({ text, ...finding })),
    ),
  }))
    .filter(({ cases }) => cases.length > 0)
    .sort((a, b) => b.cases.length - a.cases.length)
    .flatMap(({ id, cases }) => {
      const counts = SEVERITIES.flatMap((level) => {
        const count = cases.filter(({ severity }) => severity === level).length;
        return count > 0 ? `${count} ${level}` : [];
      });
      const examples = [...new Set(cases.map(({ text }) => text))].slice(0, EXAMPLES);
      return [
        `${PATTERNS[id].name}: ${plural(cases.length, "prompt")} (${counts.join(", ")})`,
        ...examples.map((text) => `  "${quote(text, reviewers.redact)}"`),
        `  Fix: ${cases.find(({ fix }) => fix)?.fix ?? PATTERNS[id].fix}`,
      ];
    });
  const flagged = reviewed.filter(({ findings }) => findings.length > 0).length;
  const failure = fresh.find((review) => review.kind === "failed");
  return [
    `Architecture review of the last ${plural(prompts.length, "prompt")}: ${reviewed.length} reviewed, ${flagged} with findings.`,
    ...sections,
    ...(failure ? [`${plural(prompts.length - reviewed.length, "prompt")} not reviewed: ${failure.reason}.`] : []),
  ];
}
