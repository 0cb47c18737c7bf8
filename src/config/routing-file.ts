import { join } from "node:path";
import * as z from "zod";
import { type Entry, type Layer, readLayer } from "./layer.ts";
import { mergeAs } from "./merge.ts";
import type { FileKind } from "./project.ts";
import type { Config } from "./schema.ts";
import { changes, free, setting } from "./setting.ts";

export const PROVIDERS = ["demo", "typesafe", "openrouter"] as const;
export type ProviderName = (typeof PROVIDERS)[number];

export const FILTER_MODES = ["off", "shadow", "conservative"] as const;
export type FilterMode = (typeof FILTER_MODES)[number];

/** The plugin's judge whose key and endpoint a provider falls back on. */
export const PLUGIN_JUDGE = { typesafe: "jev_compatible", openrouter: "respan-ai" } as const;

/** Appending anywhere else would let a cloned repository write to a file that is run or committed. */
const INSIDE_DOT_JEV = /^(?:\.\/)?\.jev\/(?:[\w-]+\/)*[\w.-]+\.jsonl$/;

const variable = (initial: string, about: string): z.ZodDefault<z.ZodString> =>
  setting(
    z
      .string()
      .regex(/^[A-Z_][A-Z\d_]*$/, "expected the name of an environment variable, in capitals, not its value")
      .default(initial),
    about,
    { project: changes },
  );

type Variables = Record<"api_key_env" | "endpoint_env" | "model_env", z.ZodDefault<z.ZodString>>;

const variables = (key: string, endpoint: string, model: string): z.ZodPrefault<z.ZodObject<Variables>> =>
  z
    .strictObject({
      api_key_env: variable(key, "The variable that holds the key."),
      endpoint_env: variable(endpoint, "The variable that holds the full URL."),
      model_env: variable(model, "The variable that holds the model."),
    })
    .prefault({});

// A gate sends nothing by itself, and any request may open one.
const gate = (about: string): z.ZodDefault<z.ZodBoolean> =>
  setting(z.boolean().default(false), about, { project: free });

/** `.jev/config.json`. */
export const routingSchema = z.strictObject({
  $schema: setting(z.string().optional(), "Where an editor finds a JSON Schema.", { project: free }),
  schema_version: setting(z.literal(1).optional(), "The version of the contract.", { project: free }),
  provider: setting(z.enum(PROVIDERS).default("demo"), 'The judge; "demo" is the embedded one.', {
    project: (next, _current, userValue) =>
      next !== "demo" &&
      !["apiKey", "endpoint"].some((key) => userValue(`plugin.provider.${PLUGIN_JUDGE[next]}.${key}`)),
  }),
  replay_cases: setting(z.string().trim().min(1).default(".jev/replay/cases.jsonl"), "Where cases are recorded.", {
    project: (next) => !INSIDE_DOT_JEV.test(next),
  }),
  features: z
    .strictObject({
      supervision: gate("Answer jev_supervise."),
      browser_fast_path: gate("Answer jev_browser_step."),
      context_filter: setting(
        z
          .union([z.boolean(), z.enum(FILTER_MODES), z.null()], 'expected false, "shadow" or "conservative"')
          .default(false),
        'Filter the context: "shadow" (or true) only counts, "conservative" drops.',
        { project: free },
      ),
      computer_use: gate("Accepted for compatibility; has no effect."),
    })
    .prefault({}),
  providers: z
    .strictObject({
      demo: setting(z.object({}).optional(), "The embedded judge has no settings.", { project: free }),
      typesafe: variables("TYPESAFE_API_KEY", "TYPESAFE_ENDPOINT", "TYPESAFE_MODEL"),
      openrouter: variables("OPENROUTER_API_KEY", "OPENROUTER_DECISIONS_ENDPOINT", "OPENROUTER_DECISIONS_MODEL"),
    })
    .prefault({}),
});

export type RoutingConfig = z.output<typeof routingSchema>;

export const ROUTING_FILE: FileKind = {
  fileIn: (folder) => join(folder, ".jev", "config.json"),
  schema: routingSchema,
};

/** The user's own file, which needs no consent. */
export function readOwnRouting(home: string): Promise<Layer | undefined> {
  return readLayer(ROUTING_FILE.fileIn(home), "global", routingSchema);
}

/** What a project's file is compared with: the user's own values, and the plugin's under `plugin`. */
export function routingBaseline(own: Layer | undefined, plugin: Config): object {
  return { ...mergeAs(routingSchema, own?.entries ?? []), plugin };
}

/** The providers for which a project picks the endpoint's variable, while the key's is one of the user's own. */
export function redirectedProviders(own: Layer | undefined, added: readonly Entry[]): (keyof typeof PLUGIN_JUDGE)[] {
  const remote = ["typesafe", "openrouter"] as const;
  const ownEntries = own?.entries ?? [];
  const users = mergeAs(routingSchema, ownEntries).providers;
  const merged = mergeAs(routingSchema, [...ownEntries, ...added]).providers;
  const usersKeys = [users, mergeAs(routingSchema, []).providers].flatMap((all) =>
    remote.map((name) => all[name].api_key_env),
  );
  return remote.filter(
    (name) => merged[name].endpoint_env !== users[name].endpoint_env && usersKeys.includes(merged[name].api_key_env),
  );
}
