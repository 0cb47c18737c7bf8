import type { Findings } from "../../advisors/advisor.ts";
import { DECISION_ENTRY, linksSchema } from "../../engine/decisions.ts";
import type { Engine } from "../../engine/engine.ts";
import type { ToolCall } from "../../evidence/call.ts";
import type { RunEvent } from "../../evidence/events.ts";
import { quoteLine } from "../../lib/text/quote.ts";
import { oneLine } from "../../lib/text/terminal.ts";
import { nextNote, play } from "../../runtime/playback.ts";
import type { Session } from "../../runtime/session.ts";
import { editsIn } from "../../transcript/edits.ts";
import { dataOf, type HistoryItem } from "../../transcript/history.ts";
import { Replay, STOPPED } from "../../transcript/replay.ts";
import type { SavedCatalogue } from "./catalogue.ts";
import { CheckLog } from "./checks.ts";
import type { AuditCard, AuditNote, Report } from "./report.ts";

/** Enough to recognise a request or a call, on one line of a terminal. */
const EXCERPT_CHARS = 100;
/** The argument that says most about a call, best first. */
const TELLING_ARGUMENTS = [
  "command",
  "cmd",
  "path",
  "file_path",
  "filePath",
  "url",
  "query",
  "pattern",
  "summary",
  "code",
];

/** Plays a history to a session in the order that a live run would, and keeps what it says. */
export class Auditor {
  readonly #session: Session;
  readonly #catalogue: SavedCatalogue;
  readonly #engine: Engine;
  readonly #replay = new Replay();
  readonly #checks = new CheckLog();
  readonly #said: (AuditNote | AuditCard)[] = [];
  /** How the live run's judge linked this request's requirements to checks. */
  #links: Findings | undefined;
  /** The live run has sent a request with a note, and its reply is not saved yet. A kill may mean that it never is. */
  #isNoteSent = false;
  #turns = 0;
  /** The calls whose results the coming request ends with; none after a prompt. */
  #calls: readonly ToolCall[] = [];
  #timestamp: HistoryItem["time"];
  #request = { number: 0, excerpt: "" };

  constructor(session: Session, catalogue: SavedCatalogue) {
    if (session.advisors === undefined) throw new Error(session.loaded.warnings[0]);
    this.#session = session;
    this.#catalogue = catalogue;
    this.#engine = session.advisors.engine;
    session.on("verdict", ({ title, lines, reasons }) => {
      this.#said.push({ title: oneLine(title), lines: lines.map(oneLine), reasons, ...this.#position() });
    });
  }

  async push(item: HistoryItem): Promise<void> {
    if (item.kind === "catalogue") return this.#catalogue.update(item);
    for (const event of this.#replay.push(item)) await this.#play(event);
    this.#links = dataOf([item], DECISION_ENTRY, linksSchema)[0] ?? this.#links;
    this.#isNoteSent ||= editsIn([item]).some(({ kind }) => kind === "note");
    // A reply answers a request, and a request is where a note goes.
    if (item.kind === "reply") await this.#takeNote();
    if (["prompt", "reply", "result"].includes(item.kind)) this.#timestamp = item.time;
  }

  async finish(): Promise<Report> {
    const { evidence } = this.#session;
    for (const event of this.#replay.end()) await this.#play(event);
    await this.#takeNote();
    // A background check's end is reported with the next turn, and the session has no more.
    evidence.apply({ type: "turn", calls: [] });
    this.#checks.add(evidence.latestChecks);
    return {
      said: this.#said,
      checks: this.#checks.all,
      requests: evidence.requestNumber,
      turns: this.#turns,
      catalogueRecorded: this.#catalogue.isRecorded,
    };
  }

  async #play(event: RunEvent): Promise<void> {
    const { evidence, judge } = this.#session;
    if (event.type === "reply" && this.#links && judge === undefined) this.#engine.recall(this.#links);
    if (event === STOPPED && this.#isNoteSent) await this.#takeNote();
    await play(this.#session, event);
    await this.#engine.idle();
    if (event.type === "prompt" && evidence.turn === 0) {
      this.#calls = [];
      this.#links = undefined;
    }
    if (event.type !== "turn") return;
    this.#turns += 1;
    this.#calls = event.calls.map(({ call }) => call);
    this.#checks.add(evidence.latestChecks);
  }

  async #takeNote(): Promise<void> {
    this.#isNoteSent = false;
    const advice = await nextNote(this.#session);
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
    const { request, requestNumber, turn } = this.#session.evidence;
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
      return quoteLine(text, this.#session.redact, EXCERPT_CHARS);
    } catch {
      return "(not shown, since it could not be redacted)";
    }
  }
}
