import type { Outcome, ToolCall } from "../../evidence/call.ts";
import { toolKind } from "../../evidence/vocabulary.ts";
import type { Message } from "../../transcript/view.ts";
import type { HostEvents } from "./api.ts";
import { parseMessage } from "./messages.ts";
import { jobNoticeOutcome } from "./outcome.ts";
import { PI_VOCABULARY } from "./vocabulary.ts";

const FROM_SUBAGENT = /^task completion name:|<task-result\b/m;
const FROM_JOB = /^<system-(?:reminder|notice)>\s{0,9}(?:Background|Detached|Monitor)/m;

const callOf = (tool: string): ToolCall => ({ id: "", tool, input: {} });

/** Tells which call is behind output that comes later: in a poll, or in a message that no person wrote. */
export class Notices {
  readonly #jobs = new Map<string, ToolCall>();
  readonly #injected = new Set<string>();

  typed({ text, source }: HostEvents["input"]): undefined {
    if (source === "extension") this.#injected.add(text);
  }

  /** The command that a poll asks about, where that is known. Otherwise the call itself. */
  originOf(call: ToolCall, { jobId }: Outcome): ToolCall {
    if (jobId === undefined) return call;
    if (toolKind(PI_VOCABULARY, call.tool) === "shell") this.#jobs.set(jobId, call);
    return this.#jobs.get(jobId) ?? call;
  }

  /** Undefined for the user's own words, and for ours. */
  in(message: Message): { text: string; call: ToolCall } | undefined {
    const parsed = parseMessage(message);
    if (parsed?.role !== "user" && parsed?.role !== "custom") return undefined;
    const { content: text } = parsed;
    if (parsed.role === "custom" && parsed.customType.startsWith("jev:")) return undefined;
    const isInjected = parsed.role === "custom" || this.#injected.has(text);
    // A person may paste a notice into a prompt, but would not open with it.
    const head = isInjected ? text : text.split("\n", 2).join(" ");
    if (FROM_SUBAGENT.test(head)) return { text, call: callOf("task") };
    if (FROM_JOB.test(head))
      return { text, call: this.#jobs.get(jobNoticeOutcome(text)?.jobId ?? "") ?? callOf("bash_output") };
    return isInjected ? { text, call: callOf("bash") } : undefined;
  }
}
