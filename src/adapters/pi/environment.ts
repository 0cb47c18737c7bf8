import type { Env } from "../../lib/surroundings.ts";
import type { Session } from "../../runtime/session.ts";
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

/** A subagent in its parent's process. senpi says so, and omp opens such a session with an entry of its own. */
export function isWorker({ host, context }: Pick<Session, "host" | "context">): boolean {
  return (
    host.sessionKind === "worker" || context.sessionManager.getBranch().some(({ type }) => type === "session_init")
  );
}

/** OmO also runs subagents in processes of their own. */
export function isSubagent(session: Pick<Session, "host" | "context">): boolean {
  return isSwitchedOn(process.env.OMO_SENPI_TASK_RPC_CHILD) || isWorker(session);
}

/** omp alone hands extensions its `zod`. */
export function isOmp(host: Host): boolean {
  return "zod" in host;
}

/** Only senpi, and so OmO, can set a model for one session. */
export function isSenpi(host: Host): boolean {
  return host.setSessionModel !== undefined;
}
