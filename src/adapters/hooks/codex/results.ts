// Codex's hooks give no exit code, no event for a turn's end, and none for a failed patch or MCP call.
// Its transcript has what they lack.
import type { Outcome, ToolCall } from "../../../evidence/call.ts";
import { toolKind } from "../../../evidence/vocabulary.ts";
import { findLinesBackward } from "../../../lib/files/lines.ts";
import { parseJson } from "../../../lib/files/parse.ts";
import type { LiveSession, TurnCall } from "../live-session.ts";
import { callIn, MAX_PAYLOAD_BYTES, type Payload } from "../payload.ts";
import { codexOutcome } from "./outcome.ts";
import { finishedCallOf, outputOutcome } from "./sessions/calls.ts";
import { entrySchema } from "./sessions/entries.ts";
import { CODEX_VOCABULARY } from "./vocabulary.ts";

/** The calls of one reply start within this long of each other, and a model takes longer to write its next. */
const SAME_REPLY_MS = 500;

/** `ended` is there once the call has run to its end. `answer` is what the model was told, also of one that did not. */
interface Saved {
  ended?: Outcome;
  answer?: string;
}

async function lookUp(id: string, transcript: string | undefined): Promise<Saved> {
  const saved: Saved = {};
  for await (const line of transcript ? findLinesBackward(transcript, JSON.stringify(id), MAX_PAYLOAD_BYTES) : []) {
    const found = entrySchema.safeParse(parseJson(line)).data?.payload;
    if (found?.type === "item_completed" && found.item?.id === id)
      return { ...saved, ended: finishedCallOf(found.item)?.outcome };
    if (found?.call_id !== id) continue;
    // Nothing of a call comes before the line that makes it.
    if (!found.type?.endsWith("_output")) break;
    saved.answer = found.output;
  }
  return saved;
}

export async function takeResults(live: LiveSession, payload: Payload): Promise<boolean> {
  if (payload.hook_event_name !== "PostToolUse") return false;
  const { tool_use_id: id = "", tool_response: response = "" } = payload;
  const { call = callIn(payload, live.harness.place), startedAt = Date.now() } = live.turn.get(id) ?? {};
  const text = typeof response === "string" ? response : JSON.stringify(response);
  // The hook has only the last piece of a command that was polled.
  const { ended } = isShell(call) ? await lookUp(id, payload.transcript_path).catch((): Saved => ({})) : {};
  await live.afterCall({ call, outcome: ended ?? codexOutcome(call, { text }) });
  await settle(live, payload, (other) => other.startedAt < startedAt - SAME_REPLY_MS);
  return [...live.turn.values()].every(({ outcome }) => outcome !== undefined);
}

/** What is left of an earlier reply is a turn of its own. A note for it waits for the next result. */
export async function catchUp(live: LiveSession, payload: Payload): Promise<void> {
  if (live.turn.size === 0) return;
  const isStop = payload.hook_event_name === "Stop";
  const isOld = ({ startedAt }: TurnCall): boolean => isStop || startedAt < Date.now() - SAME_REPLY_MS;
  // A call of this reply may be slow to start, behind one that cannot run beside it.
  await settle(live, payload, () => isStop);
  const calls = [...live.turn.values()];
  if (calls.every((each) => each.outcome !== undefined && isOld(each))) await live.endTurn();
}

/** Ends the calls that have had no event, if the model has its answer to them, or if they are past waiting for. */
async function settle(live: LiveSession, payload: Payload, isPast: (call: TurnCall) => boolean): Promise<void> {
  for (const open of [...live.turn.values()].filter(({ outcome }) => outcome === undefined)) {
    const { call } = open;
    const saved = await lookUp(call.id, payload.transcript_path).catch((): Saved => ({}));
    const hasFailedSilently = saved.ended?.status === "refused" || (saved.ended?.status === "failed" && !isShell(call));
    // Its own event may have come meanwhile.
    if (open.outcome || live.turn.get(call.id) !== open) continue;
    if (saved.answer !== undefined || hasFailedSilently || isPast(open))
      await live.afterCall({ call, outcome: unannounced(call, saved) });
  }
}

function unannounced(call: ToolCall, { ended, answer }: Saved): Outcome {
  if (ended) return ended;
  if (answer !== undefined) return outputOutcome(call, answer);
  // A patch that a script made leaves no trace when it fails.
  return { status: toolKind(CODEX_VOCABULARY, call.tool) === "edit" ? "failed" : "running", text: "" };
}

const isShell = ({ tool }: ToolCall): boolean => toolKind(CODEX_VOCABULARY, tool) === "shell";
