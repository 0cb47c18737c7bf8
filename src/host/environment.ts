import type { Env } from "../judge/target.ts";
import type { Host } from "./api.ts";

/** `--offline` sets the first; senpi and OmO also read their own. */
const OFFLINE_VARIABLES = ["PI_OFFLINE", "SENPI_OFFLINE", "OMO_OFFLINE"];

/** Whether a switch in the environment is on. A value that we don't know counts, as each switch asks for less. */
export function isSwitchedOn(value: string | undefined): boolean {
  return !/^(0|false|no|off|)$/i.test(value?.trim() ?? "");
}

export function isOffline(env: Env): boolean {
  return OFFLINE_VARIABLES.some((name) => isSwitchedOn(env[name]));
}

/** OmO runs a subagent in a process of its own, or as a worker in a shared host. */
export function isSubagent(host: Pick<Host, "sessionKind">, env: Env): boolean {
  return host.sessionKind === "worker" || isSwitchedOn(env.OMO_SENPI_TASK_RPC_CHILD);
}
