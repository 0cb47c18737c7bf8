import { homedir } from "node:os";
import { type LoadedConfig, loadConfig } from "../src/config/load.ts";
import { createRedactor } from "../src/config/redactor.ts";
import { type Config, defaultConfig } from "../src/config/schema.ts";
import { connectJudge, type RemoteJudge } from "../src/judge/remote.ts";
import { resolveTarget } from "../src/judge/target.ts";
import type { Env } from "../src/lib/surroundings.ts";

export interface Judging {
  readonly name: string;
  readonly config: Config;
  readonly env: Env;
  readonly judge: RemoteJudge | undefined;
  readonly redact: (text: string) => string;
}

export function embeddedJudging(): Judging {
  const config = defaultConfig();
  return { name: "the embedded judge", config, env: {}, judge: undefined, redact: createRedactor(config, {}) };
}

/** The user's own judge, with default settings otherwise. Throws if they have none. */
export async function configuredJudging(): Promise<Judging> {
  const { env } = process;
  const loaded = await loadConfig({ cwd: homedir(), home: homedir(), projectTrusted: false, maintain: false });
  const config = { ...defaultConfig(), provider: loaded.config.provider };
  const target = resolveTarget(config, env);
  if (!loaded.valid) throw new Error(loaded.warnings.join("\n"));
  if (target.kind !== "remote") throw new Error("--judge needs a key or an endpoint: see docs/judges.md.");
  const judge = connectJudge({ config, env, target, onWarning: console.error });
  return { name: `${target.model} at ${target.endpoint}`, config, env, judge, redact: createRedactor(config, env) };
}

/** Settings that come from no file. */
export function asLoaded(config: Config): LoadedConfig {
  return { config, valid: true, warnings: [], presetProblems: [], files: [] };
}
