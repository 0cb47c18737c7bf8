import { chosenLogin } from "../../config/login.ts";
import { sameOrigin, VENDORS } from "../../config/providers.ts";
import type { Config } from "../../config/schema.ts";
import { resolveTarget } from "../../judge/target.ts";
import type { Env } from "../../lib/surroundings.ts";
import { type CheckResult, fault } from "../doctor/check.ts";
import { tryJudge } from "../doctor/live-check.ts";
import type { JudgeChoice, Settings } from "./plan.ts";
import { valueProblem } from "./settings.ts";

/** Several times the longest key that a vendor issues. */
const MAX_KEY_CHARS = 4096;

export function keyProblem(key: string): string | undefined {
  const isOneWord = /^[!-~]+$/.test(key) && key.length <= MAX_KEY_CHARS;
  return isOneWord ? undefined : "expected a key: one line of ASCII, with no spaces";
}

export function endpointProblem(endpoint: string): string | undefined {
  const problem = valueProblem("provider.jev_compatible.endpoint", endpoint);
  if (problem !== undefined || endpoint === "") return problem;
  const { username, password, search } = new URL(endpoint);
  return username || password || search ? "expected a URL with no password or query; give a key separately" : undefined;
}

/** `config` as it would be with this judge. */
export function withJudge(config: Config, { selected, endpoint, model, key, login }: JudgeChoice): Config {
  if (selected === "local") return { ...config, provider: { ...config.provider, selected, hostLogin: "none" } };
  const saved = config.provider[selected];
  const origin = (url: string | undefined): string => url || VENDORS[selected].endpoint;
  // A saved key was meant for the server saved with it.
  const hasMoved = endpoint !== undefined && !sameOrigin(origin(endpoint), origin(saved.endpoint));
  const entry = {
    endpoint: endpoint ?? saved.endpoint,
    model: model ?? saved.model,
    apiKey: key ?? (hasMoved ? "" : saved.apiKey),
  };
  // A change of model alone keeps the login.
  const keepsLogin = chosenLogin(config) === selected && endpoint === undefined && key === undefined;
  const hostLogin = login || keepsLogin ? VENDORS[selected].login : "none";
  const provider = { ...config.provider, selected, hostLogin, [selected]: entry } as const;
  return { ...config, provider, login: login ?? config.login };
}

export function judgeSettings(config: Config, choice: JudgeChoice): Settings {
  const { selected } = choice;
  const { provider } = withJudge(config, choice);
  const entry = selected === "local" ? {} : provider[selected];
  return {
    "provider.selected": selected,
    "provider.hostLogin": provider.hostLogin,
    ...Object.fromEntries(Object.entries(entry).map(([name, value]) => [`provider.${selected}.${name}`, value])),
  };
}

export function describeJudge(config: Config, env: Env): string {
  const target = resolveTarget(config, env);
  if (target.kind === "local") return "the embedded judge, which sends nothing";
  return `${target.model} at ${target.endpoint}, key: ${target.keySource}`;
}

/** An error among the results means that the choice should not be saved. */
export async function checkJudge(config: Config, choice: JudgeChoice, env: Env): Promise<CheckResult[]> {
  if (choice.selected === "local") return [];
  const candidate = withJudge(config, choice);
  const target = resolveTarget(candidate, env);
  if (choice.login?.isSignedIn && !(target.kind === "remote" && target.usesLogin)) {
    const { name, endpointVariable } = VENDORS[choice.selected];
    return [
      fault(`a login goes only to ${name}, and ${endpointVariable} names another server`, "Unset that variable."),
    ];
  }
  if (target.kind === "local" && target.why !== "signed-out") {
    const mend = `Set ${VENDORS[choice.selected].keyVariable}, or give one with --key-env NAME or --key-stdin.`;
    return [fault(`${choice.selected} has no key`, mend)];
  }
  const results = await tryJudge(candidate, env);
  // The usual advice names the apiKey setting, but a key that was just typed is not saved there yet.
  const isTyped = choice.key !== undefined;
  return results.map((one) =>
    one.status === "error" && isTyped ? fault(one.detail, one.mend.replace("its apiKey setting", "the key")) : one,
  );
}

export const hasFailed = (results: readonly CheckResult[]): boolean => results.some(({ status }) => status === "error");
