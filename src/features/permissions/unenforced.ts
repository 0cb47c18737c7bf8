import { existsSync } from "node:fs";
import { homedir } from "node:os";
import type { HostContext } from "../../adapters/pi/api.ts";
import { findFolder } from "../../config/contexty/folder.ts";
import { errorMessage } from "../../lib/text/error.ts";
import type { Session } from "../../runtime/session.ts";
import { ProjectFiles } from "../pins/files/project-files.ts";
import { savedBans } from "../pins/pins-and-bans.ts";
import { HeldRules } from "./held.ts";
import { inheritedPreset } from "./inheritance.ts";
import { findPresetsFile } from "./store.ts";

/** Why no tool may run, now that what enforces presets and bans has failed to start. Undefined where there are none. */
export async function unenforcedRules(context: HostContext, error: unknown): Promise<string | undefined> {
  if (!(await hasRules(context).catch(() => true))) return undefined;
  return `No tool runs, since Jev could not load your presets and bans: ${errorMessage(error)}. Reload, or start a new session.`;
}

/** Stops every tool of such a session. False, and nothing is stopped, where there are no rules. */
export async function failClosed(session: Session, error: unknown): Promise<boolean> {
  const refusal = await unenforcedRules(session.context, error);
  if (refusal === undefined) return false;
  session.guards.push({ name: "permission preset", onError: "block", objection: async () => `[jev] ${refusal}` });
  session.readFilters.push(() => false);
  session.warnOnce(refusal);
  return true;
}

async function hasRules({ cwd, sessionManager }: HostContext): Promise<boolean> {
  const place = { cwd, home: homedir() };
  return (
    inheritedPreset(process.env, true) !== undefined ||
    existsSync(await findPresetsFile(cwd)) ||
    existsSync(new ProjectFiles(await findFolder(place)).bans.path) ||
    (await new HeldRules(place, sessionManager.getSessionId()).read()).length > 0 ||
    (savedBans(sessionManager.getBranch())?.bans.length ?? 0) > 0
  );
}
