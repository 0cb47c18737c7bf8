import { resultAnchor } from "../history.ts";
import { type Fields, fieldsOf, listOf, stringOf } from "../messages.ts";
import type { RequestShape, Shown } from "../view.ts";

const isTool = ({ type }: Fields): boolean => type === "tool";

function split(message: Fields): Shown[] {
  const { id, role } = fieldsOf(message.info);
  const anchor = stringOf(id);
  const parts = listOf(message.parts);
  if (role !== "assistant") return [{ role: "prompt", anchor, source: message }];
  const results = parts
    .filter(isTool)
    .map((part): Shown => ({ role: "result", anchor: resultAnchor(anchor, stringOf(part.callID)), source: part }));
  return [{ role: "reply", anchor, source: message }, ...results];
}

function withText(state: Fields, text: string): Fields {
  // An error's metadata may hold the output so far, which is then sent in its place.
  return state.status === "completed"
    ? { ...state, output: text, attachments: [] }
    : { ...state, error: text, metadata: {} };
}

function replyOf({ source = {}, anchor, inputs, dropsThinking }: Shown, stubs: ReadonlyMap<string, string>): Fields {
  const parts = listOf(source.parts).flatMap((part) => {
    if (!isTool(part)) return dropsThinking && part.type === "reasoning" ? [] : part;
    const callId = stringOf(part.callID);
    const [text, input] = [stubs.get(resultAnchor(anchor, callId)), inputs?.get(callId)];
    const state = fieldsOf(part.state);
    return { ...part, state: { ...(text === undefined ? state : withText(state, text)), input: input ?? state.input } };
  });
  return { ...source, parts };
}

/** Our own message takes its model and its session from one of OpenCode's. */
function ownMessage(text: string, like: Shown | undefined, index: number): Fields {
  const { error: _error, summary: _summary, ...info } = fieldsOf(like?.source?.info);
  const id = `msg_jev${index}`;
  const part = { id: `prt_jev${index}`, messageID: id, sessionID: info.sessionID, type: "text", text, synthetic: true };
  return { info: { ...info, id }, parts: [part] };
}

/** A request is the saved messages, and a reply holds the results of its calls. */
export const REQUEST: RequestShape = {
  split: (messages) => messages.flatMap(split),
  join(view) {
    const stubs = new Map<string, string>(
      view.flatMap(({ role, anchor, text }) => (role === "result" && text !== undefined ? [[anchor, text]] : [])),
    );
    const [prompt, reply] = ["prompt", "reply"].map((role) => view.find((one) => one.role === role && one.source));
    return view.flatMap<Fields>((shown, index) => {
      const { role, source, text = "" } = shown;
      if (source === undefined) return ownMessage(text, role === "reply" ? reply : prompt, index);
      if (role === "result") return [];
      return role === "reply" ? replyOf(shown, stubs) : source;
    });
  },
};
