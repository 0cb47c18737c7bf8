import { once } from "node:events";
import type { Outcome, ToolCall } from "../../../src/evidence/call.ts";
import { buildRequest } from "../../../src/evidence/request.ts";
import type { CallResult } from "../../../src/runtime/events.ts";
import type { Session } from "../../../src/runtime/session.ts";
import { turnEnd } from "../../../src/transcript/replay.ts";
import { viewOf } from "../../../src/transcript/view.ts";
import type { FullReply } from "../scripted-model.ts";
import type { Installation, Setup } from "./harness.ts";
import { FAKE_FORMAT, type SessionLog } from "./log.ts";

export interface Said {
  from: "person" | "plugin";
  text: string;
}

interface Parts extends Pick<Installation, "model" | "refuses" | "asksUser"> {
  session: Session;
  log: SessionLog;
  setup: Setup;
  progress(text: string): void;
}

/** The agent's loop, from a message to the reply that ends the run. It calls `Session` as an adapter must. */
export class Run {
  /** Goes with the next request. */
  readonly queue: Said[] = [];
  readonly #parts: Parts;
  readonly #stop = new AbortController();
  readonly #aborted = once(this.#stop.signal, "abort").then(() => ({ error: "aborted" }));

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  abort(): void {
    this.#stop.abort();
  }

  async play(opening: Said): Promise<void> {
    const { session } = this.#parts;
    const { signal } = this.#stop;
    await this.#say(opening, true);
    await session.notice("runStarted", undefined);
    while (!signal.aborted) {
      for (const said of this.queue.splice(0)) await this.#say(said, false);
      const goesOn = await this.#turn();
      if (goesOn || signal.aborted || this.queue.length > 0) continue;
      const text = await session.stopped();
      if (text === undefined) break;
      this.queue.push({ from: "plugin", text });
    }
    await session.notice("runEnded", undefined);
  }

  async #say(said: Said, opensRun: boolean): Promise<void> {
    const { session, log } = this.#parts;
    const { id: anchor, from, text } = log.add(said);
    if (from === "person")
      await session.prompt({ text, request: buildRequest(text), opensRun, anchor, signal: this.#stop.signal });
  }

  /** Whether the agent called tools. */
  async #turn(): Promise<boolean> {
    const { session, log, setup, model } = this.#parts;
    const { signal } = this.#stop;
    await session.beforeRequest({ anchor: log.messages().at(-1).id, isNew: true, signal });
    if (signal.aborted) return false;
    const request = setup.requestOf(viewOf(FAKE_FORMAT, session.edits.active)(log.messages()));
    const given: FullReply & { id?: string } = await Promise.race([model.reply(request), this.#aborted]);

    const interrupted = given.error !== undefined;
    const calls = (given.calls ?? []).map((call, index) => ({ ...call, id: `${given.id}_${index}` }));
    const usage = interrupted ? undefined : (given.usage ?? { input: 100, output: 10 });
    const reply = { text: given.text ?? "", calls, interrupted };
    log.add({ from: "agent", ...reply, usage });
    const finished = [];
    for (const call of structuredClone(calls)) finished.push({ call, outcome: await this.#call(call) });
    for (const each of finished) log.add({ from: "tool", ...each, text: each.outcome.text });
    await session.turnEnded(turnEnd(reply, finished));
    return calls.length > 0;
  }

  async #call(call: ToolCall, parentId?: string): Promise<Outcome> {
    const { session, setup, progress, refuses, asksUser } = this.#parts;
    const { signal } = this.#stop;
    const tool = setup.activeTool(call.tool);
    if (!tool) return { status: "failed", text: `There is no ${call.tool}.`, failure: "missing-tool" };
    const questions: string[] = [];
    const ask = asksUser && ((question: string) => void questions.push(question));
    const refusal = await session.beforeCall({ call, parentId, signal, ask });
    if (refusal !== undefined) return { status: "refused", text: refusal };
    if (refuses?.(call) || !questions.every((question) => asksUser(question)))
      return { status: "refused", text: "Not now." };

    const callNested = (step, index) => this.#call({ ...step, id: `${call.id}_${index}` }, call.id);
    const context = { cwd: session.place.cwd, env: session.harness.env, signal, progress, callNested };
    const ended = await (async () => tool.run(call.input, context))().catch(
      (error): Outcome => ({ status: "failed", text: error.message }),
    );
    const result: CallResult & { outcome: Outcome } = {
      call,
      parentId,
      outcome: typeof ended === "string" ? { status: "ok", text: ended } : ended,
      texts: () => [result.outcome.text],
      replace: ([text = result.outcome.text]) => result.withhold(text),
      withhold(text) {
        result.outcome = { ...result.outcome, text };
      },
    };
    await session.afterCall(session.harness.rewritesResults ? result : { call, parentId, outcome: result.outcome });
    return result.outcome;
  }
}
