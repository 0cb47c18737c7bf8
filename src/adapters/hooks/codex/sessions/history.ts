import type { ToolCall } from "../../../../evidence/call.ts";
import type { FinishedCall } from "../../../../evidence/events.ts";
import { buildRequest } from "../../../../evidence/request.ts";
import { toolKind } from "../../../../evidence/vocabulary.ts";
import { entriesOf } from "../../../../runtime/saved/lines.ts";
import type { HistoryItem, ResultItem } from "../../../../transcript/history.ts";
import { CODEX_VOCABULARY } from "../vocabulary.ts";
import { findBranch } from "./branch.ts";
import { callOf, finishedCallOf, outputOutcome } from "./calls.ts";
import { type Entry, entrySchema, type Item, promptOf } from "./entries.ts";

/** How the id of a call that a script made begins. */
const NESTED_ID = "exec-";
/** An editor puts the open files first, and the user's words after this. */
export const EDITOR_CONTEXT = /^.*?^## My request for Codex:\s*/ms;

/** The current branch of a Codex session. Rejects if the file cannot be read. */
export async function* readHistory(path: string): AsyncGenerator<HistoryItem> {
  yield* itemsAt(path, (await findBranch(path)).lines);
}

export async function* itemsAt(path: string, lines: ReadonlySet<number>): AsyncGenerator<HistoryItem> {
  const reader = new HistoryReader();
  for await (const { line, entry } of entriesOf(path, entrySchema)) if (lines.has(line)) yield* reader.read(entry);
  yield* reader.end();
}

/** One answer of the model, with what came of its calls. */
interface Turn {
  readonly id: string | undefined;
  readonly time: string | undefined;
  readonly texts: string[];
  readonly unanswered: Map<string, ToolCall>;
  readonly results: (ResultItem & HistoryItem)[];
  /** The items that have come for calls whose outputs have not. */
  readonly ended: Map<string, FinishedCall>;
  readonly notices: HistoryItem[];
  /** Nested calls have come since the last output of a script. */
  hasNested?: boolean;
  isCommentary?: boolean;
  usage?: { readonly promptTokens: number; readonly cacheReadTokens: number };
}

/** A script's own calls take its place, as they do for a hook. */
class HistoryReader {
  #turn: Turn | undefined;

  read(entry: Entry): HistoryItem[] {
    const { type, payload, timestamp: time } = entry;
    const text = promptOf(entry);
    if (text !== undefined) {
      return [...this.end(), { kind: "prompt", text, request: buildRequest(text.replace(EDITOR_CONTEXT, "")), time }];
    }
    if (type === "compacted") {
      return [...this.end(), { kind: "compaction", summary: payload.message, firstKeptId: undefined, time }];
    }
    if (payload.type === "task_complete") return this.end();
    if (payload.type === "turn_aborted") {
      return [...this.end(true), { kind: "reply", text: "", calls: [], interrupted: true, time }];
    }
    const call = callOf(payload);
    if (call || payload.role === "assistant") return this.#readAnswer(entry, call);
    if (this.#turn === undefined) return [];
    const tokens = payload.info?.last_token_usage;
    if (tokens) this.#turn.usage ??= { promptTokens: tokens.input_tokens, cacheReadTokens: tokens.cached_input_tokens };
    if (payload.type === "item_completed" && payload.item) readItem(this.#turn, payload.item, time);
    if (payload.type?.endsWith("_call_output")) readOutput(this.#turn, entry);
    return [];
  }

  end(interrupted = false): HistoryItem[] {
    if (this.#turn === undefined) return [];
    const { id, time, texts, unanswered, results, notices, usage, isCommentary } = this.#turn;
    this.#turn = undefined;
    const calls = [...results.map(({ call }) => call), ...unanswered.values()];
    // Words on the way to an answer do not end the run.
    if (calls.length === 0 && isCommentary) return notices;
    const text = texts.join("\n");
    return [{ kind: "reply", id, time, text, calls, interrupted, usage: () => usage }, ...results, ...notices];
  }

  #readAnswer({ payload, timestamp: time }: Entry, call: ToolCall | undefined): HistoryItem[] {
    const last = this.#turn;
    const isOver = last?.unanswered.size === 0 && (last.results.length > 0 || last.usage !== undefined);
    const ended = isOver ? this.end() : [];
    const id = call?.id ?? payload.id;
    this.#turn ??= { id, time, texts: [], unanswered: new Map(), results: [], ended: new Map(), notices: [] };
    if (call) this.#turn.unanswered.set(call.id, call);
    else this.#turn.texts.push(payload.content);
    this.#turn.isCommentary = payload.phase === "commentary";
    return ended;
  }
}

function readItem(turn: Turn, item: Item, time: string | undefined): void {
  const finished = finishedCallOf(item);
  if (finished === undefined) return;
  if (turn.unanswered.has(item.id)) turn.ended.set(item.id, finished);
  else if (item.id.startsWith(NESTED_ID) && turn.unanswered.size + turn.results.length > 0) {
    turn.results.push({ kind: "result", ...finished, text: finished.outcome.text, isAllText: true, time });
    turn.hasNested = true;
  } else {
    const outcome = { ...finished.outcome, jobId: item.process_id };
    turn.notices.push({ kind: "notice", event: { type: "job-ended", outcome }, time });
  }
}

function readOutput(turn: Turn, { payload, timestamp: time }: Entry): void {
  const call = turn.unanswered.get(payload.call_id ?? "");
  if (call === undefined) return;
  turn.unanswered.delete(call.id);
  if (turn.hasNested && toolKind(CODEX_VOCABULARY, call.tool) === "script") {
    turn.hasNested = false;
    return;
  }
  const outcome = turn.ended.get(call.id)?.outcome ?? outputOutcome(call, payload.output);
  turn.results.push({ kind: "result", call, outcome, text: payload.output, isAllText: true, time });
}
