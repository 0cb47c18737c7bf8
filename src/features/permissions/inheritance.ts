import * as z from "zod";
import { parseAs } from "../../lib/files/parse.ts";

/** Set by a session for the processes that it starts. */
const VARIABLE = "JEV_ACPM_PARENT";
const inheritedSchema = z.object({ pid: z.int(), file: z.string(), preset: z.string() });

export type InheritedPreset = z.output<typeof inheritedSchema>;

/** The preset of the session that started this process. A worker shares its parent's process. */
export function inheritedPreset(env: NodeJS.ProcessEnv, isWorker = false): InheritedPreset | undefined {
  const inherited = parseAs(inheritedSchema, env[VARIABLE]);
  return isWorker || inherited?.pid !== process.pid ? inherited : undefined;
}

/** With no preset, takes back an earlier one. */
export function passToSubagents(env: NodeJS.ProcessEnv, active: Omit<InheritedPreset, "pid"> | undefined): void {
  if (active) env[VARIABLE] = JSON.stringify({ pid: process.pid, ...active });
  else delete env[VARIABLE];
}
