import type { ToolCall } from "../../evidence/call.ts";
import { readSmallFile } from "../../lib/files/read.ts";
import { replaceFile } from "../../lib/files/write.ts";
import { applyUserEdits } from "../../runtime/cache-break.ts";
import type { Guard, PendingCall } from "../../runtime/call-gate.ts";
import type { CallResult, ResultTexts } from "../../runtime/events.ts";
import type { Session } from "../../runtime/session.ts";
import { stubOf } from "../../transcript/edits.ts";
import { Enforcer, type Restrictions } from "./enforcer.ts";
import type { Objection } from "./policy.ts";
import { briefSubagent, reportLeak, reportToolsUsed } from "./subagents.ts";
import { withNotice } from "./text/filter.ts";

/** Some 40,000 lines of a search, and a few seconds of work. A longer log is filtered as it is read. */
const MAX_LOG_BYTES = 4 * 1024 * 1024;

/** What a permission preset, or the ban list, supplies in order to be enforced. */
export interface EnforcementOptions {
  readonly name: Guard["name"];
  /** Ends the notice that stands for what was left out. */
  readonly noticeEnding: string;
  /** The same object until the rules change. */
  rules(): Restrictions;
  /** Before each call. */
  prepare?(): Promise<void>;
  /** Why the call must not run, in words for the model. Undefined if the user lets it. */
  refusal(objection: Objection, pending: PendingCall): Promise<string | undefined>;
}

/** Cached until the rules change. */
interface State {
  readonly rules: Restrictions;
  readonly enforcer: Enforcer;
  /** The calls' ids, and the messages' anchors, that have been checked. */
  readonly results: Set<string>;
  readonly lateOutputs: Set<string>;
}

/** Enforces rules at the call gate, in our own tools, in every result and notice, and as far as it can in subagents. */
export class Enforcement {
  readonly #session: Session;
  readonly #options: EnforcementOptions;
  /** The command behind each background job, whose output comes later. */
  readonly #jobs = new Map<string, ToolCall>();
  #current: State | undefined;

  constructor(session: Session, options: EnforcementOptions) {
    this.#session = session;
    this.#options = options;
    session.readFilters.push((path) => options.rules().mayRead(path));
    session.guards.push({
      name: options.name,
      get onError() {
        return options.rules().restricts ? "block" : "allow";
      },
      objection: (pending) => this.#objection(pending),
    });
    if (session.harness.rewritesResults)
      session.resultFilters.push((result) => (options.rules().restricts ? this.#filterResult(result) : undefined));
    session.on("request", () => (options.rules().restricts ? this.#filterLateOutput() : undefined));
    session.on("reset", () => this.#current?.lateOutputs.clear());
  }

  get enforcer(): Enforcer {
    return this.#state.enforcer;
  }

  /** Whether a call's result was filtered under the current rules. */
  hasFiltered(callId: string): boolean {
    return this.#state.results.has(callId);
  }

  /** A job's or a subagent's final output arrives as a message and not as a result, so it is filtered with a stub. */
  async #filterLateOutput(): Promise<void> {
    const session = this.#session;
    const { rules, lateOutputs: checked } = this.#state;
    for (const output of session.harness.transcript?.lateOutput() ?? []) {
      const { anchor, jobId = "" } = output;
      if (checked.has(anchor)) continue;
      const call = this.#jobs.get(jobId) ?? output.call;
      const shown = session.edits.ofKind("stub").findLast((stub) => stub.anchor === anchor)?.text ?? output.text;
      const [text] = await this.#filter(call, [shown]).catch((error: unknown) => [this.#unchecked(error)]);
      if (text !== undefined) applyUserEdits(session, [stubOf(anchor, "ban", { text })]);
      await reportToolsUsed(session, rules, output);
      checked.add(anchor);
    }
  }

  get #state(): State {
    const rules = this.#options.rules();
    if (this.#current?.rules !== rules) {
      const enforcer = new Enforcer(rules, (path) => this.#session.mayRead(path), this.#session.harness);
      this.#current = { rules, enforcer, results: new Set(), lateOutputs: new Set() };
    }
    return this.#current;
  }

  async #objection(pending: PendingCall): Promise<string | undefined> {
    await this.#options.prepare?.();
    const { call, action } = pending;
    const { rules, enforcer } = this.#state;
    const objection = await enforcer.objection(call, action);
    const refusal = objection && (await this.#options.refusal(objection, pending));
    if (
      refusal === undefined &&
      action.kind === "delegate" &&
      rules.restricts &&
      !this.#session.harness.guardsSubagents
    )
      briefSubagent(this.#session, call, rules, await enforcer.unchecked());
    return refusal;
  }

  async #filterResult(result: CallResult): Promise<void> {
    if (!hasTexts(result)) throw new Error(`${this.#session.harness.name} gave a result that cannot be filtered.`);
    const { rules, results } = this.#state;
    try {
      const call = this.#originOf(result);
      if (this.#session.evidence.actionOf(call).isFromSubagent) await reportToolsUsed(this.#session, rules, result);
      if (rules.deniedPatterns.length === 0) return;
      // A harness cuts a long output, and points the agent to a file that holds all of it.
      const file = result.fullOutputPath;
      const log = file && (await readSmallFile(file, MAX_LOG_BYTES).catch(() => undefined));
      const [keptLog, ...kept] = await this.#filter(call, [log ?? "", ...result.texts()]);
      if (file && keptLog !== undefined) await replaceFile(file, Buffer.from(keptLog));
      results.add(result.call.id);
      if (kept.some((text) => text !== undefined)) result.replace(kept);
    } catch (error) {
      result.withhold(this.#unchecked(error));
    }
  }

  /** The command that a poll asks about, where that is known. Otherwise the call itself. */
  #originOf({ call, outcome: { jobId } }: CallResult): ToolCall {
    if (jobId === undefined) return call;
    if (this.#session.evidence.actionOf(call).kind === "shell") this.#jobs.set(jobId, call);
    return this.#jobs.get(jobId) ?? call;
  }

  /** What may be shown of each text, or undefined where that is all of it. */
  async #filter(call: ToolCall, texts: readonly string[]): Promise<(string | undefined)[]> {
    const action = this.#session.evidence.actionOf(call);
    const filtered = await this.enforcer.filter(texts.map((text) => ({ call, action, text })));
    const rule = filtered.find(Boolean)?.rule;
    if (rule !== undefined && action.isFromSubagent) reportLeak(this.#session, rule);
    return filtered.map((one) => one && withNotice(one, this.#options.noticeEnding));
  }

  #unchecked(error: unknown): string {
    this.#session.reportError(error);
    return `[jev] This output could not be checked against the ${this.#options.name}, so it is left out.`;
  }
}

function hasTexts(result: CallResult): result is CallResult & ResultTexts {
  return result.texts !== undefined && result.replace !== undefined && result.withhold !== undefined;
}
