import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { CHECKOUT } from "./host.ts";
import { scratchEnv } from "./scratch-env.ts";

/** Node's arguments for the built command. Optimising the WebAssembly in `fetch` would cost a third of a short run. */
export const JEV_ARGS = ["--liftoff-only", join(CHECKOUT, "dist/cli.js")];

export interface CliOptions {
  cwd: string;
  home: string;
  /** Added to an environment that inherits nothing but PATH. */
  env?: NodeJS.ProcessEnv;
  stdin?: string | Buffer;
}

export interface CliResult {
  exitCode: number | null;
  stdout: string;
  stderr: string;
}

/** Runs the built `jev` command. It does not block, so a loopback server in the test can answer it. */
export async function jev(args: string[], { cwd, home, env, stdin = "" }: CliOptions): Promise<CliResult> {
  const child = spawn(process.execPath, [...JEV_ARGS, ...args], {
    cwd,
    env: { ...scratchEnv(home), ...env },
  });
  // A command that exits without reading its input closes the pipe.
  child.stdin.on("error", () => {}).end(stdin);
  const [stdout, stderr, [exitCode]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  return { exitCode, stdout, stderr };
}
