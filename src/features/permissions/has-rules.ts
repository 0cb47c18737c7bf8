import { existsSync } from "node:fs";
import { findFolder } from "../../config/contexty/folder.ts";
import type { Harness } from "../../runtime/harness.ts";
import { projectBans, savedBans } from "./ban-lists.ts";
import { HeldRules } from "./held.ts";
import { inheritedPreset } from "./inheritance.ts";
import { findPresetsFile } from "./store.ts";

/** Whether this session has any preset or ban. It reads as little as it can, since it is asked after a failure. */
export async function hasRules({ place, env, sessionId, store }: Harness): Promise<boolean> {
  return (
    inheritedPreset(env, true) !== undefined ||
    existsSync(await findPresetsFile(place.cwd)) ||
    existsSync(projectBans(await findFolder(place)).path) ||
    (await new HeldRules(place, sessionId).read()).length > 0 ||
    (savedBans(store.history())?.bans.length ?? 0) > 0
  );
}
