import type { Session } from "../../runtime/session.ts";
import { stubOf } from "../../transcript/edits.ts";
import { RECALL_TOOL } from "../../transcript/recall.ts";
import { type CallWithOutcome, LONG_CHARS, shortened } from "./shorten.ts";

/** Of a script that runs a long command in a loop, only this many outputs are kept until the next request. */
const MOST_KEPT = 50;

/**
 * Only the view changes: the session, the evidence record, a script and the user keep the whole result. It is shortened
 * before its first request or never, so the cache holds.
 */
export function shortenNewResults(session: Session): void {
  const arrived = new Set<string>();
  let long: CallWithOutcome[] = [];
  session.on("callEnded", ({ call, outcome }) => {
    // A recall is asked for because the key lines were not enough.
    if (outcome.text.length < LONG_CHARS || call.tool === RECALL_TOOL) return;
    arrived.add(call.id);
    long = [...long, { action: session.evidence.actionOf(call), outcome }].slice(-MOST_KEPT);
  });
  session.on("request", () => {
    if (arrived.size === 0) return;
    const { edits } = session;
    const stubbed = new Set(edits.ofKind("stub").map(({ anchor }) => anchor));
    const latest = edits.conversation().calls.at(-1)?.turn.calls ?? [];
    const fresh = latest.filter((each) => arrived.has(each.call.id) && each.isAllText && !stubbed.has(each.anchor));
    const nested = long.splice(0);
    arrived.clear();
    edits.append(
      fresh.flatMap((call) => {
        const text = shortened(call, nested, `[${RECALL_TOOL} with id ${call.id} returns the whole result.]`);
        return text === undefined ? [] : stubOf(call.anchor, "prune", { text, reason: "key lines" });
      }),
    );
  });
}
