import { setImmediate } from "node:timers/promises";
import { type LoadedConfig, loadConfig } from "../../config/load.ts";
import { chosenLogin } from "../../config/login.ts";
import { findProject } from "../../config/project.ts";
import { VENDORS } from "../../config/providers.ts";
import type { Config } from "../../config/schema.ts";
import { type RemoteTarget, resolveTarget } from "../../judge/target.ts";
import type { Env, Surroundings } from "../../lib/surroundings.ts";
import { oneLine } from "../../lib/text/terminal.ts";
import type { SavedSession, SessionArchive } from "../../runtime/archive.ts";
import { playbackHarness } from "../../runtime/playback.ts";
import type { Session } from "../../runtime/session.ts";
import { startSession } from "../../runtime/start.ts";
import type { HistoryItem } from "../../transcript/history.ts";
import { advice } from "../advice/feature.ts";
import { Auditor } from "./auditor.ts";
import { SavedCatalogue } from "./catalogue.ts";
import type { Report } from "./report.ts";

/** Inside a host the audit shares a thread with the screen, so it steps aside about once a frame. */
const SLICE_MS = 15;

export interface AuditOptions extends Surroundings {
  readonly archive: Pick<SessionArchive, "installedSkills">;
  readonly projectTrusted: boolean;
  /** Otherwise the embedded judge answers, and nothing is sent. */
  readonly useJudge: boolean;
  /** Gets one line that is safe to print. */
  readonly warn: (message: string) => void;
  /** Listens to the replay's session. What it returns is given each item, once that has been played. */
  readonly watch?: (session: Session) => (item: HistoryItem) => void;
}

/** Runs the advisors over a session, whatever `mode` says. Writes nothing. */
export async function audit(saved: SavedSession, options: AuditOptions): Promise<Report> {
  const { home, env, projectTrusted } = options;
  const cwd = saved.cwd ?? options.cwd;
  const warn = (message: string): void => options.warn(oneLine(message));
  // The session's own project knows what to redact in it. One saved elsewhere takes the settings in force here.
  const settingsFrom = (await findProject(cwd, home)) ? cwd : options.cwd;
  const loaded = await loadConfig({ cwd: settingsFrom, home, env, projectTrusted, maintain: false });
  for (const warning of [...loaded.warnings, saved.warning ?? []].flat()) warn(warning);

  const target = options.useJudge ? remoteTarget(loaded, env) : undefined;
  const catalogue = new SavedCatalogue({
    skills: await options.archive.installedSkills({ cwd, home, env }, saved.harness),
    // Their descriptions are not saved.
    tools: [...saved.tools].sort().map((name) => ({ name, description: "" })),
  });
  const place = { cwd, home, vocabulary: saved.vocabulary };
  const harness = playbackHarness({ place, env, warn, catalogue: () => catalogue.current });
  const session = await startSession(harness, { ...loaded, config: advising(loaded.config, options.useJudge) }, [
    advice,
  ]);
  try {
    const auditor = new Auditor(session, catalogue);
    const played = options.watch?.(session);
    let pausedAt = performance.now();
    for await (const item of saved.history()) {
      await auditor.push(item);
      played?.(item);
      if (performance.now() - pausedAt < SLICE_MS) continue;
      await setImmediate();
      pausedAt = performance.now();
    }
    return { ...(await auditor.finish()), judge: target && oneLine(`${target.model} at ${target.endpoint}`) };
  } finally {
    await session.close();
  }
}

function advising(config: Config, useJudge: boolean): Config {
  const provider = useJudge ? config.provider : ({ ...config.provider, selected: "local" } as const);
  return { ...config, enabled: true, mode: "advise", provider };
}

function remoteTarget({ config, valid }: LoadedConfig, env: Env): RemoteTarget {
  // The faulty value may be a redaction.
  if (!valid) throw new Error("Nothing is sent while the settings have a fault. Mend it, or leave out --judge.");
  const target = resolveTarget(config, env);
  if (target.kind === "remote") return target;
  const { selected } = config.provider;
  const mend = selected === "local" ? 'provider.selected is "local"' : `${VENDORS[selected].keyVariable} is not set`;
  const login = chosenLogin(config) ? ", and an audit does not use the host's login" : "";
  throw new Error(`--judge needs a remote judge, but ${mend}${login}. Leave it out to use the embedded one.`);
}
