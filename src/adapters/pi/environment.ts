import { type Env, isSwitchedOn } from "../../lib/surroundings.ts";
import type { Harness } from "../../runtime/harness.ts";
import type { Host } from "./api.ts";
import type { Entry } from "./entries.ts";

/** `--offline` sets the first; senpi and OmO also read their own. */
const OFFLINE_VARIABLES = ["PI_OFFLINE", "SENPI_OFFLINE", "OMO_OFFLINE"];

export function isOffline(env: Env): boolean {
  return OFFLINE_VARIABLES.some((name) => isSwitchedOn(env[name]));
}

/** senpi says when a session is a subagent's, omp opens one with an entry of its own, and OmO marks a child's process. */
export function subagentKind(host: Host, branch: readonly Entry[]): Harness["subagent"] {
  if (host.sessionKind === "worker" || branch.some(({ type }) => type === "session_init")) return "parent's process";
  return isSwitchedOn(process.env.OMO_SENPI_TASK_RPC_CHILD) ? "own process" : undefined;
}

/** What the user types to run this host. Hosts give their process that name. */
export function hostName(): string {
  return (process.env.OMO_NATIVE ? undefined : process.title.match(/^(senpi|pi)\b/)?.[0]) ?? "omo";
}

/** omp alone hands extensions its `zod`. */
export function isOmp(host: Host): boolean {
  return "zod" in host;
}

/** Only senpi, and so OmO, can set a model for one session. */
export function isSenpi(host: Host): boolean {
  return host.setSessionModel !== undefined;
}
