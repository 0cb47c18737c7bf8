import { access, constants, stat } from "node:fs/promises";
import { basename, delimiter, isAbsolute, resolve } from "node:path";
import { type Provider, ROUTER_SPELLING } from "../config/providers.ts";
import { ownCommand } from "../lib/package.ts";
import type { Surroundings } from "../lib/surroundings.ts";

/** A program and its arguments. */
export type Launch = readonly [command: string, ...args: string[]];

export interface LaunchChoices {
  /** A `jev` executable to name in place of this copy. */
  readonly command?: string;
  readonly provider?: Provider;
}

const isPath = (command: string): boolean => basename(command) !== command;

/** What a harness runs to start the MCP server. */
export function serverLaunch({ command, provider }: LaunchChoices, { cwd, env }: Surroundings): Launch {
  const chosen = command || env.JEV_COMMAND;
  const jev: Launch = chosen ? [isPath(chosen) ? resolve(cwd, chosen) : chosen] : ownCommand(env);
  return [...jev, "mcp", ...(provider ? ["--provider", ROUTER_SPELLING[provider]] : [])];
}

async function isFile(path: string, permission: number): Promise<boolean> {
  try {
    await access(path, permission);
    return (await stat(path)).isFile();
  } catch {
    return false;
  }
}

/** The program or script of `launch` that cannot be found, if any. Nothing is run. */
export async function missingPart([command, script]: Launch, { cwd, env }: Surroundings): Promise<string | undefined> {
  // The harness fills in such a variable itself.
  if (/\$\{|\{env:/.test(command)) return undefined;
  const folders = isPath(command) ? [cwd] : (env.PATH ?? process.env.PATH ?? "").split(delimiter);
  const endings = ["", ...(env.PATHEXT?.split(";") ?? [])];
  const candidates = folders.flatMap((folder) => endings.map((ending) => resolve(folder, command + ending)));
  if (!(await Promise.all(candidates.map((path) => isFile(path, constants.X_OK)))).includes(true)) return command;
  return script && isAbsolute(script) && !(await isFile(script, constants.R_OK)) ? script : undefined;
}

/** npx, `pnpm dlx` and bunx delete and replace their downloads without notice. */
export function isTemporary(launch: Launch): boolean {
  return launch.some((part) => /[\\/](?:_npx|dlx|bunx-\d+-[^\\/]+)[\\/]/.test(part));
}
