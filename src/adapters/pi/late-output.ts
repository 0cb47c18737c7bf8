import type { LateOutput } from "../../runtime/harness.ts";
import { anchorOf, type Message, parseMessage } from "./messages.ts";
import { toolsUsedByTask } from "./omo-tasks.ts";
import { jobNoticeOutcome } from "./outcome.ts";

const FROM_SUBAGENT = /^task completion name:|<task-result\b/m;
const FROM_JOB = /^<system-(?:reminder|notice)>\s{0,9}(?:Background|Detached|Monitor)/m;

/** Finds the messages that no person wrote, in which a job's or a subagent's last words come. */
export class LateOutputs {
  /** The texts that extensions have sent as the user. */
  readonly injected = new Set<string>();
  readonly #byAnchor = new Map<string, LateOutput | undefined>();
  readonly #cwd: string;

  constructor(cwd: string) {
    this.#cwd = cwd;
  }

  in(messages: readonly Message[]): LateOutput[] {
    return messages.flatMap((message) => {
      if (message.role !== "user" && message.role !== "custom") return [];
      const anchor = anchorOf(message);
      if (!this.#byAnchor.has(anchor)) this.#byAnchor.set(anchor, this.#read(message, anchor));
      return this.#byAnchor.get(anchor) ?? [];
    });
  }

  #read(message: Message, anchor: string): LateOutput | undefined {
    const parsed = parseMessage(message);
    if (parsed?.role !== "user" && parsed?.role !== "custom") return undefined;
    if (parsed.role === "custom" && parsed.customType.startsWith("jev:")) return undefined;
    const { content: text } = parsed;
    const from = (tool: string): LateOutput => ({ anchor, text, call: { id: "", tool, input: {} } });
    const isInjected = parsed.role === "custom" || this.injected.has(text);
    // A person may paste a notice into a prompt, but would not open with it.
    const head = isInjected ? text : text.split("\n", 2).join(" ");
    if (FROM_SUBAGENT.test(head))
      return {
        ...from("task"),
        subagentTools: () => toolsUsedByTask(this.#cwd, { content: text, details: undefined }),
      };
    if (FROM_JOB.test(head)) return { ...from("bash_output"), jobId: jobNoticeOutcome(text)?.jobId };
    return isInjected ? from("bash") : undefined;
  }
}
