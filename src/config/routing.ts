import { resolve } from "node:path";
import * as z from "zod";
import type { Surroundings } from "../lib/surroundings.ts";
import { oneLine } from "../lib/text/terminal.ts";
import { readGlobal } from "./global.ts";
import { readLayer } from "./layer.ts";
import { contribution, type LoadedConfig, loadConfig } from "./load.ts";
import { merge, mergeAs } from "./merge.ts";
import { describeProblems } from "./problem.ts";
import { findProject, workspaceRoot } from "./project.ts";
import { type Provider, providerSpelt, ROUTER_SPELLINGS, routerProviderSchema } from "./providers.ts";
import {
  FILTER_MODES,
  type FilterMode,
  type ProviderVariables,
  providerVariables,
  ROUTING_FILE,
  readOwnRouting,
  redirectedProviders,
  routingBaseline,
  routingSchema,
} from "./routing-file.ts";

/** The layer's files and variables, resolved. */
export interface RoutingSettings {
  readonly enabled: boolean;
  readonly provider: Provider;
  readonly supervision: boolean;
  readonly browserFastPath: boolean;
  readonly contextFilter: FilterMode;
  /** Absolute. */
  readonly casesFile: string;
  /** Undefined leaves each provider its own. */
  readonly timeoutMs: number | undefined;
  readonly variables: ProviderVariables;
  /** The providers whose endpoint the project chose, and which therefore get no key of the user's. */
  readonly redirected: readonly Provider[];
}

export interface LoadedRouting {
  readonly settings: RoutingSettings;
  /** The plugin's settings: its redactions, keys and endpoints serve the layer too. */
  readonly plugin: LoadedConfig;
  /** The folder that holds `.jev`. */
  readonly root: string;
  /** The layer's files that exist, the user's own first. */
  readonly files: string[];
  /** Faults and ignored values, the plugin's included. Safe to print. */
  readonly notices: string[];
}

const MAX_TIMEOUT_S = 600;
const onOrOff = z.stringbool();
const seconds = z.coerce.number().positive().max(MAX_TIMEOUT_S);

/** Never rejects and never writes. A bad value costs only itself, and becomes a notice. */
export async function loadRouting({ cwd, home, env }: Surroundings): Promise<LoadedRouting> {
  const namedFile = env.JEV_CONFIG?.trim() ? resolve(cwd, env.JEV_CONFIG.trim()) : undefined;
  // No harness vouches for the project here. What a clone could abuse needs consent all the same.
  const [plugin, global, own, named, project] = await Promise.all([
    loadConfig({ cwd, home, env, projectTrusted: true, maintain: false }),
    readGlobal(home, false),
    readOwnRouting(home),
    namedFile === undefined ? undefined : readLayer(namedFile, "global", routingSchema),
    findProject(cwd, home, ROUTING_FILE),
  ]);
  const baseline = routingBaseline(own, merge(global.layer.entries));
  const added = project && !named ? await contribution(project, baseline, home, true) : undefined;
  const layers = [own, named, added].flatMap((layer) => layer ?? []);
  const config = mergeAs(
    routingSchema,
    layers.flatMap(({ entries }) => entries),
  );
  const problems = layers.flatMap((layer) => layer.problems);
  const notices = [
    plugin.warnings,
    problems.length > 0 ? describeProblems(problems, "The other settings still apply.") : [],
    added?.warning ?? [],
    namedFile && !named
      ? oneLine(`JEV_CONFIG names ${namedFile}, which does not exist. Create it, or unset that.`)
      : [],
  ].flat();

  function variable<Value>(name: string, schema: z.ZodType<Value>, expected: string): Value | undefined {
    const written = env[name]?.trim().toLowerCase();
    const value = written ? schema.safeParse(written).data : undefined;
    if (written && value === undefined) notices.push(`Ignoring ${name}: set it to ${expected}.`);
    return value;
  }

  const root = project?.folder ?? (await workspaceRoot(cwd));
  const { features } = config;
  const filter =
    variable("JEV_CONTEXT_FILTER", z.union([z.enum(FILTER_MODES), onOrOff]), FILTER_MODES.join(", ")) ??
    features.context_filter;
  const timeoutS = variable("JEV_LAYER_TIMEOUT_S", seconds, `a number of seconds, up to ${MAX_TIMEOUT_S}`);
  const namedCases = env.JEV_REPLAY_CASES?.trim();
  const settings: RoutingSettings = {
    enabled: variable("JEV_LAYER_ENABLED", onOrOff, "1 or 0") ?? true,
    provider:
      variable("JEV_LAYER_PROVIDER", routerProviderSchema, ROUTER_SPELLINGS.join(", ")) ??
      providerSpelt(config.provider),
    supervision: variable("JEV_SUPERVISION", onOrOff, "1 or 0") ?? features.supervision,
    browserFastPath: variable("JEV_BROWSER_FAST_PATH", onOrOff, "1 or 0") ?? features.browser_fast_path,
    contextFilter: filter === true ? "shadow" : filter || "off",
    casesFile: namedCases ? resolve(cwd, namedCases) : resolve(root, config.replay_cases),
    timeoutMs: timeoutS && Math.ceil(timeoutS * 1000),
    variables: providerVariables(config),
    redirected: added ? redirectedProviders(own, added.entries) : [],
  };
  const files = [own, named ?? project?.layer].flatMap((layer) => layer?.file ?? []);
  return { settings, plugin, root, files, notices };
}
