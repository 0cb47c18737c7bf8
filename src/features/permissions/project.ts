import { homedir } from "node:os";
import type { LoadedConfig } from "../../config/load.ts";
import { parseAction } from "../../evidence/action.ts";
import { NO_HARNESS } from "../../evidence/vocabulary.ts";
import { inheritedPreset } from "./inheritance.ts";
import { Permissions } from "./permissions.ts";

/** The rules for a command outside a session. One that an agent runs gets that agent's preset. */
export function projectPermissions(cwd: string, loaded: LoadedConfig, home = homedir()): Promise<Permissions> {
  return Permissions.load({
    place: { cwd, home, vocabulary: NO_HARNESS },
    loaded,
    inherited: inheritedPreset(process.env),
  });
}

/** For a search. Rejects with the reason when no file at all may be read, which would look like "no match". */
export async function projectReadFilter(
  cwd: string,
  loaded: LoadedConfig,
  home?: string,
): Promise<(path: string) => boolean> {
  const permissions = await projectPermissions(cwd, loaded, home);
  const call = { id: "", tool: "jev_code_search", input: {} };
  const objection = permissions.objection(call, { ...parseAction(call, permissions.place), reads: [] });
  if (objection) throw new Error(objection.reason);
  return (path) => permissions.mayRead(path);
}
