import { Console } from "node:console";
import { Readable, Writable } from "node:stream";
import { vi } from "vitest";
import { commandsFor } from "../../src/adapters/cli/commands.ts";
import { runCommandLine } from "../../src/adapters/cli/program.ts";
import type { CliOptions, CliResult } from "./cli.ts";
import { scratchEnv } from "./scratch-env.ts";

let last: Promise<unknown> = Promise.resolve();

/**
 * Runs `jev` from its source, which spares a third of a second. Calls take turns, since each borrows this process's
 * folder, environment and streams. Start the real one for signals, for `mcp`, and where it must find its own package.
 */
export function jevInProcess(args: string[], options: CliOptions): Promise<CliResult> {
  const result = last.then(() => run(args, options));
  last = result.catch(() => {});
  return result;
}

async function run(args: string[], { cwd, home, env, stdin = "" }: CliOptions): Promise<CliResult> {
  const printed = { stdout: "", stderr: "" };
  const [stdout, stderr] = ["stdout", "stderr"].map(
    (name) =>
      new Writable({
        write(chunk, _encoding, done) {
          printed[name] += chunk;
          done();
        },
      }),
  );
  const { log, error } = new Console({ stdout, stderr });
  const spies = [
    vi.spyOn(process, "stdin", "get").mockReturnValue(Readable.from([Buffer.from(stdin)]) as never),
    vi.spyOn(process, "stdout", "get").mockReturnValue(stdout as never),
    vi.spyOn(process, "stderr", "get").mockReturnValue(stderr as never),
    vi.spyOn(console, "log").mockImplementation(log),
    vi.spyOn(console, "error").mockImplementation(error),
  ];
  const before = { argv: process.argv, cwd: process.cwd(), env: { ...process.env } };
  try {
    process.argv = [process.execPath, "jev", ...args];
    process.chdir(cwd);
    setEnv({ ...scratchEnv(home), ...env });
    await runCommandLine(commandsFor(args[0]));
    return { exitCode: Number(process.exitCode ?? 0), ...printed };
  } finally {
    process.exitCode = undefined;
    process.argv = before.argv;
    process.chdir(before.cwd);
    setEnv(before.env);
    for (const spy of spies) spy.mockRestore();
  }
}

/** In place, since `homedir` reads the real environment. */
function setEnv(env: NodeJS.ProcessEnv): void {
  for (const name of Object.keys(process.env)) delete process.env[name];
  for (const [name, value] of Object.entries(env)) if (value !== undefined) process.env[name] = value;
}
