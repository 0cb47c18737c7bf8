import { delimiter, join } from "node:path";
import { runProgram } from "../../lib/child-process.ts";
import { PACKAGE_FOLDER } from "../../lib/package.ts";
import type { Env, Surroundings } from "../../lib/surroundings.ts";
import { oneLine } from "../../lib/text/terminal.ts";
import { missingPart } from "../launch.ts";

/** An editor's first start on a slow disk takes half a minute. */
const TIMEOUT_MS = 120_000;
/** The end of a program's output says why it failed. */
const QUOTED_CHARS = 300;

/** In a clone, `npx jev` puts the tests' own pi on PATH, and that is not a host that the user runs. */
function withoutOwnBin(env: Env): Env {
  const ours = join(PACKAGE_FOLDER, "node_modules", ".bin");
  const folders = env.PATH?.split(delimiter).filter((folder) => folder !== ours);
  return folders ? { ...env, PATH: folders.join(delimiter) } : env;
}

export async function isOnPath(command: string, around: Surroundings): Promise<boolean> {
  return (await missingPart([command], { ...around, env: withoutOwnBin(around.env) })) === undefined;
}

/** Runs in the home folder, so that no project's settings are loaded. Gives its output, or rejects with the end of what it printed. */
export async function runInHome(
  command: string,
  args: readonly string[],
  { home, env }: Surroundings,
): Promise<string> {
  const options = { cwd: home, env: withoutOwnBin(env), limitMs: TIMEOUT_MS };
  const { code, error, stdout, stderr } = await runProgram([command, ...args], options);
  if (error) throw error;
  if (code === 0) return stdout;
  const output = oneLine(`${stdout} ${stderr}`).slice(-QUOTED_CHARS);
  const ending = code === null ? "was stopped before it finished" : `exited with ${code}`;
  throw new Error(`\`${[command, ...args].join(" ")}\` ${ending}${output && `: ${output}`}`);
}
