import { existsSync } from "node:fs";
import { constants } from "node:os";
import { join } from "node:path";
import { PassThrough, type Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { LINGER_MS, type Started, signalGroup, startProgram } from "../../lib/child-process.ts";
import { type Env, WINDOWS } from "../../lib/surroundings.ts";
import { errorCode } from "../../lib/text/error.ts";
import type { ExitStatus } from "./report.ts";

const BASH = "/bin/bash";
/** On Windows agents run their lines in this, and `cmd.exe` would misread one that is run again. */
const GIT_BASH = join(process.env.ProgramFiles ?? "C:\\Program Files", "Git", "bin", "bash.exe");
/**
 * Node's own pipes are two sockets: they lose the order of stdout and stderr, and `> /dev/stderr` fails on them.
 * `cat` ignores a cancellation, so that it passes on what the command prints as it stops.
 */
const THROUGH_ONE_PIPE = `exec > >(trap '' INT TERM HUP QUIT; cat <&0 &) 2>&1; exec -- "$@"`;
/** How long a cancelled command may clean up before it is killed. */
const GRACE_MS = 2000;
/** How many times `LINGER_MS` is waited again while the output is still being saved. */
const MAX_EXTENSIONS = 10;
const POLL_MS = 25;
/** What shells exit with. */
const [CANNOT_RUN, NOT_FOUND, SIGNALLED] = [126, 127, 128];

export interface CommandOptions {
  /** A line for the shell, or a program and its arguments. */
  readonly command: string | readonly string[];
  readonly cwd: string;
  /** This process's by default. */
  readonly env?: Env;
  readonly stdin: "inherit" | "ignore";
  /** Stops the command and all that it started. A signal's name as the reason is passed on; the default is SIGTERM. */
  readonly signal: AbortSignal;
}

interface Running {
  /** stdout and stderr, together. */
  readonly output: Readable;
  /** Never rejects. */
  readonly ended: Promise<ExitStatus>;
}

function signalExitCode(signal: NodeJS.Signals): number {
  return SIGNALLED + constants.signals[signal];
}

function launch({ command, cwd, env, stdin }: CommandOptions): Promise<Started> {
  const isLine = typeof command === "string";
  const hasBash = existsSync(BASH);
  const words = hasBash
    ? [BASH, "--norc", "-c", THROUGH_ONE_PIPE, "jev", ...(isLine ? [BASH, "--norc", "-c", command] : command)]
    : [command].flat();
  const shell = isLine && !hasBash && (WINDOWS && existsSync(GIT_BASH) ? GIT_BASH : true);
  return startProgram(words, { cwd, env, ownGroup: true, stdio: [stdin, "pipe", "pipe"], shell });
}

export async function startCommand(options: CommandOptions): Promise<Running> {
  const { signal } = options;
  const started = await launch(options);
  const { child } = started;
  const output = new PassThrough();
  const pipes = [child.stdout, child.stderr].filter((pipe) => pipe !== null);
  for (const pipe of pipes) pipe.on("error", () => {}).pipe(output, { end: false });
  const copied = Promise.all(pipes.map((pipe) => new Promise((resolve) => pipe.once("close", resolve))));

  const stopSignal = (): NodeJS.Signals => (String(signal.reason) in constants.signals ? signal.reason : "SIGTERM");
  let stopped: Promise<void> | undefined;
  const stop = (): void => {
    stopped = stopGroup(started, stopSignal());
  };
  const killAtExit = (): void => void signalGroup(started, "SIGKILL");
  if (signal.aborted) stop();
  else signal.addEventListener("abort", stop, { once: true });
  process.once("exit", killAtExit);

  const ended = started.exited.then(async ({ code, signal: by, error }) => {
    if (error) output.write(`Could not start the command: ${error.message}\n`);
    const failure = errorCode(error) === "ENOENT" ? NOT_FOUND : CANNOT_RUN;
    const ending: ExitStatus = by ? { exitCode: signalExitCode(by), signal: by } : { exitCode: code ?? failure };
    await stopped;
    let extensions = 0;
    signal.removeEventListener("abort", stop);
    process.off("exit", killAtExit);
    const cutOff = setTimeout(() => {
      // A slow disk may be why the pipes are not yet empty.
      if (output.writableNeedDrain && ++extensions <= MAX_EXTENSIONS) cutOff.refresh();
      else for (const pipe of pipes) pipe.destroy();
    }, LINGER_MS);
    await copied;
    clearTimeout(cutOff);
    output.end();
    // A command that answers a cancellation with 0 has still not done its job.
    return stopped ? { ...ending, exitCode: ending.exitCode || signalExitCode(stopSignal()), cancelled: true } : ending;
  });
  return { output, ended };
}

async function stopGroup(started: Started, signal: NodeJS.Signals): Promise<void> {
  signalGroup(started, signal);
  for (let waited = 0; waited < GRACE_MS; waited += POLL_MS) {
    if (!signalGroup(started, 0)) return;
    await sleep(POLL_MS);
  }
  signalGroup(started, "SIGKILL");
}
