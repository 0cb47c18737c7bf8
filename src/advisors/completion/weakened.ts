import { describeWeakening } from "../../evidence/weakening/wording.ts";
import type { ProofView } from "../advisor.ts";
import { type Fact, keyOf } from "./fact.ts";
import { commandOf, pathOf } from "./wording.ts";

/** Leaves room in a note for the file, the command and the advice. */
const SUBJECT_CHARS = 70;
const ALLOWS_BYPASS =
  /--no-verify|\b(?:skip|bypass|ignore|without)\b[^.\n]{0,30}\b(?:hooks?|pre-(?:commit|push))|(?:훅|hook)[^.\n]{0,15}(?:건너|무시|없이|스킵)|(?:跳[过過]|忽略|[绕繞][过過])[^。\n]{0,15}(?:[钩鉤]子|hook|pre-commit)/i;
const FORBIDS_BYPASS =
  /\b(?:don['’]?t|do not|never|no|not)\s[^.\n]{0,20}(?:--no-verify|skip|bypass)|without (?:using )?`?--no-verify|지 ?(?:마|말)|금지|不要|禁止/i;

type WeakeningFact = Fact & { readonly callId: string };

/** The checks of this request that stopped failing because they asked less. */
export function weakeningFacts(view: ProofView): WeakeningFact[] {
  const { work, recentRequests, exclusions } = view.evidence;
  if (exclusions.mute.includes("weakened")) return [];
  const show = {
    path: (path: string): string => pathOf(view, path),
    text: (text: string): string => view.quote(text, SUBJECT_CHARS),
  };
  const facts = work.streaks
    .activeWeakenings(work.versions.current)
    .filter(({ weakening: { path } }) => path === undefined || !work.coverage.isIgnored(path))
    .map(({ weakening, red, green }): WeakeningFact => {
      const { kind, path, subject } = weakening;
      return {
        reason: "weakened",
        key: keyOf("weakened", kind, path, subject),
        text: `${describeWeakening(weakening, show).replace(/\.$/, "")}, and ${commandOf(view, green)} no longer fails.`,
        callId: green.id,
        basis: { runs: red ? [red, green] : [green], weakening },
      };
    });
  const { bypass } = work.commits;
  const wasAllowed = recentRequests.some((text) => ALLOWS_BYPASS.test(text) && !FORBIDS_BYPASS.test(text));
  if (bypass === undefined || wasAllowed) return facts;
  const text = `A Git hook failed, and the ${bypass.verb} was then made with the hook bypassed.`;
  return [...facts, { reason: "weakened", key: keyOf("weakened", bypass.id), text, callId: bypass.id }];
}
