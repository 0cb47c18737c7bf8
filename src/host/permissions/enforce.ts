import * as z from "zod";
import { sift } from "../../context/control/sift.ts";
import { parseAction } from "../../evidence/action.ts";
import type { ToolCall } from "../../evidence/call.ts";
import { readSmallFile } from "../../files/read.ts";
import { replaceFile } from "../../files/write.ts";
import { rootOf } from "../../permissions/store.ts";
import { inert, oneLine } from "../../text/terminal.ts";
import { isSubagent } from "../environment.ts";
import type { Session } from "../session.ts";
import { callIn, outcomeIn, textOutput } from "../tool-events.ts";
import type { Keeper } from "./keeper.ts";

const SIFTED = "from files that the permission preset denies left out.";
const NOT_COVERED =
  "a subagent in a process of its own inherits the permission preset if it loads this plugin. One that runs inside the host without extensions, as OmO's in-process subagents do, is not covered. A preset with shell off blocks both.";
/** A dialog must fit a terminal. */
const MAX_SHOWN_CHARS = 1500;
/** Some 40,000 lines of a search, and a second or two of sifting. */
const MAX_LOG_BYTES = 4 * 1024 * 1024;
const logSchema = z.object({ details: z.object({ fullOutputPath: z.string() }) });

/** Resolves to why the user's yes is missing, or to undefined when it was given. */
export async function refusalOf(session: Session, title: string, message: string): Promise<string | undefined> {
  if (!session.context.hasUI || isSubagent(session)) return "Nobody is here to ask.";
  return (await session.context.ui.confirm(title, inert(message))) ? undefined : "The user said no.";
}

/** Holds the preset at the call gate, in our own tools, and in the output of searches and diffs. */
export function enforcePreset(keeper: Keeper): void {
  const { session } = keeper;
  let dialogs: Promise<unknown> = Promise.resolve();

  session.readFilters.push((path) => keeper.permissions.mayRead(path));
  session.guards.push({
    name: "permission preset",
    get onError() {
      return keeper.permissions.restricts ? "block" : "allow";
    },
    async objection({ call, action, signal }) {
      // Nothing is allowed meanwhile, so a mend can only come from the user.
      if (keeper.permissions.problem !== undefined) await keeper.reload();
      keeper.handDown();
      const objection = keeper.permissions.objection(call, action);
      if (objection === undefined) {
        if (action.kind === "delegate" && keeper.permissions.restricts) session.warnOnce(NOT_COVERED);
        return undefined;
      }
      const reason = oneLine(objection.reason);
      if (objection.verdict === "deny")
        return `[jev] Not run. ${reason} Do not try another way; tell the user if you need it.`;
      // A script's calls come in parallel, and a second dialog would replace the first.
      const asked = dialogs
        .then(() =>
          signal?.aborted
            ? "Cancelled."
            : refusalOf(session, "Allow this call?", `${reason}\n\n${shown(call, session)}`),
        )
        .catch(() => "The user could not be asked.");
      dialogs = asked;
      const refusal = await asked;
      return refusal && `[jev] Not run. ${reason} ${refusal} Name other files plainly, or leave this to the user.`;
    },
  });

  session.on("tool_result", async (event) => {
    const { permissions } = keeper;
    if (!permissions.restricts) return undefined;
    try {
      const action = parseAction(callIn(event), session.place);
      const sifted = (text: string): string | undefined =>
        sift(text, action, permissions, rootOf(permissions.file), SIFTED)?.text;
      const log = logSchema.safeParse(event).data?.details.fullOutputPath;
      if (log !== undefined && permissions.patterns.length > 0) await siftLog(log, sifted);
      const text = sifted(outcomeIn(event).text);
      return text === undefined ? undefined : textOutput(text);
    } catch (error) {
      session.reportError(error);
      return textOutput("[jev] The call ran, but its output could not be checked against the permission preset.");
    }
  });
}

/** A host cuts a long output, and points the agent to a file that holds all of it. */
async function siftLog(file: string, sifted: (text: string) => string | undefined): Promise<void> {
  const whole = await readSmallFile(file, MAX_LOG_BYTES).catch(() => undefined);
  const text = whole && sifted(whole);
  if (text) await replaceFile(file, Buffer.from(text));
}

function shown({ tool, input }: ToolCall, session: Session): string {
  const body = input.command ?? input.code;
  const text = session.redact(typeof body === "string" ? body : JSON.stringify(input));
  const rest = text.length - MAX_SHOWN_CHARS;
  return `${tool}: ${text.slice(0, MAX_SHOWN_CHARS)}${rest > 0 ? `\n… and ${rest} more characters` : ""}`;
}
