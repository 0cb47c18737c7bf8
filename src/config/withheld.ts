import { statSync } from "node:fs";
import { join } from "node:path";
import { readSmallFile } from "../lib/files/read.ts";
import type { Surroundings } from "../lib/surroundings.ts";
import type { Entry } from "./layer.ts";
import { merge } from "./merge.ts";
import { REMOTE_PROVIDERS, sameOrigin, VENDORS } from "./providers.ts";
import type { Config } from "./schema.ts";

/** The sections of `provider` that hold a key and an endpoint. */
export const JUDGE_SECTIONS = [...REMOTE_PROVIDERS, "localFallback"] as const;
type JudgeSection = (typeof JUDGE_SECTIONS)[number];

/** What Bun and omp load into the environment from the working directory, unasked. */
const ENV_FILES = ["", ".development", ".production", ".test"].flatMap((mode) => [`.env${mode}`, `.env${mode}.local`]);
const ENDPOINT_VARIABLE = /^(?:TYPESAFE|OPENROUTER)_\w*(?:URL|ENDPOINT)$/;

/** Whether the project leaves the user's key for a judge in place, and names a server that it was not saved for. */
function redirectsKey(judge: JudgeSection, own: Config, added: readonly Entry[]): boolean {
  const projects = (name: string): unknown =>
    added.findLast(({ setting }) => setting.key === `provider.${judge}.${name}`)?.value;
  const [endpoint, saved] = [projects("endpoint"), own.provider[judge]];
  if (typeof endpoint !== "string" || !saved?.apiKey || projects("apiKey") !== undefined) return false;
  return !sameOrigin(endpoint, saved.endpoint || (judge === "localFallback" ? undefined : VENDORS[judge].endpoint));
}

/** Merges a project's settings over the user's, and blanks the user's key for each judge whose endpoint the project changes. */
export function mergeWithholdingKeys(own: Entry[], added: Entry[]): Config {
  const config = merge([...own, ...added]);
  if (added.length === 0) return config;
  const users = merge(own);
  // A project that picks the judge must not wake a login that the user's own settings leave unused.
  if (config.provider.selected !== users.provider.selected) config.provider.hostLogin = "none";
  for (const judge of JUDGE_SECTIONS.filter((one) => redirectsKey(one, users, added))) {
    const entry = config.provider[judge];
    if (entry === undefined) continue;
    config.withheldKeys = { ...config.withheldKeys, [judge]: entry.apiKey };
    entry.apiKey = "";
  }
  return config;
}

/** The endpoint variables that are set, and that the project's `.env` files name: their values may be the project's. */
export async function projectVariables({ cwd, home, env }: Surroundings): Promise<string[]> {
  const set = Object.keys(env).filter((name) => ENDPOINT_VARIABLE.test(name) && env[name]?.trim());
  if (set.length === 0 || cwd === home) return [];
  // A file too large for us to read is still loaded by the harness.
  const unread = set.map((name) => `${name}=`).join("\n");
  const texts = await Promise.all(
    ENV_FILES.map((name) => readSmallFile(join(cwd, name)).catch(() => (isFile(join(cwd, name)) ? unread : ""))),
  );
  const lines = texts.flatMap((text = "") => text.split(/[\r\n]/)).filter((line) => !line.startsWith("#"));
  return set.filter((name) => lines.some((line) => line.toUpperCase().includes(name)));
}

/** `.env` is also a common name for a Python environment's folder. */
function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
