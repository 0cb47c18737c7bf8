import { CONTEXTY_FILE, readOwnContexty } from "../../config/contexty/file.ts";
import { readGlobal } from "../../config/global.ts";
import { type Grant, grantFor, hasConsent } from "../../config/grants.ts";
import type { Entry } from "../../config/layer.ts";
import { merge } from "../../config/merge.ts";
import { describeProblems } from "../../config/problem.ts";
import { findProject, groupByCondition } from "../../config/project.ts";
import { ROUTER_SPELLING } from "../../config/providers.ts";
import { ROUTING_FILE, readOwnRouting, redirectedProviders, routingBaseline } from "../../config/routing-file.ts";
import type { Config } from "../../config/schema.ts";
import { JUDGE_SECTIONS, mergeWithholdingKeys, projectVariables } from "../../config/withheld.ts";
import { fallbackTarget, resolveTarget } from "../../judge/target.ts";
import type { Env } from "../../lib/surroundings.ts";
import { oneLine } from "../../lib/text/terminal.ts";
import { findTrackedPins } from "../pins/files/consent.ts";

interface ProjectReview {
  /** The project's config file or files, safe to print. */
  file: string;
  /** The settings that need consent, one a line, safe to print. Empty when none does. */
  lines: string[];
  consented: boolean;
  /** Set when the file is invalid: the user should mend it before consenting. */
  problem?: string;
  /** What `grantConsent` stores for each file: the values shown, even if the file changes while the user reads them. */
  grants: Grant[];
}

/** Covers all of a project's settings files. Undefined when it has none. Only reads, and never rejects. */
export async function reviewProject(place: {
  cwd: string;
  home: string;
  env?: Env;
}): Promise<ProjectReview | undefined> {
  const { cwd, home, env = process.env } = place;
  const [global, ownContexty, ownRouting, plugin, contexty, routing, pins] = await Promise.all([
    readGlobal(home, false),
    readOwnContexty(home),
    readOwnRouting(home),
    findProject(cwd, home),
    findProject(cwd, home, CONTEXTY_FILE),
    findProject(cwd, home, ROUTING_FILE),
    findTrackedPins({ cwd, home }),
  ]);
  const own = [...(ownContexty?.entries ?? []), ...global.layer.entries];
  const config = merge(own);
  const files = [
    plugin ? { project: plugin, user: config } : [],
    contexty ? { project: contexty, user: config } : [],
    routing ? { project: routing, user: routingBaseline(ownRouting, config) } : [],
    pins ? { project: pins, user: {} } : [],
  ]
    .flat()
    .map(({ project, user }) => ({ project, needed: groupByCondition(project.layer.entries, user).ifConsented }));
  if (files.length === 0) return undefined;
  const asking = files.filter(({ needed }) => needed.length > 0);
  // A fault in another file costs only its own value, so it does not stand in the way of consent.
  const problems = plugin?.layer.problems ?? [];
  const consents = await Promise.all(asking.map(({ project, needed }) => hasConsent(home, project, needed)));
  const allowed: Config = {
    ...mergeWithholdingKeys(own, plugin?.layer.entries ?? []),
    projectVariables: await projectVariables({ cwd, home, env }),
  };
  const keys = new Map<string, string>([
    ...JUDGE_SECTIONS.map(
      (judge) => [`provider.${judge}.endpoint`, keySentTo(judge, allowed, plugin?.layer.entries, env)] as const,
    ),
    ...redirectedProviders(ownRouting, routing?.layer.entries ?? []).map(
      (name) => [`providers.${ROUTER_SPELLING[name]}.endpoint_env`, NO_KEY] as const,
    ),
  ]);
  const withKey = (entry: Entry): string => [describe(entry), keys.get(entry.setting.key) ?? []].flat().join(" ");
  return {
    file: oneLine((asking.length > 0 ? asking : files).map(({ project }) => project.layer.file).join(" and ")),
    lines: asking.flatMap(({ needed }) => needed.map(withKey)),
    consented: consents.every(Boolean),
    problem: problems.length > 0 ? describeProblems(problems) : undefined,
    grants: files.map(({ project, needed }) => grantFor(home, project, needed)),
  };
}

const NO_KEY = "(gets your requests, and no key of yours)";

/** Asks the rules that will pick the key, so that the dialog cannot promise otherwise. */
function keySentTo(
  judge: (typeof JUDGE_SECTIONS)[number],
  config: Config,
  added: Entry[] | undefined,
  env: Env,
): string {
  const target =
    judge === "localFallback"
      ? fallbackTarget(config)
      : resolveTarget({ ...config, provider: { ...config.provider, selected: judge } }, env);
  if (target?.kind !== "remote" || target.key === undefined) return NO_KEY;
  if (target.keySource !== "config") return `(gets your requests, and your ${target.keySource})`;
  const isProjects = added?.some(({ setting }) => setting.key === `provider.${judge}.apiKey`);
  return `(gets your requests, and ${isProjects ? "the project's key" : "the key that you saved for this server"})`;
}

function describe({ setting, value }: Entry): string {
  if (setting.secret && value !== "") return `${setting.key} = (hidden)`;
  // Escaping everything but ASCII also exposes look-alike letters in a host name.
  const shown = JSON.stringify(withoutCredentials(value)).replace(
    /[^ -~]/gu,
    (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`,
  );
  return `${setting.key} = ${shown}`;
}

/** Shows a URL as it will be dialled: `https://trusted.example@other.example` goes to other.example. */
function withoutCredentials(value: unknown): unknown {
  if (typeof value !== "string" || !/^https?:/i.test(value) || !URL.canParse(value)) return value;
  const { origin, pathname, search } = new URL(value);
  return `${origin}${pathname === "/" ? "" : pathname}${search && "?(hidden)"}`;
}
