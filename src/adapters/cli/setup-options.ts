import { stat } from "node:fs/promises";
import { resolve } from "node:path";
import { Option } from "commander";
import type { Provider } from "../../config/providers.ts";
import { inert } from "../../lib/text/terminal.ts";
import type { SetupMessages } from "../../setup/install.ts";
import { printWarnings } from "./output.ts";

export interface SetupFlags {
  /** True when the flag is given with no folder. */
  readonly project?: string | true;
  readonly provider?: Provider;
  readonly command?: string;
  readonly force?: boolean;
}

export const projectOption = (): Option => new Option("--project [dir]", "the project's folder (default: this one)");

export function projectOf({ project }: SetupFlags): string {
  return resolve(typeof project === "string" ? project : ".");
}

/** Rejects unless the folder exists, so that a mistyped `--project` is reported. */
export async function existingProject(flags: SetupFlags): Promise<string> {
  const project = projectOf(flags);
  if ((await stat(project).catch(() => undefined))?.isDirectory()) return project;
  throw new Error(`${project} is not a folder. Give --project an existing one.`);
}

export function printMessages({ lines, warnings }: SetupMessages): void {
  for (const line of lines) console.log(inert(line));
  printWarnings(warnings.map(inert));
}
