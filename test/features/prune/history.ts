import { PI_VOCABULARY } from "../../../src/adapters/pi/vocabulary.ts";
import { configSchema } from "../../../src/config/schema.ts";
import { Rules } from "../../../src/features/prune/rules.ts";
import { ContextWindow } from "../../../src/transcript/context-window.ts";
import { conversationReader } from "../../support/conversation.ts";

export const PLACE = { cwd: "/project", home: "/home/user", vocabulary: PI_VOCABULARY };
export const dcpWith = (dcp = {}) => configSchema.parse({ dcp }).dcp;
export const lines = (count, word = "line") =>
  Array.from({ length: count }, (_, line) => `${word} ${line} of some ordinary output`).join("\n");

export const read = (path, text = lines(40), input = {}) => ({ tool: "read", input: { path, ...input }, text });
export const shell = (command, text = lines(40), isError = false) => ({
  tool: "bash",
  input: { command },
  text,
  isError,
});
export const idle = (count) => Array.from({ length: count }, (_, turn) => shell(`echo ${turn}`, "ok"));

/** A step is a prompt, a call or parallel calls. Call ids repeat from turn to turn, as some providers' do. */
export function messagesOf(steps) {
  return steps.flatMap((step, timestamp) => {
    if (typeof step === "string") return [{ role: "user", timestamp, content: step }];
    const calls = [step].flat();
    const parts = calls.map(({ tool, input }, id) => ({
      type: "toolCall",
      id: `c${id}`,
      name: tool,
      arguments: input,
    }));
    const results = calls.map(({ text, content = [{ type: "text", text }], isError = false }, id) => {
      return { role: "toolResult", timestamp, toolCallId: `c${id}`, content, isError };
    });
    return [{ role: "assistant", timestamp, content: parts }, ...results];
  });
}

export const branchOf = (messages) => messages.map((message, id) => ({ type: "message", id: `${id}`, message }));
export const indexOf = (steps) => conversationReader(PLACE)(branchOf(messagesOf(steps)));
export const holdingOf = (steps, edits = []) => new ContextWindow(indexOf(steps).heldTurns, edits);
export const candidatesOf = (holding, dcp = {}) => new Rules(dcpWith(dcp), PLACE).candidates(holding);
