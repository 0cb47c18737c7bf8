import type { Env } from "../lib/surroundings.ts";
import { oneLine } from "../lib/text/terminal.ts";
import { CONTEXTY_FILE, readOwnContexty } from "./contexty/file.ts";
import { readGlobal } from "./global.ts";
import { hasConsent } from "./grants.ts";
import type { Entry } from "./layer.ts";
import { conflicts, merge } from "./merge.ts";
import { describeProblems, type Problem } from "./problem.ts";
import { findProject, groupByCondition, type Project } from "./project.ts";
import { type Config, configSchema } from "./schema.ts";
import { outline, settingsIn } from "./setting.ts";
import { mergeWithholdingKeys, projectVariables } from "./withheld.ts";

interface LoadOptions {
  cwd: string;
  home: string;
  env?: Env;
  /** Whether the harness trusts the project. If not, only a project's redactions and denials apply. */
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
  /** Faults that may have hidden `acpm.defaultPreset`: its absence must not then be read as "no preset". */
  presetProblems: Problem[];
  /** The files that exist, global first. */
  files: string[];
}

interface Contribution {
  entries: Entry[];
  problems: Problem[];
  warning?: string;
}

/** Never rejects: a file that cannot be read or understood becomes a warning. */
export async function loadConfig(options: LoadOptions): Promise<LoadedConfig> {
  const { cwd, home, env = process.env, projectTrusted, maintain } = options;
  const [global, project, ownContexty, projectContexty, variables] = await Promise.all([
    readGlobal(home, maintain),
    findProject(cwd, home),
    readOwnContexty(home),
    findProject(cwd, home, CONTEXTY_FILE),
    projectVariables({ cwd, home, env }),
  ]);
  const own = [ownContexty, global.layer].flatMap((layer) => layer?.entries ?? []);
  const [addedByContexty, added] = await Promise.all(
    [projectContexty, project].map((one) => one && contribution(one, merge(own), home, projectTrusted)),
  );
  const projects = [addedByContexty, added].flatMap((one) => one?.entries ?? []);
  const config = mergeWithholdingKeys(own, projects);
  if (variables.length > 0) config.projectVariables = variables;
  const fatal = [...global.layer.problems, ...(added?.problems ?? []), ...conflicts(config, [...own, ...projects])];
  // A contexty.config.json holds no redaction, so its faults need not stop judging.
  const minor = [ownContexty, addedByContexty].flatMap((one) => one?.problems ?? []);
  const valid = fatal.length === 0;
  return {
    config: valid ? config : { ...config, mode: "off" },
    valid,
    warnings: [
      valid ? [global.warning, added?.warning] : describeProblems(fatal),
      minor.length > 0 ? describeProblems(minor, "The other settings still apply.") : undefined,
      addedByContexty?.warning,
      variables.map(
        (name) =>
          `Ignoring ${name}, which this project's .env names. To use that server, make it the judge's "endpoint".`,
      ),
    ]
      .flat()
      .filter((warning) => warning !== undefined),
    presetProblems: [...fatal, ...minor].filter(({ key }) => key === undefined || key.startsWith("acpm")),
    files: [global.onDisk ? global.layer : undefined, ownContexty, project?.layer, projectContexty?.layer].flatMap(
      (layer) => layer?.file ?? [],
    ),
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
  const { always, ifTrusted, ifConsented, never } = groupByCondition(entries, user);
  if (!trusted) return { entries: always, problems: problems.filter(mayHideRestriction) };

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

/** Faults in an untrusted file matter only where they could cost a redaction or a denial. */
function mayHideRestriction({ key }: Problem): boolean {
  return (
    key === undefined ||
    settingsIn(outline(configSchema)).some(
      (one) => `${one.key}.`.startsWith(`${key}.`) && (one.project === "adds" || one.restrictsWhenUnset),
    )
  );
}
