import { join } from "node:path";
import * as z from "zod";
import { type ConfigLayer, type Entry, readLayer } from "./layer.ts";
import { mergeAs } from "./merge.ts";
import type { FileKind } from "./project.ts";
import { providerSpelt, REMOTE_PROVIDERS, type RemoteProvider, ROUTER_SPELLINGS } from "./providers.ts";
import type { Config } from "./schema.ts";
import { anyChange, NO_EFFECT, noConsent, setting } from "./setting.ts";

export const FILTER_MODES = ["off", "shadow", "conservative"] as const;
export type FilterMode = (typeof FILTER_MODES)[number];

/** Appending anywhere else would let a cloned repository write to a file that is run or committed. */
const INSIDE_DOT_JEV = /^(?:\.\/)?\.jev\/(?:[\w-]+\/)*[\w.-]+\.jsonl$/;

const variable = (initial: string, about: string): z.ZodDefault<z.ZodString> =>
  setting(
    z
      .string()
      .regex(/^[A-Z_][A-Z\d_]*$/, "expected the name of an environment variable, in capitals, not its value")
      .default(initial),
    about,
    { project: anyChange },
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

// No consent is needed: a switch sends nothing by itself, and any request may turn one on.
const featureSwitch = (about: string): z.ZodDefault<z.ZodBoolean> =>
  setting(z.boolean().default(false), about, { project: noConsent });

/** `.jev/config.json`. */
export const routingSchema = z.strictObject({
  $schema: setting(z.string().optional(), "Where an editor finds a JSON Schema.", { project: noConsent }),
  schema_version: setting(z.literal(1).optional(), "The version of the contract.", { project: noConsent }),
  provider: setting(z.enum(ROUTER_SPELLINGS).default("demo"), 'The judge; "demo" is the embedded one.', {
    project: (next, _current, userValue) =>
      next !== "demo" &&
      !["apiKey", "endpoint"].some((key) => userValue(`plugin.provider.${providerSpelt(next)}.${key}`)),
  }),
  replay_cases: setting(z.string().trim().min(1).default(".jev/replay/cases.jsonl"), "Where cases are recorded.", {
    project: (next) => !INSIDE_DOT_JEV.test(next),
  }),
  features: z
    .strictObject({
      supervision: featureSwitch("Answer jev_supervise."),
      browser_fast_path: featureSwitch("Answer jev_browser_step."),
      context_filter: setting(
        z
          .union([z.boolean(), z.enum(FILTER_MODES), z.null()], 'expected false, "shadow" or "conservative"')
          .default(false),
        'Filter the context: "shadow" (or true) only counts, "conservative" drops.',
        { project: noConsent },
      ),
      computer_use: featureSwitch(NO_EFFECT),
    })
    .prefault({}),
  providers: z
    .strictObject({
      demo: setting(z.object({}).optional(), "The embedded judge has no settings.", { project: noConsent }),
      typesafe: variables("TYPESAFE_API_KEY", "TYPESAFE_ENDPOINT", "TYPESAFE_MODEL"),
      openrouter: variables("OPENROUTER_API_KEY", "OPENROUTER_DECISIONS_ENDPOINT", "OPENROUTER_DECISIONS_MODEL"),
    })
    .prefault({}),
});

/** The names of the variables that hold each provider's key, endpoint and model. */
export type ProviderVariables = Record<RemoteProvider, Record<keyof Variables, string>>;

export function providerVariables({ providers }: z.output<typeof routingSchema>): ProviderVariables {
  return { jev_compatible: providers.typesafe, "respan-ai": providers.openrouter };
}

export const ROUTING_FILE: FileKind = {
  fileIn: (folder) => join(folder, ".jev", "config.json"),
  schema: routingSchema,
};

/** The user's own file, which needs no consent. */
export function readOwnRouting(home: string): Promise<ConfigLayer | undefined> {
  return readLayer(ROUTING_FILE.fileIn(home), "global", routingSchema);
}

/** What a project's file is compared with: the user's own values, and the plugin's under `plugin`. */
export function routingBaseline(own: ConfigLayer | undefined, plugin: Config): object {
  return { ...mergeAs(routingSchema, own?.entries ?? []), plugin };
}

/** The providers for which a project picks the endpoint's variable, while the key's is one of the user's own. */
export function redirectedProviders(own: ConfigLayer | undefined, added: readonly Entry[]): RemoteProvider[] {
  const variablesIn = (entries: Entry[]): ProviderVariables => providerVariables(mergeAs(routingSchema, entries));
  const ownEntries = own?.entries ?? [];
  const users = variablesIn(ownEntries);
  const merged = variablesIn([...ownEntries, ...added]);
  const usersKeys = [users, variablesIn([])].flatMap((all) => Object.values(all)).map(({ api_key_env }) => api_key_env);
  return REMOTE_PROVIDERS.filter(
    (name) => merged[name].endpoint_env !== users[name].endpoint_env && usersKeys.includes(merged[name].api_key_env),
  );
}
