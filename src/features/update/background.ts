import { once } from "node:events";
import type { Socket } from "node:net";
import { text } from "node:stream/consumers";
import type { Env } from "../../lib/surroundings.ts";

interface Job {
  readonly cwd: string;
  readonly env: Env;
  readonly limitMs: number;
  /** Without a pipe to this process, a command can finish after the host has quit. */
  readonly output: "pipe" | "ignore";
}

/** Runs a command without keeping this process alive. Resolves to its output, or to undefined if it fails. */
export async function runInBackground(
  [program = "", ...args]: readonly string[],
  { cwd, env, limitMs, output }: Job,
): Promise<string | undefined> {
  const { default: spawn } = await import("cross-spawn");
  // In a group of its own, Ctrl-C cannot cut an install short. On Windows that would open a console.
  const detached = process.platform !== "win32";
  const child = spawn(program, args, { cwd, env, detached, windowsHide: true, stdio: ["ignore", output, "ignore"] });
  child.unref();
  (child.stdout as Partial<Socket> | null)?.unref?.();
  try {
    const signal = AbortSignal.timeout(limitMs);
    const [[code], printed] = await Promise.all([once(child, "close", { signal }), child.stdout && text(child.stdout)]);
    return code === 0 ? (printed ?? "") : undefined;
  } catch {
    if (child.pid !== undefined && child.exitCode === null) process.kill(detached ? -child.pid : child.pid);
    return undefined;
  }
}
