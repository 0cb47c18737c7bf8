import { oneLine } from "../text/terminal.ts";
import { hasConsent } from "./consent.ts";
import { readGlobal } from "./global.ts";
import type { Entry } from "./layer.ts";
import { conflicts, merge } from "./merge.ts";
import { describeProblems, type Problem } from "./problem.ts";
import { findProject, type Project, sortByStanding } from "./project.ts";
import { type Config, configSchema } from "./schema.ts";
import { outline, settingsIn } from "./setting.ts";

interface LoadOptions {
  cwd: string;
  home: string;
  /** The host's verdict. Without it, only a project's redactions apply. */
  projectTrusted: boolean;
  /** Create or migrate the global file. Otherwise nothing is written, and the result is the same. */
  maintain: boolean;
}

export interface LoadedConfig {
  config: Config;
  /** When false, `config.mode` is "off" and every other valid value still holds. */
  valid: boolean;
  /** Safe to print. */
  warnings: string[];
  /** The files that exist, global first. */
  files: string[];
}

interface Contribution {
  entries: Entry[];
  problems: Problem[];
  warning?: string;
}

/** Never rejects: a file that cannot be read or understood becomes a warning. */
export async function loadConfig({ cwd, home, projectTrusted, maintain }: LoadOptions): Promise<LoadedConfig> {
  const [global, project] = await Promise.all([readGlobal(home, maintain), findProject(cwd, home)]);
  const added = project && (await contribution(project, merge(global.layer.entries), home, projectTrusted));
  const entries = [...global.layer.entries, ...(added?.entries ?? [])];
  const config = merge(entries);
  const problems = [...global.layer.problems, ...(added?.problems ?? []), ...conflicts(config, entries)];
  const valid = problems.length === 0;
  return {
    config: valid ? config : { ...config, mode: "off" },
    valid,
    warnings: valid ? [global.warning ?? [], added?.warning ?? []].flat() : [describeProblems(problems)],
    files: [global.onDisk ? global.layer.file : [], project?.layer.file ?? []].flat(),
  };
}

/** What a project's file adds to `user`, the values in force without it. */
export async function contribution(
  project: Project,
  user: object,
  home: string,
  trusted: boolean,
): Promise<Contribution> {
  const { file, entries, problems } = project.layer;
  const { always, ifTrusted, ifConsented, never } = sortByStanding(entries, user);
  if (!trusted) return { entries: always, problems: problems.filter(mayHideRedaction) };

  const consented = await hasConsent(home, project, ifConsented);
  const keys = (ignored: Entry[]): string => ignored.map(({ setting }) => setting.key).join(", ");
  const notices = [
    consented ? [] : `Ignoring ${keys(ifConsented)} until you confirm with /jev trust (or "jev trust" in a terminal).`,
    never.length === 0 ? [] : `Ignoring ${keys(never)}, which only the global file can set.`,
  ].flat();
  return {
    entries: [...always, ...ifTrusted, ...(consented ? ifConsented : [])],
    problems,
    warning: notices.length > 0 ? oneLine(`${file}: ${notices.join(" ")}`) : undefined,
  };
}

/** Faults in an untrusted file matter only where they could cost a redaction. */
function mayHideRedaction({ key }: Problem): boolean {
  return (
    key === undefined || settingsIn(outline(configSchema)).some((one) => one.key === key && one.project === "adds")
  );
}
