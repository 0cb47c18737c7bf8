import type { ChildProcess } from "node:child_process";
import { existsSync } from "node:fs";
import { constants } from "node:os";
import { PassThrough, type Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import spawn from "cross-spawn";
import { errorCode } from "../files/read.ts";
import type { Ending } from "./report.ts";

const NEWLINE = 0x0a;
const WINDOWS = process.platform === "win32";
/** How long a cancelled command may clean up before it is killed. */
const GRACE_MS = 2000;
/** A server that the command left running holds its pipes open, and is not waited for. */
const LINGER_MS = 1000;
const MAX_EXTENSIONS = 10;
const POLL_MS = 25;
/** An unfinished line is held back up to this size, so that the other stream does not land in its middle. */
const HELD_BYTES = 64 * 1024;
/** What shells exit with. */
const [CANNOT_RUN, NOT_FOUND, SIGNALLED] = [126, 127, 128];

export interface CommandOptions {
  /** A line for the shell, or a program and its arguments. */
  readonly command: string | readonly string[];
  readonly cwd: string;
  readonly stdin: "inherit" | "ignore";
  /** Stops the command and all that it started. A signal's name as the reason is passed on; the default is SIGTERM. */
  readonly signal: AbortSignal;
  /** Output as it comes, unfinished lines included. */
  onOutput?(chunk: Buffer): void;
}

interface Running {
  /** stdout and stderr, merged line by line. */
  readonly output: Readable;
  /** Never rejects. */
  readonly ended: Promise<Ending>;
}

export function signalExitCode(signal: NodeJS.Signals): number {
  return SIGNALLED + constants.signals[signal];
}

export function startCommand({ command, cwd, stdin, signal, onOutput }: CommandOptions): Running {
  const [program = "", ...args] = [command].flat();
  const shell = typeof command === "string" && (existsSync("/bin/bash") ? "/bin/bash" : true);
  // Detached, it leads a process group of its own, which can be signalled as one.
  const child = spawn(program, args, { cwd, shell, detached: !WINDOWS, stdio: [stdin, "pipe", "pipe"] });
  const output = new PassThrough();
  const pipes = [child.stdout, child.stderr].filter((pipe) => pipe !== null);
  const copied = Promise.all(pipes.map((pipe) => copyLines(pipe, output, onOutput)));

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
      const absent = errorCode(error) === "ENOENT";
      output.write(`${program}: ${absent ? "command not found" : error.message}\n`);
      resolve({ exitCode: absent ? NOT_FOUND : CANNOT_RUN });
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
    const unfinished = (await copied).filter((rest) => rest.length > 0);
    clearTimeout(cutOff);
    output.end(Buffer.concat(unfinished.flatMap((rest, index) => (index > 0 ? [Buffer.of(NEWLINE), rest] : rest))));
    // A command that answers a cancellation with 0 has still not done its job.
    return stopped ? { ...ending, exitCode: ending.exitCode || signalExitCode(stopSignal()), cancelled: true } : ending;
  });
  return { output, ended };
}

/** Resolves to the last line, if it has no end. */
function copyLines(pipe: Readable, output: PassThrough, onOutput: CommandOptions["onOutput"]): Promise<Buffer> {
  let held = Buffer.alloc(0);
  output.on("drain", () => pipe.resume());
  pipe.on("data", (chunk: Buffer) => {
    onOutput?.(chunk);
    const bytes = Buffer.concat([held, chunk]);
    const end = bytes.lastIndexOf(NEWLINE) + 1 || (bytes.length > HELD_BYTES ? bytes.length : 0);
    held = bytes.subarray(end);
    if (end > 0 && !output.write(bytes.subarray(0, end))) pipe.pause();
  });
  return new Promise((resolve) => pipe.on("error", () => {}).once("close", () => resolve(held)));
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
