import * as z from "zod";
import { cut } from "../../lib/text/cut.ts";
import { oneLine } from "../../lib/text/terminal.ts";
import type { Session } from "../../runtime/session.ts";
import type { CapturedLog } from "./capture.ts";
import { headline, numbered, progressLine } from "./report.ts";
import { savedLines } from "./saved-log.ts";
import { LOG_STATUSES, type LogSummary, redactAndCut, summarise } from "./summary.ts";

export const TLS_ENTRY = "jev:tls";
const WIDGET_CHARS = 160;

export const logCardSchema = z.object({
  status: z.enum(LOG_STATUSES),
  heading: z.string(),
  details: z.array(z.string()),
});

export interface Task {
  readonly session: Session;
  readonly signal: AbortSignal;
  showProgress(command: string, line: string): void;
}

export interface FinishedCommand extends CapturedLog {
  readonly summary: LogSummary;
  /** The status, the command and its key lines, redacted. */
  readonly report: string;
}

/** Runs one slash command's tasks, one at a time, each with a progress widget and a way to stop it. */
export class CommandRunner {
  readonly session: Session;
  /** As typed after the slash. */
  readonly #name: string;
  #running: { readonly cancel: AbortController; readonly done: Promise<unknown> } | undefined;

  constructor(session: Session, name: string) {
    this.session = session;
    this.#name = name;
    session.on("closing", async () => {
      this.cancel();
      await this.#running?.done;
    });
  }

  async run<Result>(work: (task: Task) => Promise<Result>): Promise<Result> {
    if (this.#running) throw new Error(`/${this.#name} is still running a command. /${this.#name} cancel stops it.`);
    const cancel = new AbortController();
    const done = this.#withProgress(cancel, work);
    this.#running = { cancel, done };
    return done.finally(() => (this.#running = undefined));
  }

  /** Gives the lines to show. */
  cancel(): string[] {
    this.#running?.cancel.abort();
    return this.#running ? [] : [`/${this.#name} is running no command.`];
  }

  async #withProgress<Result>(cancel: AbortController, work: (task: Task) => Promise<Result>): Promise<Result> {
    const { session } = this;
    const progress = session.harness.ui.progress?.(this.#name, () => cancel.abort());
    const stopper = progress?.cancelKey ?? `/${this.#name} cancel`;
    const showProgress = (command: string, line: string): void => {
      const title = `$ ${redactAndCut(command, session.redact)} (${stopper} stops it)`;
      if (!session.closed) progress?.show([title, line].map((one) => cut(oneLine(one), WIDGET_CHARS)));
    };
    try {
      return await work({ session, signal: cancel.signal, showProgress });
    } finally {
      if (!session.closed) progress?.close();
    }
  }
}

/** Runs a shell line, and shows its status and key lines as a card. */
export async function runCommand(task: Task, command: string, cwd: string): Promise<FinishedCommand> {
  const { session, signal } = task;
  const { redact } = session;
  task.showProgress(command, "Starting");
  const { captureCommand } = await import("./capture.ts");
  const where = { cwd, env: session.harness.env, logFolder: session.cacheFolder("logs") };
  const captured = await captureCommand({ ...where, command, stdin: "ignore", signal }, redact, (progress) =>
    task.showProgress(command, progressLine(progress, redact)),
  );
  const summary = summarise(captured.excerpt, { exitCode: captured.exitCode, command, redact });
  const heading = headline(summary, captured);
  const details = [`$ ${redactAndCut(command, redact)}`, ...numbered(summary.lines)];
  showLogCard(session, { status: summary.status, heading, details: [...details, ...savedLines(captured)] });
  return { ...captured, summary, report: [heading, ...details].join("\n") };
}

export function showLogCard(session: Session, card: z.input<typeof logCardSchema>): void {
  session.save(TLS_ENTRY, card);
}
