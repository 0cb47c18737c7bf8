import { access, constants, stat } from "node:fs/promises";
import { basename, delimiter, isAbsolute, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { ProviderName } from "../config/routing-file.ts";
import type { Env, Surroundings } from "../lib/surroundings.ts";

/** A program and its arguments. */
export type Launch = readonly [command: string, ...args: string[]];

export interface LaunchChoices {
  /** A `jev` executable to name in place of this copy. */
  readonly command?: string;
  readonly provider?: ProviderName;
}

/** Every bundle is in `dist`. */
export const PACKAGE_FOLDER = resolve(fileURLToPath(new URL("..", import.meta.url)));
const CLI = join(PACKAGE_FOLDER, "dist", "cli.js");

const isPath = (command: string): boolean => basename(command) !== command;

/** This copy of `jev`, by absolute paths: a harness started from a desktop icon has almost nothing on PATH. */
export function ownCommand(env: Env): Launch {
  // Inside a compiled host, `execPath` is the host.
  const runtime = /^(?:node|bun)/i.test(basename(process.execPath)) ? process.execPath : "node";
  return [env.JEV_NODE || runtime, CLI];
}

/** What a harness runs to start the MCP server. */
export function serverLaunch({ command, provider }: LaunchChoices, { cwd, env }: Surroundings): Launch {
  const chosen = command || env.JEV_COMMAND;
  const jev: Launch = chosen ? [isPath(chosen) ? resolve(cwd, chosen) : chosen] : ownCommand(env);
  return [...jev, "mcp", ...(provider ? ["--provider", provider] : [])];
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
