import { sift } from "../../context/control/sift.ts";
import { refusal } from "../../context/control/stubs.ts";
import { type Message, withhold } from "../../context/view.ts";
import { parseAction } from "../../evidence/action.ts";
import { callIn, outcomeIn, textOutput } from "../tool-events.ts";
import type { Control } from "./control.ts";

/** Holds bans at every way into the context besides the view: calls, scripts' calls, our own tools and summaries. */
export function enforceBans(control: Control): void {
  const { session, wishes } = control;
  session.readFilters.push((path) => wishes.bans.covering(path) === undefined);
  session.guards.push({
    name: "ban list",
    get onError() {
      return wishes.bans.patterns.length > 0 ? "block" : "allow";
    },
    async objection({ call, action }) {
      const ban = wishes.bans.against(call, action);
      return ban && refusal(ban);
    },
  });

  // The view never sees the result of a script's call, so that is sifted before the script gets it.
  const topLevel = new Set<string>();
  session.on("tool_execution_start", ({ toolCallId, parentToolCallId }) => {
    if (parentToolCallId === undefined) topLevel.add(toolCallId);
  });
  session.on("agent_end", () => topLevel.clear());
  session.on("tool_result", (event) => {
    if (topLevel.delete(event.toolCallId) || wishes.bans.patterns.length === 0) return undefined;
    const action = parseAction(callIn(event), session.place);
    const sifted = sift(outcomeIn(event).text, action, wishes.bans, wishes.project.folder.place.cwd);
    return sifted && textOutput(sifted.text);
  });

  // Hosts summarise the very arrays that they hand over here, and take no replacement for them.
  const cleaned = (messages: readonly Message[]): Message[] => withhold(messages, session.delivery.edits);
  session.on("session_before_compact", async ({ preparation }) => {
    await control.withhold();
    for (const messages of [preparation.messagesToSummarize, preparation.turnPrefixMessages ?? []]) {
      for (const [at, message] of cleaned(messages).entries()) messages[at] = message;
    }
  });
  session.on("session_before_tree", async ({ preparation: { entriesToSummarize: entries } }) => {
    await control.withhold();
    const messages = cleaned(entries.map(({ message }) => message ?? { role: "" }));
    for (const [at, entry] of entries.entries()) if (entry.message) entries[at] = { ...entry, message: messages[at] };
  });
}
