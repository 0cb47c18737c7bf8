import { isGoAhead, type Request } from "../../evidence/request.ts";
import { digest } from "../../lib/text/digest.ts";
import type { Prompt } from "../../runtime/events.ts";
import type { Session } from "../../runtime/session.ts";
import { hasUser } from "../../runtime/user-interface.ts";
import { type Finding, quote, REVIEW_ENTRY, titleOf, warrantsRevert } from "./findings.ts";
import type { Journal } from "./journal.ts";
import { KeepOrRevertQuestion } from "./keep-or-revert.ts";
import { namesOf } from "./restore.ts";
import { indexOfPrompt } from "./revert.ts";
import { CANCELLED, reviewPrompt } from "./reviewer.ts";
import { reviewersOf } from "./reviewers.ts";
import type { RevertStore } from "./store.ts";

/** Where a harness sends no idle notice, it is idle this soon after the run's end. */
const SETTLING_MS = 250;

/** A prompt that may yet be reverted, with all that has been done to files since. */
interface Reply {
  readonly journal: Journal;
  readonly prompt: Prompt;
  /** The gravest finding, once the review has found one that warrants a revert. */
  objection?: Finding | undefined;
}

/** Reviews each prompt while the agent answers it, and keeps what a revert needs until the next one. */
export class ReplyWatcher {
  readonly #session: Session;
  readonly #store: RevertStore;
  readonly #signal: AbortSignal;
  /** The latest run's prompts, oldest first: more than one if the user typed in mid-run. A clean review drops one. */
  #replies: Reply[] = [];
  #question: KeepOrRevertQuestion | undefined;
  #lastFailure: string | undefined;

  constructor(session: Session, store: RevertStore, signal: AbortSignal) {
    this.#session = session;
    this.#store = store;
    this.#signal = signal;
  }

  /** The earliest prompt of the latest run that a review has objected to. */
  get flagged(): Reply | undefined {
    return this.#replies.find(({ objection }) => objection !== undefined);
  }

  subscribe(): void {
    const session = this.#session;
    session.takesAnswer = (typed) => this.#question?.answer(typed) ?? false;
    session.on("prompt", (prompt) => {
      if (prompt.request === undefined) return;
      if (prompt.opensRun) this.#inBackground(this.release());
      this.#watch(prompt.request, prompt);
    });

    session.guards.push({
      name: "revert snapshot",
      onError: "allow",
      objection: async ({ call, action }) => void (await this.#record((journal) => journal.begin(call.id, action))),
    });
    session.on("callEnded", (result) =>
      this.#record((journal) => journal.end(result.call.id, result.outcome.status === "failed")),
    );
    session.on("turnEnded", () => this.#record((journal) => journal.forgetOpenCalls()));

    // A run that an extension starts belongs to the same reply, and the question is put again after it.
    session.on("runStarted", () => this.#withdrawQuestion());
    session.on("idle", () => this.#inBackground(this.#askIfDue()));
    session.on("runEnded", () => {
      if (this.flagged) setTimeout(() => this.#inBackground(this.#askIfDue()), SETTLING_MS).unref();
    });
    session.on("reset", () => {
      const isGone = this.#replies.some(({ prompt }) => indexOfPrompt(session.history(), prompt.anchor) < 0);
      return isGone ? this.release() : undefined;
    });
    session.on("closing", () => this.release());
  }

  /** Closes the question. The copies stay until the next prompt, in case the answer was a slip. */
  keep(): void {
    this.#question?.close();
  }

  /** Ends the chance to revert, and deletes the copies of every reply but `spared`. */
  async release(spared?: Reply): Promise<void> {
    const replies = this.#replies;
    this.#replies = [];
    this.#withdrawQuestion();
    await Promise.all(replies.map((reply) => (reply === spared ? reply.journal.close() : reply.journal.discard())));
  }

  #watch(request: Request, prompt: Prompt): void {
    const { config, harness } = this.#session;
    if (config.aasm.mode !== "active" || request.text === "" || isGoAhead(request)) return;
    const reply = { journal: this.#store.newJournal(this.#session.place.cwd), prompt };
    // Otherwise nobody can ask for a revert.
    if (hasUser(harness.ui)) this.#replies.push(reply);
    this.#inBackground(this.#review(request.text, reply));
  }

  async #review(prompt: string, reply: Reply): Promise<void> {
    const session = this.#session;
    const review = await reviewPrompt(prompt, reviewersOf(session, this.#signal));
    if (this.#signal.aborted) return;
    const isCurrent = this.#replies.includes(reply);
    reply.objection = review.kind === "reviewed" ? review.findings.find(warrantsRevert) : undefined;
    if (isCurrent && !reply.objection) {
      this.#replies = this.#replies.filter((other) => other !== reply);
      this.#inBackground(reply.journal.discard());
    }
    if (review.kind === "reviewed") {
      const { findings } = review;
      const shown = findings.length > 0 ? quote(prompt, session.redact) : "";
      session.save(REVIEW_ENTRY, { digest: digest(prompt), quote: shown, findings });
    } else if (review.reason !== this.#lastFailure && review.reason !== CANCELLED) {
      session.tell("warning", `The architecture review failed: ${review.reason}. /jev review off turns it off.`);
    }
    this.#lastFailure = review.kind === "failed" ? review.reason : undefined;
    if (isCurrent) await this.#askIfDue();
  }

  async #askIfDue(): Promise<void> {
    const { harness, place } = this.#session;
    const [reply] = this.#replies;
    // An earlier prompt's review, if it is still out, decides how far back a revert goes.
    if (this.#question || !reply?.objection || !harness.isIdle()) return;
    const question = new KeepOrRevertQuestion(this.#session);
    this.#question = question;
    const paths = (await reply.journal.changes()).files.map(({ path }) => path);
    if (this.#question !== question) return;
    const scope = [
      ...(harness.rewind ? ["rewinds the conversation"] : []),
      ...(paths.length > 0 ? [`takes back ${namesOf(paths, place)}`] : []),
    ];
    if (scope.length > 0) await question.ask(titleOf(reply.objection), scope.join(" and "));
  }

  #withdrawQuestion(): void {
    this.#question?.close();
    this.#question = undefined;
  }

  /** Gives no promise when there is nothing to record, so a passive review adds no wait. */
  #record(step: (journal: Journal) => Promise<void>): Promise<void> | undefined {
    if (this.#replies.length === 0) return undefined;
    return Promise.all(this.#replies.map(({ journal }) => step(journal))).then(() => undefined);
  }

  #inBackground(work: Promise<void>): void {
    work.catch((error: unknown) => this.#session.reportError(error));
  }
}
