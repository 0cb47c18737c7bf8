import { type Provider, VENDORS } from "../config/providers.ts";
import { createRedactor } from "../config/redactor.ts";
import { type LoadedRouting, loadRouting } from "../config/routing.ts";
import { cached } from "../judge/gate.ts";
import type { Redact } from "../lib/redaction/redact.ts";
import type { Surroundings } from "../lib/surroundings.ts";
import { type CaseLog, openCaseLog } from "./cases.ts";
import { openProvider, type ProviderJudge } from "./providers.ts";
import { receiptName } from "./targets.ts";

/** The routing layer behind `jev mcp` and `jev cli`: its settings, judges, redactor and cases file. */
export interface Layer extends LoadedRouting {
  /** The named provider's judge, or the configured one's. */
  judge(provider?: Provider): ProviderJudge;
  /** The same provider, as a receipt names it. */
  receiptName(provider?: Provider): string;
  /** Throws when a user's pattern is too costly on a text, which must then not be sent or stored. */
  readonly redact: Redact;
  readonly cases: CaseLog;
}

interface LayerOptions extends Surroundings {
  /** Outranks the environment and the files. */
  readonly provider?: Provider | undefined;
  /** Told once of each fault that arises later. By default, on stderr. */
  readonly warn?: (message: string) => void;
}

/** Never rejects, writes nothing and touches no network. */
export async function openLayer({ cwd, home, env, provider, warn = console.error }: LayerOptions): Promise<Layer> {
  const loaded = await loadRouting({ cwd, home, env });
  const settings = { ...loaded.settings, provider: provider ?? loaded.settings.provider };
  const { config } = loaded.plugin;
  // A key in a variable of the user's own naming is as secret as one in the vendor's.
  const vendorVariables: string[] = Object.values(VENDORS).map(({ keyVariable }) => keyVariable);
  const renamedKeys = Object.values(settings.variables)
    .filter(({ api_key_env }) => !vendorVariables.includes(api_key_env))
    .flatMap(({ api_key_env }) => env[api_key_env]?.trim() || []);
  const guarded = { ...config, redactValues: [...config.redactValues, ...renamedKeys] };
  const routing = { ...loaded, settings, plugin: { ...loaded.plugin, config: guarded } };
  const redact = cached(createRedactor(guarded, env));

  const judges = new Map<Provider, ProviderJudge>();
  const warned = new Set<string>();
  return {
    ...routing,
    redact,
    cases: openCaseLog(settings.casesFile, redact, (message) => {
      if (!warned.has(message)) warn(message);
      warned.add(message);
    }),
    receiptName: (name = settings.provider) => receiptName(name, routing, env),
    judge(name = settings.provider) {
      const judge = judges.get(name) ?? openProvider(name, routing, env);
      judges.set(name, judge);
      return judge;
    },
  };
}
