import type { ChildProcess, SpawnOptions } from "node:child_process";
import { existsSync } from "node:fs";
import { constants } from "node:os";
import { PassThrough, type Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import spawn from "cross-spawn";
import { errorCode } from "../../lib/text/error.ts";
import type { Ending } from "./report.ts";

const WINDOWS = process.platform === "win32";
const BASH = "/bin/bash";
/**
 * Node's own pipes are two sockets: they lose the order of stdout and stderr, and `> /dev/stderr` fails on them.
 * The copier outlasts a cancellation, to pass on the command's last words.
 */
const THROUGH_ONE_PIPE = `exec > >(trap '' INT TERM HUP QUIT; cat <&0 &) 2>&1; exec -- "$@"`;
/** How long a cancelled command may clean up before it is killed. */
const GRACE_MS = 2000;
/** A server that the command left running holds its pipes open, and is not waited for. */
const LINGER_MS = 1000;
const MAX_EXTENSIONS = 10;
const POLL_MS = 25;
/** What shells exit with. */
const [CANNOT_RUN, NOT_FOUND, SIGNALLED] = [126, 127, 128];

export interface CommandOptions {
  /** A line for the shell, or a program and its arguments. */
  readonly command: string | readonly string[];
  readonly cwd: string;
  readonly stdin: "inherit" | "ignore";
  /** Stops the command and all that it started. A signal's name as the reason is passed on; the default is SIGTERM. */
  readonly signal: AbortSignal;
}

interface Running {
  /** stdout and stderr, together. */
  readonly output: Readable;
  /** Never rejects. */
  readonly ended: Promise<Ending>;
}

function signalExitCode(signal: NodeJS.Signals): number {
  return SIGNALLED + constants.signals[signal];
}

function launch({ command, cwd, stdin }: CommandOptions): ChildProcess {
  // Detached, it leads a process group of its own, which can be signalled as one.
  const options: SpawnOptions = { cwd, detached: !WINDOWS, stdio: [stdin, "pipe", "pipe"] };
  const isLine = typeof command === "string";
  if (existsSync(BASH)) {
    const words = isLine ? [BASH, "--norc", "-c", command] : command;
    return spawn(BASH, ["--norc", "-c", THROUGH_ONE_PIPE, "jev", ...words], options);
  }
  const [program = "", ...args] = [command].flat();
  return spawn(program, args, { ...options, shell: isLine });
}

export function startCommand(options: CommandOptions): Running {
  const { signal } = options;
  const child = launch(options);
  const output = new PassThrough();
  const pipes = [child.stdout, child.stderr].filter((pipe) => pipe !== null);
  for (const pipe of pipes) pipe.on("error", () => {}).pipe(output, { end: false });
  const copied = Promise.all(pipes.map((pipe) => new Promise((resolve) => pipe.once("close", resolve))));

  const stopSignal = (): NodeJS.Signals => (String(signal.reason) in constants.signals ? signal.reason : "SIGTERM");
  let stopped: Promise<void> | undefined;
  const stop = (): void => {
    stopped = stopGroup(child, stopSignal());
  };
  const killAtExit = (): void => void signalGroup(child, "SIGKILL");
  if (signal.aborted) stop();
  else signal.addEventListener("abort", stop, { once: true });
  process.once("exit", killAtExit);

  const exited = new Promise<Ending>((resolve) => {
    child.once("exit", (code, by) =>
      resolve(by ? { exitCode: signalExitCode(by), signal: by } : { exitCode: code ?? 1 }),
    );
    child.once("error", (error) => {
      output.write(`Could not start the command: ${error.message}\n`);
      resolve({ exitCode: errorCode(error) === "ENOENT" ? NOT_FOUND : CANNOT_RUN });
    });
  });
  const ended = exited.then(async (ending) => {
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

async function stopGroup(child: ChildProcess, signal: NodeJS.Signals): Promise<void> {
  signalGroup(child, signal);
  for (let waited = 0; waited < GRACE_MS; waited += POLL_MS) {
    if (!signalGroup(child, 0)) return;
    await sleep(POLL_MS);
  }
  signalGroup(child, "SIGKILL");
}

/** Whether any of the group may be left. */
function signalGroup({ pid }: ChildProcess, signal: NodeJS.Signals | 0): boolean {
  if (pid === undefined) return false;
  if (WINDOWS) {
    if (signal !== 0) spawn.sync("taskkill", ["/pid", String(pid), "/t", "/f"]);
    return false;
  }
  try {
    return process.kill(-pid, signal);
  } catch {
    return false;
  }
}
