import type { Config } from "../config/schema.ts";
import { type Action, parseAction } from "./action.ts";
import { agreedOffer } from "./asking.ts";
import type { Outcome, ToolCall } from "./call.ts";
import type { Check, CheckPattern } from "./checks/check.ts";
import { findChecks } from "./checks/find.ts";
import type { FinishedCall, RunEvent } from "./events.ts";
import { type Loop, Loops } from "./loops.ts";
import type { JobResult, Observation } from "./observations.ts";
import type { TurnStep } from "./repeats.ts";
import { type Reply, readReply } from "./reply/read.ts";
import { amend, isGoAhead, type Request } from "./request.ts";
import { SkillsAndToolsUsed } from "./skills-and-tools.ts";
import { deriveStep, nestSteps, type Step, type StepFacts } from "./step.ts";
import { type AgentPlace, toolKind } from "./vocabulary.ts";
import { compare, type TextsOf } from "./work/comparisons.ts";
import { EditedTexts } from "./work/edited-texts.ts";
import type { FailureToPass } from "./work/failure-streaks.ts";
import { REMEMBERED_TURNS, Work } from "./work/work.ts";

/** Loops are looked for this far back, which keeps the cost of a turn flat however long the run. */
const HISTORY_STEPS = 40;
/** No advisor quotes an older result, so its text is let go. */
const QUOTABLE_RESULTS = 8;
/** "Skip that test" may come a prompt or two before the agent does it. */
const RECENT_REQUESTS = 3;

interface EvidenceOptions {
  readonly place: AgentPlace;
  readonly checkPatterns: readonly CheckPattern[];
  /** `curl --fail` proves something only to a judge that may read its output. */
  readonly countsBehavior: boolean;
  /** What the user's settings keep out of the verdict. A session may add to it. */
  readonly exclusions?: ProofExclusions;
}

export interface ProofExclusions {
  /** Reasons for a card. */
  readonly mute: readonly string[];
  /** Files, folders and globs. */
  readonly ignore: readonly string[];
}

export interface ReportedCheck extends Check {
  /** The call that ran it. */
  readonly id: string;
  /** The top-level call, when a script ran the check. */
  readonly parentId?: string;
}

/** The one record of the run. Live events and a saved session feed it alike, and every feature reads it. */
export class Evidence {
  readonly #options: EvidenceOptions;
  readonly #actions = new WeakMap<ToolCall, Action>();
  readonly #facts = new WeakMap<Outcome, { readonly call: ToolCall; readonly facts: StepFacts }>();
  readonly #texts = new Map<string, string>();
  readonly used = new SkillsAndToolsUsed();
  readonly #endedChecks: ReportedCheck[] = [];
  #loops = new Loops();
  /** By job id, the calls whose checks run in the background, until a poll or the harness reports their end. */
  readonly #jobs = new Map<string, { readonly id: string; readonly action: Action }>();
  #recentRequests: string[] = [];
  #replyText = "";
  #running = false;
  #harnessWarnedAt = Number.NEGATIVE_INFINITY;

  request: Request | undefined;
  /** Counts real requests, so it tells one from the next. */
  requestNumber = 0;
  /** Turns with tool results since the request. */
  turn = 0;
  /** The request's most recent steps, oldest first. */
  history: readonly TurnStep[] = [];
  latest: readonly TurnStep[] = [];
  /** Checks that started or ended in the latest turn. */
  latestChecks: readonly ReportedCheck[] = [];
  loop: Loop | undefined;
  readonly work: Work;
  readonly editedTexts: EditedTexts;
  exclusions: ProofExclusions = { mute: [], ignore: [] };

  static for(config: Config, place: AgentPlace): Evidence {
    const { checks: checkPatterns, includeToolOutput: countsBehavior, proof: exclusions } = config;
    return new Evidence({ place, checkPatterns, countsBehavior, exclusions });
  }

  constructor(options: EvidenceOptions) {
    this.#options = options;
    this.editedTexts = new EditedTexts(options.place);
    this.work = new Work(options.place);
    if (options.exclusions)
      this.#observe({ type: "quiet", mute: [...options.exclusions.mute], ignore: [...options.exclusions.ignore] });
  }

  get place(): AgentPlace {
    return this.#options.place;
  }

  get checkPatterns(): readonly CheckPattern[] {
    return this.#options.checkPatterns;
  }

  /** The agent has made calls since its last reply. */
  get isRunning(): boolean {
    return this.#running;
  }

  /** What the user has said lately, oldest first. */
  get recentRequests(): readonly string[] {
    return this.#recentRequests;
  }

  /** What the agent's latest reply says about its checks. */
  readReply(): Reply {
    return readReply(this.#replyText);
  }

  apply(event: RunEvent): void {
    if (event.type === "prompt") this.#addPrompt(event.request);
    else if (event.type === "turn") this.#addTurn(event.calls);
    else if (event.type === "job-ended") this.#endJob(event.outcome);
    else if (event.type === "host-loop-warning") this.#harnessWarnedAt = this.turn;
    else if (event.type !== "reply") this.#observe(event);
    else {
      this.#running = false;
      if (!event.interrupted) this.#replyText = event.text;
    }
  }

  /** Rebuilds the record from a branch. Turns long past leave only the skills read and tools used, so they are skimmed. */
  restore(events: readonly RunEvent[]): void {
    let jobStart = 0;
    let running = false;
    for (const [index, event] of events.entries()) {
      if (event.type === "prompt" && !running && !isGoAhead(event.request)) jobStart = index;
      if (event.type === "turn" || event.type === "reply") running = event.type === "turn";
    }
    let toSkim = events.slice(0, jobStart).filter(({ type }) => type === "turn").length - REMEMBERED_TURNS;
    for (const event of events) {
      if (event.type !== "turn" || toSkim-- <= 0) {
        this.apply(event);
        continue;
      }
      this.apply({ ...event, calls: this.used.skim(event.calls, this.place.vocabulary) });
    }
  }

  /**
   * Compares each check that has stopped failing with its failures, and gives the observations for the record.
   * Where `textsFor` has no text of a file, the calls' own arguments stand in.
   */
  async compare(textsFor?: (transition: FailureToPass) => Promise<TextsOf>): Promise<Observation[]> {
    const observations: Observation[] = [];
    for (const transition of this.work.streaks.uncompared) {
      const known = await textsFor?.(transition);
      const weakenings = await compare(
        this.work,
        transition,
        this.#recentRequests,
        (red, path) => known?.(red, path) ?? this.editedTexts.since(red.turn, path),
      );
      observations.push({ type: "comparison", checkId: transition.green.id, weakenings });
    }
    return observations;
  }

  /** What a call would do. It is parsed once, for every feature. */
  actionOf(call: ToolCall): Action {
    const action = this.#actions.get(call) ?? parseAction(call, this.place);
    this.#actions.set(call, action);
    return action;
  }

  /** What a finished call did. It is derived once, for every feature. */
  factsOf(call: ToolCall, outcome: Outcome): StepFacts {
    const known = this.#facts.get(outcome);
    if (known?.call === call) return known.facts;
    const facts = deriveStep({ call, action: this.actionOf(call), outcome }, this.#options.checkPatterns);
    this.#facts.set(outcome, { call, facts });
    return facts;
  }

  /** A finished call's facts. Keeps what a later note or a later poll may need of it. */
  finish(call: ToolCall, outcome: Outcome): StepFacts {
    const [action, step] = [this.actionOf(call), this.factsOf(call, outcome)];
    this.#texts.set(call.id, outcome.text);
    for (const id of this.#texts.keys()) if (this.#texts.size > QUOTABLE_RESULTS) this.#texts.delete(id);
    const isCheckRunning = outcome.status === "running" && step.checks.some(({ doubt }) => doubt === "background");
    if (isCheckRunning && outcome.jobId !== undefined) this.#jobs.set(outcome.jobId, { id: call.id, action });
    if (action.kind !== "shell") this.#endJob(outcome);
    return { ...step, checks: step.checks.filter((check) => this.#counts(check)) };
  }

  /** Undefined unless the outcome ends a background job that holds a check. */
  jobResultIn(outcome: Outcome): JobResult | undefined {
    const { jobId = "", status } = outcome;
    const job = this.#jobs.get(jobId);
    if (job === undefined || status === "running") return undefined;
    const checks = findChecks(job.action, outcome, this.#options.checkPatterns).filter((check) => this.#counts(check));
    return { type: "job-result", jobId, id: job.id, checks };
  }

  harnessWarnedSince(turn: number): boolean {
    return this.#harnessWarnedAt >= turn;
  }

  /** A recent result, whole and unredacted. */
  textOf(step: Step): string | undefined {
    return this.#texts.get(step.id);
  }

  #addPrompt(request: Request): void {
    const offer = agreedOffer(this.#replyText, request.text);
    this.#replyText = "";
    if (offer !== undefined) this.#recentRequests = [...this.#recentRequests, offer].slice(-RECENT_REQUESTS);
    if (this.request !== undefined && isGoAhead(request)) return;
    // A prompt typed in mid-run amends the current request, whose edits still need checks.
    const amended = this.#running ? this.request : undefined;
    this.request = amended === undefined ? request : amend(amended, request);
    if (amended === undefined) this.work.beginRequest();
    this.#recentRequests = [...this.#recentRequests, request.text].slice(-RECENT_REQUESTS);
    this.used.invoke(request.invokedSkills);
    this.requestNumber += 1;
    this.turn = 0;
    this.history = [];
    this.latest = [];
    this.latestChecks = [];
    this.loop = undefined;
    this.#loops = new Loops();
    this.#harnessWarnedAt = Number.NEGATIVE_INFINITY;
  }

  #addTurn(calls: readonly FinishedCall[]): void {
    this.#running = true;
    this.turn += 1;
    const steps = calls.flatMap(({ call, outcome, inner }): Step[] => {
      const step = this.finish(call, outcome);
      this.editedTexts.add(this.work.turn + 1, this.actionOf(call), outcome);
      return step.kind === "script" || inner !== undefined ? nestSteps(step, inner) : [step];
    });
    this.latest = steps.map((step) => ({ ...step, turn: this.turn }));
    this.history = [...this.history, ...this.latest].slice(-HISTORY_STEPS);
    this.work.addTurn(steps);
    this.latestChecks = [
      ...this.#endedChecks.splice(0),
      ...steps.flatMap(({ id, parentId, checks }) => checks.map((check) => ({ ...check, id, parentId }))),
    ];
    this.loop = this.#loops.addTurn(this.history, this.latest.slice(-HISTORY_STEPS), (step) => this.textOf(step));
    for (const step of steps) this.used.add(step);
    this.used.load(calls, this.place.vocabulary);
  }

  #observe(observation: Observation): void {
    const { work } = this;
    if (observation.type === "look") work.observe(observation);
    else if (observation.type === "job-result") this.#addJobResult(observation);
    else if (observation.type === "subagent")
      work.noteSubagent(
        observation.callId,
        observation.tools.map((tool) => toolKind(this.place.vocabulary, tool)),
      );
    else if (observation.type === "comparison") work.streaks.settle(observation.checkId, observation.weakenings);
    else if (observation.type === "quiet") {
      this.exclusions = observation;
      work.coverage.ignore(observation.ignore);
    } else {
      const { step, parentId } = observation;
      work.addLate({ ...step, parentId });
      if (parentId && step.status !== "running")
        this.#endedChecks.push(...step.checks.map((check) => ({ ...check, id: step.id, parentId })));
    }
  }

  #endJob(outcome: Outcome): void {
    const result = this.jobResultIn(outcome);
    if (result) this.#addJobResult(result);
  }

  #addJobResult({ jobId, id, parentId, checks }: JobResult): void {
    this.#jobs.delete(jobId);
    for (const check of checks) this.work.endJob(id, check);
    this.#endedChecks.push(...checks.map((check) => ({ ...check, id, parentId })));
  }

  #counts(check: Check): boolean {
    return check.kind !== "behavior" || this.#options.countsBehavior;
  }
}
