import { setImmediate } from "node:timers/promises";
import { SavedCatalogue } from "../../adapters/pi/sessions/catalogue.ts";
import type { Branch } from "../../adapters/pi/sessions/file.ts";
import { installedSkills } from "../../adapters/pi/sessions/installed-skills.ts";
import { PI_VOCABULARY } from "../../adapters/pi/vocabulary.ts";
import { type LoadedConfig, loadConfig } from "../../config/load.ts";
import { findProject } from "../../config/project.ts";
import { VENDORS } from "../../config/providers.ts";
import { createRedactor } from "../../config/redactor.ts";
import { connectJudge } from "../../judge/remote.ts";
import { type RemoteTarget, resolveTarget } from "../../judge/target.ts";
import type { Env, Surroundings } from "../../lib/surroundings.ts";
import { errorMessage } from "../../lib/text/error.ts";
import { oneLine } from "../../lib/text/terminal.ts";
import { Auditor } from "./auditor.ts";
import type { Report } from "./report.ts";

/** Inside a host the audit shares a thread with the screen, so it steps aside about once a frame. */
const SLICE_MS = 15;

export interface AuditedSession {
  readonly cwd: string | undefined;
  readonly branch: Branch;
  readonly tools: ReadonlySet<string>;
  readonly warning?: string;
}

interface AuditOptions extends Surroundings {
  readonly projectTrusted: boolean;
  /** Otherwise the embedded judge answers, and nothing is sent. */
  readonly useJudge: boolean;
  /** Gets one line that is safe to print. */
  readonly warn: (message: string) => void;
}

/** Runs the advisors over a session, whatever `mode` says. Writes nothing. */
export async function audit(session: AuditedSession, options: AuditOptions): Promise<Report> {
  const { home, env, projectTrusted } = options;
  const cwd = session.cwd ?? options.cwd;
  const warn = (message: string): void => options.warn(oneLine(message));
  // The session's own project knows what to redact in it. One saved elsewhere takes the settings in force here.
  const settingsFrom = (await findProject(cwd, home)) ? cwd : options.cwd;
  const loaded = await loadConfig({ cwd: settingsFrom, home, projectTrusted, maintain: false });
  for (const warning of [...loaded.warnings, session.warning ?? []].flat()) warn(warning);

  const { config } = loaded;
  const target = options.useJudge ? remoteTarget(loaded, env) : undefined;
  const redact = createRedactor(config, env);
  const catalogue = new SavedCatalogue({
    skills: await installedSkills({ cwd, home, env }),
    // Their descriptions are not saved.
    tools: [...session.tools].sort().map((name) => ({ name, description: "" })),
  });
  let firstError: unknown;
  const judge = target && connectJudge({ config, env, target, onWarning: warn });
  const onError = (error: unknown): void => {
    firstError ??= error;
  };
  const auditor = new Auditor({
    config,
    place: { cwd, home, vocabulary: PI_VOCABULARY },
    catalogue,
    judge,
    redact,
    onError,
  });
  try {
    let pausedAt = performance.now();
    for await (const entry of session.branch()) {
      await auditor.push(entry);
      if (performance.now() - pausedAt < SLICE_MS) continue;
      await setImmediate();
      pausedAt = performance.now();
    }
    const report = await auditor.finish();
    if (firstError) warn(`Notes may be missing after an internal error: ${redact(errorMessage(firstError))}`);
    return { ...report, judge: target && oneLine(`${target.model} at ${target.endpoint}`) };
  } finally {
    judge?.close();
  }
}

function remoteTarget({ config, valid }: LoadedConfig, env: Env): RemoteTarget {
  // The faulty value may be a redaction.
  if (!valid) throw new Error("Nothing is sent while the settings have a fault. Mend it, or leave out --judge.");
  const target = resolveTarget(config, env);
  if (target.kind === "remote") return target;
  const { selected } = config.provider;
  const mend = selected === "local" ? 'provider.selected is "local"' : `${VENDORS[selected].keyVariable} is not set`;
  throw new Error(`--judge needs a remote judge, but ${mend}. Leave it out to use the embedded one.`);
}
