import { type Card, keysOf } from "../../advisors/advisor.ts";
import { factsOf, withoutRepeats } from "../../advisors/completion/card.ts";
import { weakeningFacts } from "../../advisors/completion/weakened.ts";
import { CARD_ENTRY, cardSchema } from "../../engine/cards.ts";
import type { FinishedCall, RunEvent } from "../../evidence/events.ts";
import type { WorkTreeLook } from "../../evidence/observations.ts";
import type { ReportedCheck } from "../../evidence/record.ts";
import { type Reply, readReply } from "../../evidence/reply/read.ts";
import type { Step } from "../../evidence/step.ts";
import type { Redact } from "../../lib/redaction/redact.ts";
import type { Session } from "../../runtime/session.ts";
import { editsIn, type Note } from "../../transcript/edits.ts";
import { dataOf, type HistoryItem } from "../../transcript/history.ts";
import { COMPRESS_TOOL } from "../prune/protection.ts";
import { checkEvent, effectEvent, keyLines, shownPath } from "./call-events.ts";
import { type CardSources, evidenceFor } from "./card-evidence.ts";
import { ContextSizes, timeOf } from "./context-sizes.ts";
import type { CardEvent, CheckEvent, EditEvent, NoteEvent, PageRequest, TimelineEvent } from "./data.ts";
import type { Origin, Quoting } from "./protection.ts";

interface OpenRequest extends PageRequest {
  start?: number;
  end?: number;
  turns: number;
  events: TimelineEvent[];
}

type Said = Pick<Note, "advisor" | "key" | "text">;

const keyOfCheck = ({ id, kind, command }: ReportedCheck): string => JSON.stringify([id, kind, command]);

/** Listens to a session's replay, and keeps what happened in each request. Its text must pass `screen.ts`. */
export class Timeline {
  readonly session: Session;
  readonly context = new ContextSizes();
  /** What the plugin saved in the session. */
  readonly entries: HistoryItem[] = [];
  /** Where each piece of output or code came from. */
  readonly origins = new WeakMap<Quoting, Origin>();
  readonly redact: Redact;
  #request: OpenRequest = { number: 0, text: "", turns: 0, events: [] };
  readonly #requests = [this.#request];
  readonly #checks = new Map<string, CheckEvent>();
  readonly #running = new Set<CheckEvent>();
  /** The messages of results, by call id. */
  readonly #anchors = new Map<string, string | undefined>();
  readonly #keys = new WeakMap<TimelineEvent, string>();
  /** A note is saved before the replay has closed the turn that drew it, and a card before the reply. */
  readonly #savedNotes: Said[] = [];
  readonly #savedCards: Card[] = [];

  constructor(session: Session, redact: Redact) {
    this.session = session;
    this.redact = redact;
    session.on("observed", (event) => this.#observe(event));
    session.on("verdict", (card) => this.#addCard(card));
    session.on("advice", ({ advice }) => this.#addNote(advice, true));
  }

  /** Takes each item once the replay has played it. */
  add(item: HistoryItem): void {
    const request = this.#request;
    this.context.add(item, request.number);
    if (item.kind === "compaction") request.events.push({ kind: "compaction", turn: request.turns });
    if (item.kind === "result") this.#anchors.set(item.call.id, item.message?.anchor);
    if (item.kind === "reply") for (const note of this.#savedNotes.splice(0)) this.#addNote(note, false);
    // What is said beside a turn's calls draws no card, but the user has read it.
    if (item.kind === "reply" && item.calls.length > 0) this.#addClaims(readReply(item.text), request.turns + 1);
    if (item.kind === "prompt" || item.kind === "reply") request.start ??= timeOf(item);
    if (item.kind === "reply" || item.kind === "result") request.end = timeOf(item) ?? request.end;
    if (item.kind !== "entry" || !item.type.startsWith("jev:")) return;
    this.entries.push(item);
    this.#savedCards.push(...dataOf([item], CARD_ENTRY, cardSchema));
    for (const edit of editsIn([item]))
      if (edit.kind === "note" && edit.advisor !== COMPRESS_TOOL) this.#savedNotes.push(edit);
  }

  /** Call it once, after the replay. */
  finish(): PageRequest[] {
    // The replay ends by reporting the background checks that no turn followed.
    for (const check of this.session.evidence.latestChecks) this.#endCheck(check);
    this.#closeRequest();
    return this.#requests.filter(({ number, turns, events }) => number + turns + events.length > 0);
  }

  #observe(event: RunEvent): void {
    const { evidence } = this.session;
    if (event.type === "prompt" && evidence.requestNumber !== this.#request.number) {
      this.#closeRequest();
      this.#request = { number: evidence.requestNumber, text: event.request.text, turns: 0, events: [] };
      this.#requests.push(this.#request);
    } else if (event.type === "turn") this.#addTurn(event.calls);
    else if (event.type === "look") this.#addLook(event);
    else if (event.type === "late-step") {
      for (const check of event.step.checks) this.#addCheck({ ...check, id: event.step.id });
    } else if (event.type === "reply" && !event.interrupted) this.#addClaims(evidence.readReply(), this.#request.turns);
  }

  #addClaims({ claims }: Reply, turn: number): void {
    for (const text of new Set(claims.map(({ sentence }) => sentence)))
      this.#request.events.push({ kind: "claim", turn, text });
  }

  #addTurn(calls: readonly FinishedCall[]): void {
    const { evidence } = this.session;
    const turn = ++this.#request.turns;
    for (const check of evidence.latestChecks) this.#endCheck(check);
    for (const { id, parentId, effects = [], checks } of evidence.latest) {
      const finished = calls.find(({ call }) => call.id === (parentId ?? id));
      if (finished === undefined) continue;
      const { call, outcome } = finished;
      const action = evidence.actionOf(call);
      const paths = evidence.latest.filter((step) => (step.parentId ?? step.id) === call.id).flatMap(pathsOf);
      const origin = { paths, result: { call, action, anchor: this.#anchors.get(call.id) } };
      const command = action.kind === "shell" ? action.source : undefined;
      for (const part of [...effects, ...checks].sort((one, other) => one.position - other.position)) {
        if ("status" in part) {
          this.origins.set(this.#addCheck({ ...part, id }, keyLines(part, outcome, this.redact)), origin);
          continue;
        }
        const event = effectEvent(part, { turn, command }, evidence.place);
        if (event) this.#request.events.push(event);
        if (event?.kind === "edit" && command !== undefined) this.origins.set(event, origin);
      }
    }
    this.#anchors.clear();
  }

  #addCheck(check: ReportedCheck, lines?: readonly string[]): CheckEvent {
    const ended = this.#endCheck(check);
    if (ended) return ended;
    const event = checkEvent(check, this.#request.turns, lines);
    this.#request.events.push(event);
    this.#checks.set(keyOfCheck(check), event);
    if (check.doubt === "background") this.#running.add(event);
    return event;
  }

  /** A background check keeps its place, and takes its final status. Its output came with some other call. */
  #endCheck(check: ReportedCheck): CheckEvent | undefined {
    const started = this.#checks.get(keyOfCheck(check));
    if (started === undefined || check.doubt === "background" || !this.#running.delete(started)) return undefined;
    return Object.assign(started, checkEvent(check, started.turn));
  }

  /** The work tree also shows what a script or a subagent changed. */
  #addLook({ changes, opensRequest }: WorkTreeLook): void {
    if (opensRequest) return;
    const { events, turns: turn } = this.#request;
    const sinceCheck = events.slice(events.findLastIndex(({ kind }) => kind === "check") + 1);
    const named = new Set(sinceCheck.flatMap((event) => (event.kind === "edit" ? event.paths : [])));
    const paths = changes
      .flatMap(({ path, arrived }) => (arrived ? [] : shownPath(path, this.session.place)))
      .filter((path) => !named.has(path));
    if (paths.length > 0) events.push({ kind: "edit", turn, verb: "Changed", paths });
  }

  #addNote({ advisor, key, text }: Said, isReplayed: boolean): void {
    const { events, turns: turn } = this.#request;
    const note: NoteEvent = { kind: "note", turn, advisor, text: text.replace(/^\[jev\] /, ""), isReplayed };
    // A request to the model has one note at most, so the saved one stands for the replay's.
    const isSame = (other: TimelineEvent): boolean =>
      other.kind === "note" &&
      other.isReplayed !== isReplayed &&
      (other.turn === turn || this.#keys.get(other) === key);
    if (isReplayed && events.some(isSame)) return;
    this.#keys.set(note, key);
    const view = this.session.advisors?.engine.situation();
    const path = view && weakeningFacts(view).find((fact) => key.endsWith(fact.key))?.basis?.weakening?.path;
    if (path !== undefined) this.origins.set(note, { paths: [path] });
    this.#request.events = [...events.filter((other) => !isSame(other)), note];
  }

  #addCard(card: Card): void {
    const view = this.session.advisors?.engine.situation();
    const facts = view ? factsOf(view).filter(({ key }) => keysOf(card).includes(key)) : [];
    const sources: CardSources = {
      evidence: this.session.evidence,
      redact: this.redact,
      eventOf: (run) => this.#checks.get(keyOfCheck(run)) ?? checkEvent(run, this.#request.turns),
      editsAfter: (check) => this.#editsAfter(check),
      quotes: (change, path) => this.origins.set(change, { paths: [path] }),
    };
    const evidence = withoutRepeats(facts).map((fact) => evidenceFor(fact, sources));
    const event = { ...this.#cardEvent(card), ...(evidence.length > 0 && { lines: [], evidence }) };
    this.#keys.set(event, card.key);
    this.#request.events.push(event);
  }

  #cardEvent({ title, lines, reasons }: Card): CardEvent {
    const turn = this.#request.turns;
    return { kind: "card", turn, title: title.replace(/^Jev: /, ""), lines, reasons, isReplayed: true, evidence: [] };
  }

  #editsAfter(check: CheckEvent | undefined): EditEvent[] {
    const events = check ? this.#requests.flatMap((request) => request.events) : this.#request.events;
    const start = check ? events.indexOf(check) : 0;
    return start < 0 ? [] : events.slice(start).filter((event) => event.kind === "edit");
  }

  /** A saved card that the replay also gave has the replay's evidence. */
  #closeRequest(): void {
    for (const note of this.#savedNotes.splice(0)) this.#addNote(note, false);
    const { events } = this.#request;
    for (const card of this.#savedCards.splice(0)) {
      const saved = this.#cardEvent(card);
      const replayed = events.find(
        (event) =>
          event.kind === "card" &&
          event.isReplayed &&
          (this.#keys.get(event) === card.key || event.title === saved.title),
      );
      if (replayed) Object.assign(replayed, { isReplayed: false });
      else events.push({ ...saved, isReplayed: false });
    }
  }
}

function pathsOf({ reads, writes }: Step): string[] {
  return [...reads, ...writes];
}
