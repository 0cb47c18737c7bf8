import { basename } from "node:path";
import type { Redact } from "../../lib/redaction/redact.ts";
import type { SavedSession } from "../../runtime/archive.ts";
import { type AuditOptions, audit } from "../audit/audit.ts";
import type { Restrictions } from "../permissions/enforcer.ts";
import { shownPath } from "./call-events.ts";
import type { PageSession } from "./data.ts";
import { keyOfChoices, Protection, rulesOf } from "./protection.ts";
import { screen, screenName } from "./screen.ts";
import { Timeline } from "./timeline.ts";

export const FAULTY_SETTINGS = "What to redact is unknown while the settings have a fault. Mend it, and try again.";

/** `redact` and `rules` are those of the folder where the report is asked for. The session's project adds its own. */
export interface ReadOptions extends Omit<AuditOptions, "useJudge" | "watch"> {
  readonly redact: Redact;
  readonly rules: readonly Restrictions[];
  /** For a subagent, the rules of the sessions that may have started it. */
  readonly parentRules: readonly Restrictions[];
}

interface SessionAndRules {
  readonly session: PageSession;
  readonly ownRules: readonly Restrictions[];
  readonly choicesKey: string | undefined;
}

/** Replays a session as an audit does. Rejects if what must be kept out of the page cannot be known. */
export async function readSession(saved: SavedSession, options: ReadOptions): Promise<SessionAndRules> {
  const timeline = await replay(saved, options);
  const { session, entries, origins, redact } = timeline;
  const { place, loaded } = session;
  const ownRules = await rulesOf(place, { loaded, env: options.env }, entries);
  // In the same folder, the session's rules include the others.
  const rules = place.cwd === options.cwd ? ownRules : [...ownRules, ...options.rules];
  const protection = new Protection([...rules, ...options.parentRules], entries);
  const requests = await screen(timeline.finish(), {
    redact,
    protection,
    isCovered(quoting) {
      const origin = origins.get(quoting);
      return origin !== undefined && protection.covers(origin);
    },
  });
  const shown: PageSession = {
    path: screenName(shownPath(saved.path ?? "", options), redact),
    project: screenName(basename(place.cwd), redact),
    harness: saved.harness ?? "",
    isSubagent: saved.isSubagent ?? false,
    hasRecords: entries.length > 0,
    copiedRequests: 0,
    requests,
    context: timeline.context.points,
  };
  return { session: shown, ownRules, choicesKey: keyOfChoices(place, entries) };
}

async function replay(saved: SavedSession, options: ReadOptions): Promise<Timeline> {
  let timeline: Timeline | undefined;
  await audit(saved, {
    ...options,
    useJudge: false,
    watch(session) {
      timeline = new Timeline(session, (text) => options.redact(session.redact(text)));
      return timeline.add.bind(timeline);
    },
  });
  if (!timeline?.session.loaded.valid) throw new Error(FAULTY_SETTINGS);
  return timeline;
}
