import { permissions } from "../../features/permissions/feature.ts";
import { ruleWatch } from "../../features/permissions/rule-watch-feature.ts";
import { prune } from "../../features/prune/feature.ts";
import { recall } from "../../features/prune/recall.ts";
import { review } from "../../features/review/feature.ts";
import { codeSearch } from "../../features/search/feature.ts";
import { logError } from "../../lib/debug/log.ts";
import type { HarnessTool } from "../../runtime/harness.ts";
import { readSettings } from "../../runtime/settings.ts";
import { startSession } from "../../runtime/start.ts";
import { OpenCodeHarness } from "./harness.ts";
import type { Program } from "./program.ts";

/** The features that offer a tool, and what they need in order to start. */
const WITH_TOOLS = [ruleWatch, permissions, codeSearch, recall, prune, review];

/**
 * The tools that a session would offer under the present settings. OpenCode wants them as the plugin loads, so a
 * session that says and saves nothing is started to find out. Never rejects.
 */
export async function offeredTools(program: Program): Promise<HarnessTool[]> {
  try {
    const harness = new OpenCodeHarness({ ...program, show: async () => undefined }, "no-session");
    const session = await startSession(harness, await readSettings(harness, { maintain: false }), WITH_TOOLS);
    await session.close();
    return [...harness.tools.values()];
  } catch (error) {
    logError("the list of tools", error);
    return [];
  }
}
