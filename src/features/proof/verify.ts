import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { relative } from "node:path";
import type { Outcome } from "../../evidence/call.ts";
import type { Check, RerunLine } from "../../evidence/checks/check.ts";
import { identity } from "../../evidence/work/runs.ts";
import { checksToVerify, OBSTACLE_WORDING, rerunFor, verificationStep } from "../../evidence/work/verification.ts";
import { oneLine } from "../../lib/text/terminal.ts";
import { plural } from "../../lib/text/words.ts";
import type { Feature } from "../../runtime/feature.ts";
import type { Session } from "../../runtime/session.ts";
import { HandOver, SEND_COMMAND } from "../logs/hand-over.ts";
import { CommandRunner, runCommand, type Task } from "../logs/runner.ts";
import { redactAndCut } from "../logs/summary.ts";

const STEP_PREFIX = "verify-";

interface State {
  readonly runner: CommandRunner;
  readonly handOver: HandOver;
  /** The lines that have been rerun, by check. The record keeps none that holds a secret. */
  readonly lines: Map<string, RerunLine>;
}

interface Planned {
  readonly original: Check;
  readonly rerun: RerunLine;
}

interface Result {
  readonly status: Check["status"];
  readonly report: string;
}

function folderNote({ place, redact }: Session, { directory }: RerunLine): string {
  return directory === place.cwd ? "" : ` (in ${oneLine(redactAndCut(relative(place.cwd, directory), redact))})`;
}

/** Chooses the lines to run, and tells the user of them and of the checks left out. */
function plan({ runner: { session }, lines }: State): Planned[] {
  const quote = (text: string): string => oneLine(redactAndCut(text, session.redact));
  const planned: Planned[] = [];
  const skipped: string[] = [];
  for (const original of checksToVerify(session.evidence.work)) {
    const kept = original.id.startsWith(STEP_PREFIX) ? lines.get(identity(original)) : undefined;
    const rerun = kept ?? rerunFor(original, session.redact, session.place.vocabulary);
    const skip = (why: string): number => skipped.push(`Not rerun, as ${why}: ${quote(original.command)}`);
    if ("obstacle" in rerun) skip(OBSTACLE_WORDING[rerun.obstacle]);
    else if (![rerun.directory, original.directory].every(existsSync)) skip("its folder is gone");
    else planned.push({ original, rerun });
  }
  session.tell(
    "info",
    planned.length > 0 ? `Jev reruns ${plural(planned.length, "check")}:` : "Jev: there is no check to rerun.",
    ...planned.map(({ rerun }) => `  $ ${quote(rerun.line)}${folderNote(session, rerun)}`),
    ...skipped,
  );
  return planned;
}

async function rerunCheck(task: Task, planned: Planned): Promise<Result> {
  const { session } = task;
  const id = STEP_PREFIX + randomUUID();
  const record = (outcome: Outcome | undefined): Check["status"] => {
    const step = verificationStep(session.evidence, { id, ...planned }, outcome);
    session.recorder.record({ type: "late-step", step });
    return step.checks[0]?.status ?? "unknown";
  };
  record({ status: "running", text: "" });
  const finished = await runCommand(task, planned.rerun.line, planned.rerun.directory).catch((error: unknown) => {
    record(undefined);
    throw error;
  });
  const { exitCode, cancelled, excerpt, report } = finished;
  const text = excerpt.lines.map((line) => line.text).join("\n");
  const status = record(cancelled ? undefined : { status: exitCode === 0 ? "ok" : "failed", exitCode, text });
  return { status, report: `${report}\n${folderNote(session, planned.rerun)}`.trimEnd() };
}

/** Gives the reports of the checks that failed. */
async function rerunAll(state: State, task: Task): Promise<string[]> {
  const { session, signal } = task;
  // A prompt typed meanwhile starts a run, whose edits a check or a look would race.
  const isAlone = (): boolean => !session.closed && session.harness.isIdle();
  await session.recorder.refresh();
  const planned = plan(state);
  const results: Result[] = [];
  for (const each of planned) {
    if (signal.aborted || !isAlone()) break;
    state.lines.set(identity(each.original), each.rerun);
    results.push(await rerunCheck(task, each));
    if (isAlone()) await session.recorder.refresh();
  }
  const failures = results.filter(({ status }) => status === "failed");
  const passed = results.filter(({ status }) => status === "passed").length;
  const open = planned.length - passed - failures.length;
  const tally = `Jev: ${passed} passed, ${failures.length} failed${open > 0 ? `, ${open} without a result` : ""}.`;
  if (planned.length > 0) session.tell(passed === planned.length ? "info" : "warning", tally);
  return signal.aborted ? [] : failures.map(({ report }) => report);
}

/** `/jev verify`: the agent's checks again, with nothing in the way of their status. */
export const verify: Feature<State> = {
  start(session) {
    const runner = new CommandRunner(session, "jev verify");
    // The result would belong to a record that is gone.
    session.on("reset", () => void runner.cancel());
    return { runner, handOver: new HandOver(session, "verify"), lines: new Map() };
  },
  commands: {
    "verify send": SEND_COMMAND,
    "verify cancel": { about: "stop the rerun", run: ({ runner }) => runner.cancel() },
    verify: {
      group: "work",
      about: "rerun the agent's checks, with nothing hidden",
      async run(state) {
        const { runner, handOver } = state;
        if (!runner.session.harness.isIdle())
          throw new Error("The agent is still running. Use /jev verify when it has stopped.");
        handOver.forget();
        const reports = await runner.run((task) => rerunAll(state, task));
        const title = `${plural(reports.length, "check")} failed`;
        const lead = `The user reran your checks with /jev verify, and ${title}.`;
        if (reports.length > 0) await handOver.offer({ title, lead, reports });
        return [];
      },
    },
  },
};
