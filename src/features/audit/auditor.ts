import { dataOf, roleOf } from "../../adapters/pi/entries.ts";
import type { SavedCatalogue } from "../../adapters/pi/sessions/catalogue.ts";
import type { TimedEntry } from "../../adapters/pi/sessions/file.ts";
import type { Findings } from "../../advisors/advisor.ts";
import { ADVISORS } from "../../advisors/registry.ts";
import type { Config } from "../../config/schema.ts";
import { DECISION_ENTRY, linksSchema } from "../../engine/decisions.ts";
import { Engine } from "../../engine/engine.ts";
import type { ToolCall } from "../../evidence/call.ts";
import type { RunEvent } from "../../evidence/events.ts";
import { Evidence } from "../../evidence/record.ts";
import type { AgentPlace } from "../../evidence/vocabulary.ts";
import type { RemoteJudge } from "../../judge/remote.ts";
import { quoteLine } from "../../lib/text/quote.ts";
import { oneLine } from "../../lib/text/terminal.ts";
import { Replay } from "../../transcript/replay.ts";
import { CheckLog } from "./checks.ts";
import type { AuditCard, AuditNote, Report } from "./report.ts";

/** Enough to recognise a request or a call, on one line of a terminal. */
const EXCERPT_CHARS = 100;
/** The argument that says most about a call, best first. */
const TELLING_ARGUMENTS = ["command", "path", "file_path", "url", "query", "pattern", "summary", "code"];

interface AuditorSetup {
  readonly config: Config;
  readonly place: AgentPlace;
  readonly catalogue: SavedCatalogue;
  readonly judge: RemoteJudge | undefined;
  readonly redact: (text: string) => string;
  readonly onError: (error: unknown) => void;
}

/** Plays a branch to the engine in the order that a live run would, and keeps what it says. */
export class Auditor {
  readonly #setup: AuditorSetup;
  readonly #evidence: Evidence;
  readonly #engine: Engine;
  readonly #replay = new Replay();
  readonly #checks = new CheckLog();
  readonly #said: (AuditNote | AuditCard)[] = [];
  /** How the live run's judge linked this request's requirements to checks. */
  #links: Findings | undefined;
  #turns = 0;
  /** The calls whose results the coming request ends with; none after a prompt. */
  #calls: readonly ToolCall[] = [];
  #timestamp: TimedEntry["timestamp"];
  #request = { number: 0, excerpt: "" };

  constructor(setup: AuditorSetup) {
    const { config, place, catalogue, judge, redact, onError } = setup;
    this.#setup = setup;
    this.#evidence = Evidence.for(config, place);
    this.#engine = new Engine({
      config,
      evidence: this.#evidence,
      advisors: ADVISORS,
      judge,
      redact,
      catalogue: () => catalogue.current,
      spoken: [],
      onRound: () => {},
      onError,
    });
  }

  async push(entry: TimedEntry): Promise<void> {
    const role = roleOf(entry);
    if (role === "system") return this.#setup.catalogue.update(entry.message);
    for (const event of this.#replay.push(entry)) await this.#observe(event);
    // A session that we did not watch holds no comparison of its own.
    if (role === "assistant") for (const event of await this.#evidence.compare()) await this.#observe(event);
    this.#links = dataOf([entry], DECISION_ENTRY, linksSchema)[0] ?? this.#links;
    // An assistant message answers a request, and a request is where a note goes.
    if (role === "assistant") this.#takeNote();
    if (role !== undefined) this.#timestamp = entry.timestamp;
  }

  async finish(): Promise<Report> {
    for (const event of this.#replay.end()) await this.#observe(event);
    this.#takeNote();
    // A background check's end is reported with the next turn, and the session has no more.
    this.#evidence.apply({ type: "turn", calls: [] });
    this.#checks.add(this.#evidence.latestChecks);
    return {
      said: this.#said,
      checks: this.#checks.all,
      requests: this.#evidence.requestNumber,
      turns: this.#turns,
      catalogueRecorded: this.#setup.catalogue.isRecorded,
    };
  }

  async #observe(event: RunEvent): Promise<void> {
    this.#engine.observe(event);
    await this.#engine.idle();
    if (event.type === "prompt" && this.#evidence.turn === 0) this.#calls = [];
    if (event.type === "turn") {
      this.#turns += 1;
      this.#calls = event.calls.map(({ call }) => call);
      this.#checks.add(this.#evidence.latestChecks);
    }
    if (event.type === "prompt" && this.#evidence.turn === 0) this.#links = undefined;
    if (event.type !== "reply" || event.interrupted) return;
    if (this.#links && this.#setup.judge === undefined) this.#engine.recall(this.#links);
    for (const { title, lines, reasons } of this.#engine.conclude()) {
      this.#said.push({ title: oneLine(title), lines: lines.map(oneLine), reasons, ...this.#position() });
    }
  }

  #takeNote(): void {
    const advice = this.#engine.takeAdvice();
    if (advice === undefined) return;
    const toolCallId = advice.callId ?? this.#calls.at(-1)?.id ?? null;
    const call = this.#calls.find(({ id }) => id === toolCallId);
    this.#said.push({
      advisor: advice.advisor,
      toolCallId,
      text: advice.text,
      call: call && this.#describe(call),
      ...this.#position(),
    });
  }

  #position(): Omit<AuditCard, "title" | "lines" | "reasons"> {
    const { request, requestNumber, turn } = this.#evidence;
    if (this.#request.number !== requestNumber) {
      this.#request = { number: requestNumber, excerpt: this.#excerpt(request?.text ?? "") };
    }
    // `toJSON` gives null for a date that is missing or damaged.
    const time = new Date(this.#timestamp ?? Number.NaN).toJSON() ?? undefined;
    return { requestNumber, request: this.#request.excerpt, turn, time };
  }

  #describe({ tool, input }: ToolCall): string {
    const argument = TELLING_ARGUMENTS.map((name) => input[name]).find((value) => typeof value === "string");
    return this.#excerpt(`${tool} ${argument ?? ""}`);
  }

  #excerpt(text: string): string {
    try {
      return quoteLine(text, this.#setup.redact, EXCERPT_CHARS);
    } catch {
      return "(not shown, since it could not be redacted)";
    }
  }
}
