import * as z from "zod";
import type { ToolCall } from "../../evidence/call.ts";
import { toolKind } from "../../evidence/vocabulary.ts";
import type { CallResult, StartingCall } from "../../runtime/events.ts";
import type { Session } from "../../runtime/session.ts";
import { dataOf } from "../../transcript/history.ts";
import { resultAnchor } from "./history.ts";
import type { Reply, SavedMessage } from "./messages.ts";
import { fullOutputPathOf, outcomeOf, type Result } from "./outcome.ts";

/** What the filters made of a call's error. Version 1 shows us an error only once it is saved, so the view swaps it. */
export const FILTERED_ENTRY = "jev:filtered";
const filteredSchema = z.object({
  anchor: z.string(),
  text: z.string(),
  /** A fork gives its messages new ids, and so new anchors. */
  call: z.object({ id: z.string(), replyTime: z.number() }).optional(),
});

/** The fields of a result that hold text for the model, a script or the screen. The rest say what it is. */
const NOT_TEXT = new Set([
  "type",
  "status",
  "mime",
  "mimeType",
  "data",
  "url",
  "uri",
  "outputPath",
  "sessionId",
  "sessionID",
]);

/** A result as a hook gets it, to be changed in place. */
export interface LiveResult {
  readonly fields: Record<string, unknown>;
  read(): Result;
  withhold(text: string): void;
}

/** A copy of `value` with each text replaced, in one order. */
function mapTexts(value: unknown, change: (text: string) => string): unknown {
  if (typeof value === "string") return change(value);
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change));
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return value;
  const entries = Object.entries(value).map(([key, item]) => [
    key,
    NOT_TEXT.has(key) && typeof item === "string" ? item : mapTexts(item, change),
  ]);
  return Object.fromEntries(entries);
}

function callResult({ call, parentId }: StartingCall, live: LiveResult): CallResult {
  return {
    call,
    parentId,
    get outcome() {
      return outcomeOf(call, live.read());
    },
    fullOutputPath: fullOutputPathOf(live.read()),
    texts() {
      const texts: string[] = [];
      mapTexts(live.fields, (text) => {
        texts.push(text);
        return text;
      });
      return texts;
    },
    replace(texts) {
      let next = 0;
      Object.assign(
        live.fields,
        mapTexts(live.fields, (text) => texts[next++] ?? text),
      );
    },
    withhold: live.withhold,
  };
}

/** A session's tool calls, from the gate to their results. */
export class Calls {
  /** The errors that a filter has changed, by their anchors. */
  readonly filtered: Map<string, string>;
  readonly #session: Session;
  /** Those that have passed the gate and have not ended, each with OpenCode's id. */
  #open: (StartingCall & { readonly givenId: string })[] = [];
  #nestedCount = 0;

  constructor(session: Session) {
    const saved = dataOf(session.history(), FILTERED_ENTRY, filteredSchema);
    this.#session = session;
    this.filtered = new Map(saved.map(({ anchor, text }) => [anchor, text]));
    for (const { call, text } of saved) {
      const reply = call && session.history().find(({ kind, time }) => kind === "reply" && time === call.replyTime);
      if (call && reply?.id) this.filtered.set(resultAnchor(reply.id, call.id), text);
    }
  }

  /** Why the call must not run. */
  async starting(given: ToolCall, ask?: (question: string) => Promise<unknown>): Promise<string | undefined> {
    const session = this.#session;
    // A script's calls come under the script's own id.
    const parentId = this.#open.find(
      ({ call }) =>
        given.id.startsWith(call.id) &&
        /^(?:\W|$)/.test(given.id.slice(call.id.length)) &&
        toolKind(session.place.vocabulary, call.tool) === "script",
    )?.call.id;
    const call = parentId === undefined ? given : { ...given, id: `${parentId}:${++this.#nestedCount}` };
    let answer: Promise<string | undefined> | undefined;
    const askUser = (question: string): void => {
      const refusal = `Not run. ${question.replace(/^Jev: /, "")} The user did not allow it.`;
      answer = ask?.(question).then(
        () => undefined,
        () => refusal,
      );
    };
    const objection = (await session.beforeCall({ call, parentId, ask: ask && askUser })) ?? (await answer);
    if (objection === undefined) this.#open.push({ call, parentId, givenId: given.id });
    return objection;
  }

  async ended(given: ToolCall, live: LiveResult): Promise<void> {
    await this.#session.afterCall(callResult(this.#take(given) ?? { call: given }, live));
  }

  /** Ends the calls of a saved reply that threw, and gives the reply with their errors filtered. */
  async settled(reply: Reply & SavedMessage): Promise<Reply & SavedMessage> {
    const calls: Reply["calls"][number][] = [];
    for (const { call, result } of reply.calls) {
      const started = this.#take(call);
      const isDue = started && result?.isError;
      calls.push({
        call,
        result: isDue ? await this.#filterError(reply, started, result) : result,
      });
    }
    this.#open = [];
    return { ...reply, calls };
  }

  async #filterError(reply: SavedMessage, started: StartingCall, result: Result): Promise<Result> {
    const call = { id: started.call.id, replyTime: reply.time };
    const anchor = resultAnchor(reply.id, call.id);
    // Of a command that was stopped, version 1 sends the output so far.
    const fields = { text: result.text, output: result.metadata.output };
    const read = (): Result => ({ ...result, text: fields.text });
    const withhold = (text: string): void => void Object.assign(fields, { text });
    await this.#session.afterCall(callResult(started, { fields, read, withhold }));
    if (fields.text === result.text && fields.output === result.metadata.output) return result;
    this.filtered.set(anchor, fields.text);
    this.#session.harness.store.append(FILTERED_ENTRY, { anchor, text: fields.text, call });
    return read();
  }

  #take({ id, tool, input }: ToolCall): StartingCall | undefined {
    const named = this.#open.filter(({ givenId, call }) => givenId === id && call.tool === tool);
    const found = named.find(({ call }) => call.input === input) ?? named[0];
    this.#open = this.#open.filter((other) => other !== found);
    return found;
  }
}
