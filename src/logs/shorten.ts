import type { Action } from "../evidence/action.ts";
import type { Outcome } from "../evidence/call.ts";
import { numbered } from "./report.ts";
import { summariseText } from "./summary.ts";

/** About 2,000 tokens. Below it, a recall would cost more than shortening saves. */
const LONG_CHARS = 8000;
const LEAST_SAVING = 0.5;
/** These print what the agent asked to see, which is no log and has no key lines. */
const VIEWERS =
  /^(?:cat|bat|nl|head|tail|sed|awk|cut|sort|uniq|wc|tr|jq|yq|[ef]?grep|rg|find|fd|ls|tree|diff|git|gh|curl|man|xargs|cd|echo|printf|pwd|true)$/;
/** Where a host that cut the output says that it put the rest. */
const HOST_NOTICE = /^\[.*Full output: .*\]$/m;

/** A long shell result as its key lines, ending with `recallHint`. Undefined when it should arrive whole. */
export function shortened(action: Action, { status, exitCode, text }: Outcome, recallHint: string): string | undefined {
  if (action.kind !== "shell" || status === "running" || text.length < LONG_CHARS) return undefined;
  if (action.commands.every(({ program }) => VIEWERS.test(program))) return undefined;
  const summary = summariseText(text, { exitCode: status === "failed" ? exitCode || 1 : 0 });
  const notice = HOST_NOTICE.exec(text)?.[0];
  const short = [
    `[jev] ${summary.status}${exitCode === undefined ? "" : ` (exit code ${exitCode})`}. Key lines, of ${summary.totalLines}:`,
    ...numbered(summary.lines.filter((line) => line.text !== notice)),
    notice ?? [],
    recallHint,
  ]
    .flat()
    .join("\n");
  return short.length <= text.length * LEAST_SAVING ? short : undefined;
}
