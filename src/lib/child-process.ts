// The only module that starts child processes.
import {
  type ChildProcess,
  type ChildProcessWithoutNullStreams,
  type SpawnOptions,
  type SpawnSyncOptions,
  type SpawnSyncReturns,
  spawn,
  spawnSync,
} from "node:child_process";
import type { Socket } from "node:net";
import { type Env, WINDOWS } from "./surroundings.ts";

/** A server that a program left running holds its pipes open, and is not waited for longer than this. */
export const LINGER_MS = 1000;

/** `code` is null for a program that a signal ended, or that did not start. */
export interface Exit {
  readonly code: number | null;
  readonly signal?: NodeJS.Signals | null;
  /** Why it did not start. */
  readonly error?: Error;
}

export interface Started {
  readonly child: ChildProcess;
  /** Never rejects. */
  readonly exited: Promise<Exit>;
}

/** For a real executable such as Git, which needs no Windows shim. Its three streams are pipes. */
export function startExecutable(program: string, args: readonly string[], env: Env): ChildProcessWithoutNullStreams {
  return spawn(program, args, { env, windowsHide: true });
}

export function runExecutableSync(
  program: string,
  args: readonly string[],
  options: SpawnSyncOptions = {},
): SpawnSyncReturns<Buffer> {
  return spawnSync(program, args, { ...options, encoding: "buffer", windowsHide: true });
}

/**
 * Starts any program, including the `.cmd` shims that npm installs on Windows.
 * With `ownGroup` it leads a process group: Ctrl-C does not reach it, and `signalGroup` reaches all that it starts.
 */
export async function startProgram(
  [program = "", ...args]: readonly string[],
  { ownGroup = false, ...options }: Omit<SpawnOptions, "detached"> & { readonly ownGroup?: boolean },
): Promise<Started> {
  // Loaded on first use, since most sessions start only Git.
  const { default: spawnWithShims } = await import("cross-spawn");
  // On Windows, `detached` would open a console.
  const child = spawnWithShims(program, args, { ...options, detached: ownGroup && !WINDOWS });
  const exited = new Promise<Exit>((resolve) => {
    child.once("exit", (code, signal) => resolve({ code, signal }));
    child.on("error", (error) => resolve({ code: null, error }));
  });
  return { child, exited };
}

/** Signals a program that has its own group, and all that it started. Returns whether any of them may be left. */
export function signalGroup({ child: { pid } }: Pick<Started, "child">, signal: NodeJS.Signals | 0): boolean {
  if (pid === undefined) return false;
  if (WINDOWS) {
    if (signal !== 0) runExecutableSync("taskkill", ["/pid", String(pid), "/t", "/f"]);
    return false;
  }
  try {
    return process.kill(-pid, signal);
  } catch {
    return false;
  }
}

export interface RunOptions {
  readonly cwd: string;
  readonly env: Env;
  /** The program is then stopped, and its `code` is null. */
  readonly limitMs: number;
  /** It does not keep this process alive, Ctrl-C does not reach it, and its stderr is dropped. */
  readonly background?: boolean;
  /** Without a pipe to this process, a background program can finish after this one has quit. */
  readonly output?: "pipe" | "ignore";
}

/** Runs a program to its end, with no input. Its failure, even to start, is in the result. */
export async function runProgram(
  words: readonly string[],
  { cwd, env, limitMs, background = false, output = "pipe" }: RunOptions,
): Promise<Exit & { readonly stdout: string; readonly stderr: string }> {
  const stdio: SpawnOptions["stdio"] = ["ignore", output, background ? "ignore" : output];
  const started = await startProgram(words, { cwd, env, stdio, ownGroup: background, windowsHide: true });
  const { child, exited } = started;
  if (background) for (const handle of [child, child.stdout as Partial<Socket> | null]) handle?.unref?.();
  const printed = { stdout: "", stderr: "" };
  const closed = (["stdout", "stderr"] as const).map((name) => {
    const pipe = child[name]?.setEncoding("utf8").on("error", () => {});
    pipe?.on("data", (text: string) => {
      printed[name] += text;
    });
    return pipe && new Promise((resolve) => pipe.once("close", resolve));
  });

  const exit = await within(limitMs, exited);
  // An install that is asked to stop can still put back what it has moved.
  if (!exit && background) signalGroup(started, "SIGTERM");
  else if (!exit) child.kill("SIGKILL");
  await within(LINGER_MS, Promise.all(closed));
  child.stdout?.destroy();
  child.stderr?.destroy();
  return { code: null, ...exit, ...printed };
}

/** Undefined when the work is late. The wait does not keep this process alive. */
function within<Result>(ms: number, work: Promise<Result>): Promise<Result | undefined> {
  return new Promise((resolve) => {
    const timer = setTimeout(() => resolve(undefined), ms).unref();
    void work.then(resolve).finally(() => clearTimeout(timer));
  });
}
