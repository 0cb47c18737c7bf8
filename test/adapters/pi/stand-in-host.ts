// Runs the real extension in this process, with the events and the order of saving of pi or senpi.
import jev from "../../../src/adapters/pi/extension.ts";

export interface Call {
  tool: string;
  input: Record<string, unknown>;
  text: string;
  /** A script's own calls. */
  inner?: Call[];
  /** Another extension blocks it. */
  isRefused?: boolean;
}

/** What arrives while a turn's calls run, and is shown to the model after them. */
export type Arrival = { typed: string } | { injected: string } | { notice: string; type: string };

export interface Run {
  prompt: string;
  /** An extension sends it in the user's name. */
  isInjected?: boolean;
  turns: { calls: Call[]; arrivals?: Arrival[] }[];
  reply: string;
  /** Esc, a kill, or an exit after the run. The first two come just before the run's event of this number. */
  stop?: { by: "esc" | "kill" | "exit"; at: number };
}

export const TOOLS = ["bash", "bash_output", "edit", "eval", "read", "write"];
export const SKILL = { name: "pdf-forms", description: "Fill in PDF forms", filePath: "/skills/pdf-forms/SKILL.md" };

const KILLED = Symbol("killed");
const ignore = () => {};
const textPart = (text: string) => [{ type: "text", text }];

export class StandInHost {
  readonly entries = [];
  /** What the user was warned of. */
  readonly warnings: string[] = [];
  readonly #isPi: boolean;
  readonly #cwd: string;
  #process: { handlers: Set<{ name: string; handle }>; context } | undefined;
  #run: { stop: Run["stop"]; events: number; esc: AbortController; hasReplied: boolean } | undefined;
  #clock = 0;

  constructor(name: "pi" | "senpi", cwd: string) {
    this.#isPi = name === "pi";
    this.#cwd = cwd;
  }

  /** Resumes the session first, if the last process has ended. */
  async play(run: Run): Promise<void> {
    if (this.#process === undefined) await this.#start();
    try {
      await this.#loop(run);
      if (run.stop?.by === "exit") await this.exit();
    } catch (error) {
      if (error !== KILLED) throw error;
      await this.exit();
    }
  }

  /** Nothing that the extension writes from here on is saved. */
  async exit(): Promise<void> {
    const { handlers = [], context } = this.#process ?? {};
    this.#process = undefined;
    this.#run = undefined;
    for (const { name, handle } of handlers) if (name === "session_shutdown") await handle({}, context);
  }

  async #start(): Promise<void> {
    const handlers = new Set<{ name: string; handle }>();
    const save = (entry) => this.#process?.handlers === handlers && this.#save(entry);
    const context = {
      cwd: this.#cwd,
      hasUI: true,
      mode: "tui",
      ui: { notify: (text, level) => level === "warning" && this.warnings.push(text), setWidget: ignore },
      sessionManager: {
        getSessionId: () => "session",
        getBranch: () => [...this.entries],
        getLeafId: () => this.entries.at(-1)?.id,
        appendCustomMessageEntry: (customType, content, _display, details) =>
          save({ type: "custom_message", customType, content, details }),
      },
      isIdle: () => this.#run === undefined,
      isProjectTrusted: () => true,
    };
    this.#process = { handlers, context };
    jev({
      on: (name, handle) => {
        const handler = { name, handle };
        handlers.add(handler);
        return this.#isPi ? () => handlers.delete(handler) : undefined;
      },
      appendEntry: (customType, data) => save({ type: "custom", customType, data }),
      getActiveTools: () => TOOLS,
      getAllTools: () => TOOLS.map((name) => ({ name })),
      registerCommand: ignore,
      registerTool: ignore,
      registerEntryRenderer: ignore,
      ...(this.#isPi ? {} : { setSessionModel: ignore }),
    } as never);
    await this.#emit("session_start");
  }

  async #loop({ prompt, isInjected, turns, reply, stop }: Run): Promise<void> {
    await this.#emit("input", { text: prompt, source: isInjected ? "extension" : "interactive" });
    await this.#emit("before_agent_start", { prompt, systemPromptOptions: { skills: [SKILL] } });
    const run = { stop, events: 0, esc: new AbortController(), hasReplied: false };
    this.#run = run;
    await this.#emit("agent_start");
    let waiting: Arrival[] = [{ typed: prompt }];
    for (const { calls, arrivals = [] } of [...turns, { calls: [] }]) {
      await this.#emit("turn_start");
      for (const arrival of waiting) await this.#deliver(arrival);
      await this.#emit("context", { messages: this.entries.flatMap(messageIn) });
      const made = calls.map((call) => ({ ...call, id: `call_${++this.#clock}` }));
      const message = await this.#answer(made, reply);
      const isLast = made.length === 0 || message.stopReason === "aborted";
      run.hasReplied = isLast;
      const toolResults = isLast ? [] : await this.#runCalls(made, arrivals);
      await this.#emit("turn_end", { message, toolResults });
      if (isLast) break;
      // Esc puts what was queued back in the editor.
      waiting = run.esc.signal.aborted ? [] : arrivals;
    }
    await this.#emit("agent_end");
    this.#run = undefined;
    await this.#emit("agent_settled");
  }

  async #answer(calls, reply: string) {
    const started = { role: "assistant", timestamp: ++this.#clock, content: [] };
    await this.#emit("message_start", { message: started });
    const parts = calls.map(({ id, tool, input }) => ({ type: "toolCall", id, name: tool, arguments: input }));
    const message = this.#run.esc.signal.aborted
      ? { ...started, stopReason: "aborted" }
      : { ...started, stopReason: "stop", content: parts.length > 0 ? parts : textPart(reply) };
    await this.#emit("message_end", { message });
    this.#save({ type: "message", message });
    return message;
  }

  /** All start before any ends, and they end in reverse. Their results are saved last, in order. */
  async #runCalls(calls, arrivals: Arrival[]) {
    const ends = [];
    for (const call of calls) ends.push(await this.#begin(call));
    for (const { typed, injected } of arrivals) {
      if (typed) await this.#emit("input", { text: typed, source: "interactive" });
      if (injected) await this.#emit("input", { text: injected, source: "extension" });
    }
    const results = [];
    for (const end of ends.reverse()) results.unshift(await end());
    for (const result of results) await this.#message(result);
    return results;
  }

  /** Gives the function that runs the call to its end. */
  async #begin({ id, tool, input, text, inner = [], isRefused }, parentId?: string) {
    const named = { toolCallId: id, toolName: tool, parentToolCallId: this.#isPi ? parentId : undefined };
    const isAnnounced = this.#isPi || parentId === undefined;
    const { signal } = this.#run.esc;
    const given = structuredClone(input);
    const ended = async (result) => {
      if (isAnnounced) await this.#emit("tool_execution_end", { ...named, result });
      return { role: "toolResult", timestamp: ++this.#clock, toolCallId: id, toolName: tool, ...result };
    };
    if (isAnnounced) await this.#emit("tool_execution_start", named);
    const answer = signal.aborted
      ? { reason: "Operation aborted" }
      : await this.#emit("tool_call", { ...named, input: given });
    const reason = answer?.reason ?? (isRefused ? "Not on a Friday." : undefined);
    if (reason) {
      const result = await ended({ content: textPart(reason), isError: true });
      return async () => result;
    }
    return async () => {
      for (const call of inner) await (await this.#begin({ ...call, id: `inner_${++this.#clock}` }, id))();
      const printed = signal.aborted ? "Command aborted" : text;
      // senpi tells of a failed command only in its text.
      const isError = this.#isPi && /Command (exited|aborted)/.test(printed) && tool === "bash";
      const result = { content: textPart(printed), isError };
      return ended({ ...result, ...(await this.#emit("tool_result", { ...named, input: given, ...result })) });
    };
  }

  #deliver({ typed, injected, notice, type }: Arrival): Promise<void> {
    const timestamp = ++this.#clock;
    if (notice) return this.#message({ role: "custom", customType: type, content: notice, timestamp });
    return this.#message({ role: "user", content: textPart(typed ?? injected), timestamp });
  }

  async #message(message): Promise<void> {
    await this.#emit("message_start", { message });
    await this.#emit("message_end", { message });
    const { role, customType, content } = message;
    this.#save(role === "custom" ? { type: "custom_message", customType, content } : { type: "message", message });
  }

  #save(entry): void {
    const at = this.entries.length;
    this.entries.push(JSON.parse(JSON.stringify({ ...entry, id: `entry_${at}`, timestamp: new Date(at) })));
  }

  async #emit(event: string, detail = {}) {
    const run = this.#run;
    if (run?.stop && run.events++ >= run.stop.at) {
      if (run.stop.by === "esc") run.esc.abort();
      // A kill between a reply and its card loses the card, which an audit still gives.
      if (run.stop.by === "kill" && !run.hasReplied) throw KILLED;
    }
    const { handlers, context } = this.#process;
    let answer: unknown;
    for (const { name, handle } of handlers)
      if (name === event) answer = (await handle(detail, { ...context, signal: run?.esc.signal })) ?? answer;
    return answer;
  }
}

function messageIn({ type, message, customType, content, details }) {
  if (type === "custom_message") return [{ role: "custom", customType, content, details, timestamp: 0 }];
  return message ? [message] : [];
}
