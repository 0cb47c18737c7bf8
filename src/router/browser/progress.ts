import * as z from "zod";
import { omissible } from "../operation.ts";
import type { BrowserAction } from "./actions.ts";

const text = omissible(z.string());

/** An action's id, or the action. With `page_url` it counts on that page alone, as for a Next button on each. */
const pastAction = z.union([z.string(), z.object({ id: text, action_id: text, page_url: text })]);
type PastAction = z.infer<typeof pastAction>;

const flag = z.boolean().nullish();

export const progressShape = z.object({
  executed_actions: z.array(pastAction).nullish(),
  blocked_actions: z.array(pastAction).nullish(),
  last_action: pastAction.nullish(),
  last_result: z.union([z.string(), z.object({ status: z.string().nullish(), changed: flag })]).nullish(),
});
type Progress = z.infer<typeof progressShape>;

const NO_EFFECT = new Set(["failed", "not_started", "denied", "blocked", "unchanged", "no_change", "no_progress"]);

/** Why an action must not be offered again, if so. A scroll may be repeated for as long as it moves the page. */
export function repeatChecker(
  progress: Progress,
  pageUrl: string | undefined,
): (action: BrowserAction) => string | null {
  const idsOf = (past: readonly PastAction[] | null | undefined): Set<string | undefined> =>
    new Set(past?.map((entry) => idOnPage(entry, pageUrl)));
  const blocked = idsOf(progress.blocked_actions);
  const executed = idsOf(progress.executed_actions);
  const last = progress.last_action ? idOnPage(progress.last_action, pageUrl) : undefined;
  const result = typeof progress.last_result === "string" ? { status: progress.last_result } : progress.last_result;
  const stuck = result?.changed === false || NO_EFFECT.has(result?.status ?? "");

  return ({ id, operation }) => {
    if (operation === "handoff") return null;
    if (blocked.has(id)) return "blocked";
    if (id === last && stuck) return "had no effect";
    return operation !== "scroll" && (id === last || executed.has(id)) ? "already done" : null;
  };
}

function idOnPage(entry: PastAction, pageUrl: string | undefined): string | undefined {
  if (typeof entry === "string") return entry;
  return entry.page_url === undefined || entry.page_url === pageUrl ? (entry.id ?? entry.action_id) : undefined;
}
