import type { Outcome, ToolCall } from "../../../evidence/call.ts";
import { toolKind } from "../../../evidence/vocabulary.ts";
import { isRecord } from "../../../lib/files/parse.ts";
import type { LiveSession } from "../live-session.ts";
import { callIn, decoded, type Payload } from "../payload.ts";
import { claudeOutcome } from "./outcome.ts";
import { CLAUDE_VOCABULARY } from "./vocabulary.ts";

/** A batch does not mark its failures. */
const READS_AS_ERROR = /^(?:<tool_use_error>|Exit code -?\d)/;

/** A call's own event has its details. The batch's has the text that the model got, and the calls that never ran. */
export async function takeResults(live: LiveSession, payload: Payload): Promise<boolean> {
  if (payload.hook_event_name !== "PostToolBatch") {
    await takeResult(live, payload);
    return false;
  }
  if (payload.agent_id) return false;
  for (const each of payload.tool_calls ?? []) {
    const text = textOf(each.tool_response);
    const known = live.turn.get(each.tool_use_id ?? "");
    if (known?.outcome) {
      if (known.outcome.text === "" && !isShell(known.call)) known.outcome = withText(known.call, known.outcome, text);
      continue;
    }
    const call = known?.call ?? callIn({ ...each, cwd: payload.cwd }, live.harness.place);
    const isError = READS_AS_ERROR.test(text);
    const outcome = claudeOutcome(call, { text, isError: true });
    // We saw it start and not end, so the user or a hook has stopped it.
    const isRefused = outcome.status === "refused" || (known !== undefined && !isError);
    await live.afterCall({
      call,
      outcome: isRefused ? { status: "refused", text } : claudeOutcome(call, { text, isError }),
    });
  }
  return true;
}

async function takeResult(live: LiveSession, payload: Payload): Promise<void> {
  const { agent_id: parentId, tool_use_id: id = "", error = "" } = payload;
  const call = live.turn.get(id)?.call ?? callIn(payload, live.harness.place);
  const response = decoded(payload.tool_response);
  const details = isRecord(response) ? response : {};
  const isError = payload.hook_event_name === "PostToolUseFailure";
  const printed = [details.stdout, details.stderr].filter((part) => typeof part === "string" && part !== "").join("\n");
  const outcome = claudeOutcome(call, { text: isError ? error : printed, isError, details });
  const { persistedOutputPath: path, toolsUsed: tools } = details;
  await live.afterCall({
    call,
    parentId,
    ...(typeof path === "string" ? { outcome: { ...outcome, isCut: true }, fullOutputPath: path } : { outcome }),
    subagentTools: async () => (Array.isArray(tools) ? tools.map(String) : undefined),
  });
}

/** Only a poll's text says how it ended. */
function withText(call: ToolCall, outcome: Outcome, text: string): Outcome {
  const isPoll = toolKind(CLAUDE_VOCABULARY, call.tool) === "poll";
  return isPoll ? claudeOutcome(call, { text, isError: false }) : { ...outcome, text };
}

const isShell = ({ tool }: ToolCall): boolean => toolKind(CLAUDE_VOCABULARY, tool) === "shell";

function textOf(content: unknown): string {
  if (!Array.isArray(content)) return typeof content === "string" ? content : "";
  return content.flatMap((block) => (isRecord(block) && typeof block.text === "string" ? block.text : [])).join("\n");
}
