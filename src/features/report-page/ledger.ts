import { costText } from "../../judge/spend.ts";
import { roughTokens } from "../../lib/text/tokens.ts";
import { plural, withCommas } from "../../lib/text/words.ts";
import type { AdvisorRow, Report } from "../usage/report.ts";
import type { PageData } from "./data.ts";

/** What the plugin cost and saved, from its own records alone. */
export function ledgerOf({ advisors, judge, act, context }: Report): Pick<PageData, "cost" | "saved"> {
  const sum = (field: Exclude<keyof AdvisorRow, "unpriced">): number =>
    Object.values(advisors).reduce((total, row) => total + row[field], 0);
  const cacheLost = context.cacheTokensLost + act.cacheTokensLost;
  const wasAsked = judge.requests + judge.inputTokens > 0;
  return {
    cost: [
      {
        label: "The judge",
        value: costText(judge.knownCost, judge.estimatedCost === null),
        basis: wasAsked
          ? `An estimate, for ${withCommas(judge.inputTokens)} tokens sent.`
          : "No call to a remote judge is recorded.",
      },
      {
        label: "Waiting",
        value: `${(sum("waitedMs") / 1000).toFixed(1)} s`,
        basis: "The agent's waits for that judge.",
      },
      {
        label: "Cache lost",
        value: cacheLost > 0 ? roughTokens(cacheLost) : "None",
        basis: "An estimate, for pruning, bans, pins and switches.",
      },
    ],
    saved: [
      {
        label: "Context not sent",
        value: context.unsentTokens > 0 ? roughTokens(context.unsentTokens) : "None",
        basis:
          context.prunes > 0
            ? `An estimate, for ${plural(context.prunes, "change")} by pruning. Most would have been cheap cache reads.`
            : "Nothing was pruned.",
      },
      {
        label: "Notes followed",
        value: sum("assessed") > 0 ? `${sum("followed")} of ${sum("assessed")}` : "None to assess",
        basis: "The agent might have done the same unasked, so no saving is claimed.",
      },
    ],
  };
}
