import * as z from "zod";
import type { Action } from "../../evidence/action.ts";
import type { ToolCall } from "../../evidence/call.ts";
import { inert, oneLine } from "../../lib/text/terminal.ts";
import { oneAtATime } from "../../lib/wait.ts";
import type { PendingCall } from "../../runtime/call-gate.ts";
import type { Session } from "../../runtime/session.ts";
import { dataOf } from "../../transcript/history.ts";
import type { Objection } from "./policy.ts";

/** A dialog must fit a terminal. */
const MAX_SHOWN_CHARS = 1500;
/** A yes in the harness's own dialog is saved, since another process may check the session's next call. */
const AGREED_ENTRY = "jev:agreed";

/** Asks the user. Resolves to undefined if they agree, and otherwise to the reason for refusing. */
export async function confirmOrRefuse(session: Session, title: string, message: string): Promise<string | undefined> {
  if (!hasDialog(session)) return "Nobody is here to ask.";
  return (await session.harness.ui.confirm?.(title, inert(message))) ? undefined : "The user said no.";
}

function hasDialog({ harness }: Session): boolean {
  return harness.ui.confirm !== undefined && harness.subagent === undefined;
}

/** Puts a preset's questions to the user. Resolves to why the call must not run, in words for the model. */
export function objectionHandler(
  session: Session,
): (objection: Objection, pending: PendingCall) => Promise<string | undefined> {
  const enqueue = oneAtATime();
  const agreed = new Set(dataOf(session.history(), AGREED_ENTRY, z.string()));
  /** By call id, the questions left to the harness whose yes would hold for the session. */
  const awaited = new Map<string, string>();
  // The harness does not tell us the answer, but it runs the call only on a yes.
  session.on("callEnded", ({ call, outcome }) => {
    const reason = awaited.get(call.id);
    if (reason !== undefined && outcome.status !== "refused") {
      agreed.add(reason);
      session.save(AGREED_ENTRY, reason);
    }
    awaited.delete(call.id);
  });
  // Providers may reuse a call's id, and a call that the user refused never ends.
  session.on("request", () => awaited.clear());
  return async (objection, { call, action, signal, questions }) => {
    const reason = oneLine(objection.reason);
    if (objection.verdict === "deny")
      return `[jev] Not run. ${reason} Do not try another way; tell the user if you need it.`;
    if (questions && !hasDialog(session)) {
      if (agreed.has(reason)) return undefined;
      if (objection.isAskedOnce) awaited.set(call.id, reason);
      // On a no, the question may be all that the model is told.
      const more = objection.isAskedOnce
        ? "A yes holds for this session"
        : objection.narrowing && `Otherwise: ${objection.narrowing}`;
      questions.push(inert(`Jev: ${reason}${more ? ` ${more}.` : ""}`));
      return undefined;
    }
    // A script's calls come in parallel, and a second dialog would replace the first.
    const refusal = await enqueue(async () => {
      if (agreed.has(reason)) return undefined;
      if (signal?.aborted) return "Cancelled.";
      const title = objection.isAskedOnce ? "Allow this tool for the session?" : "Allow this call?";
      const refusal = await confirmOrRefuse(session, title, `${reason}\n\n${callText(call, action, session)}`);
      if (refusal === undefined && objection.isAskedOnce) agreed.add(reason);
      return refusal;
    }).catch(() => "The user could not be asked.");
    const instead = objection.narrowing ?? (objection.isAskedOnce ? "Use another tool" : "Name other files plainly");
    return refusal && `[jev] Not run. ${reason} ${refusal} ${instead}, or leave this to the user.`;
  };
}

function callText({ tool, input }: ToolCall, { source }: Action, session: Session): string {
  const text = session.redact(source || JSON.stringify(input));
  const rest = text.length - MAX_SHOWN_CHARS;
  return `${tool}: ${text.slice(0, MAX_SHOWN_CHARS)}${rest > 0 ? `\n… and ${rest} more characters` : ""}`;
}
