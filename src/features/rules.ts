// Presets and bans alone, for a short-lived process that stands in when the one with the session is not there.
import type { StartingCall } from "../runtime/events.ts";
import type { Harness } from "../runtime/harness.ts";
import { readSettings, withoutJudging } from "../runtime/settings.ts";
import { startSession, unenforcedRules } from "../runtime/start.ts";
import type { History } from "../transcript/history.ts";
import { permissions } from "./permissions/feature.ts";
import { ruleWatch } from "./permissions/rule-watch-feature.ts";
import { pins } from "./pins/feature.ts";

const RULE_FEATURES = [ruleWatch, permissions, pins];

export interface RuleContext
  extends Pick<
    Harness,
    "name" | "sessionId" | "place" | "env" | "subagent" | "guardsSubagents" | "pluginSetup" | "isProjectTrusted"
  > {
  /** The session's saved entries. Without them, its own `/jev ban` is not known. */
  readonly history: History;
}

/**
 * Why the rules stop a call, in words for the model. Nothing is judged, sent or added to the session, and the result is
 * taken to reach the model unfiltered. Never rejects: if there are rules and they cannot be loaded, the call is stopped.
 */
export async function refusalByRules(
  { history, ...given }: RuleContext,
  starting: StartingCall,
): Promise<string | undefined> {
  const harness: Harness = {
    ...given,
    env: { ...given.env },
    rewritesResults: false,
    store: { history: () => history, append() {} },
    ui: { tell() {}, card() {}, greet() {} },
    isIdle: () => false,
    model: () => undefined,
    catalogue: () => ({ skills: [], tools: [], dormantTools: [] }),
  };
  try {
    const loaded = withoutJudging(await readSettings(harness, { maintain: false }), "Only the rules are checked.");
    return await (await startSession(harness, loaded, RULE_FEATURES)).beforeCall(starting);
  } catch (error) {
    const refusal = await unenforcedRules(RULE_FEATURES, harness, error);
    return refusal && `[jev] ${refusal}`;
  }
}
