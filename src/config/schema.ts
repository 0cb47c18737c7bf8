import * as z from "zod";
import { patternProblem } from "../lib/text/pattern.ts";
import { contextySections } from "./contexty/schema.ts";
import type { HostLogin } from "./login.ts";
import { LOGINS, PROVIDERS } from "./providers.ts";
import {
  addsItems,
  anyChange,
  flag,
  list,
  NO_EFFECT,
  noConsent,
  rises,
  setting,
  turnsOn,
  wholeNumber,
} from "./setting.ts";

/** From quietest to most active. */
const MODES = ["off", "shadow", "advise", "act"] as const;

const probability = (initial: number): z.ZodDefault<z.ZodNumber> => z.number().min(0).max(1).default(initial);

const name = z.string().trim().min(1);
const url = z.url({ protocol: /^https?$/, error: "expected an http:// or https:// URL" });
const optionalUrl = (): z.ZodOptional<z.ZodType<string>> =>
  z.union([url, z.literal("")], "expected an http:// or https:// URL").optional();
const pattern = z
  .string()
  .min(1, { abort: true })
  .max(128, { abort: true })
  .superRefine((source, context) => {
    const message = patternProblem(source);
    if (message !== undefined) context.addIssue({ code: "custom", message });
  });

// Each provider gets its own schema objects, because rules are looked up by schema.
const apiKey = (about: string): z.ZodDefault<z.ZodString> =>
  setting(z.string().trim().default(""), about, { project: anyChange, secret: true });
const endpoint = (): z.ZodOptional<z.ZodType<string>> =>
  setting(optionalUrl(), "Base URL of another server that speaks this protocol.", {
    project: anyChange,
    emptyIsAbsent: true,
  });

const provider = z.strictObject({
  selected: setting(
    z.enum(PROVIDERS).default("jev_compatible"),
    'The judge: "jev_compatible", "respan-ai", or "local" (embedded; sends nothing).',
    {
      project: (next, current, userValue) =>
        next !== "local" &&
        (current === "local" || !(userValue(`provider.${next}.apiKey`) || userValue(`provider.${next}.endpoint`))),
      consentWords: "to leave local, or to pick a judge with no key or endpoint in your file",
    },
  ),
  hostLogin: setting(
    z.enum(["none", ...LOGINS]).default("none"),
    'The host\'s login that the judge uses as its key: "none", "typesafe" or "openrouter". /jev judge sets it.',
    { project: "ignored" },
  ),
  jev_compatible: z
    .strictObject({
      model: setting(name.default("jev-1.13.0"), "The Jev model.", { project: noConsent }),
      apiKey: apiKey("Empty means TYPESAFE_API_KEY."),
      endpoint: endpoint(),
    })
    .prefault({}),
  "respan-ai": z
    .strictObject({
      // On OpenRouter the model decides which vendor receives the text, and the price.
      model: setting(name.default("respan/span-01-lite"), "The model on OpenRouter.", { project: anyChange }),
      apiKey: apiKey("Empty means OPENROUTER_API_KEY."),
      endpoint: endpoint(),
    })
    .prefault({}),
  localFallback: z
    .strictObject({
      endpoint: setting(url.clone(), "Base URL of a server that takes over when credit runs out. It needs a model.", {
        project: anyChange,
      }),
      model: setting(name.clone(), "The fallback server's model.", { project: anyChange }),
      apiKey: apiKey("The fallback server's key, if it needs one."),
      timeoutMs: setting(wholeNumber(100, 30_000, 10_000), "Longest wait for the fallback server.", {
        project: anyChange,
      }),
    })
    .optional(),
});

const decision = (initial: boolean, about: string): z.ZodDefault<z.ZodBoolean> =>
  setting(flag(initial), about, { project: turnsOn });

const decisions = z.strictObject({
  skills: decision(true, "Suggest a skill that fits the request."),
  nextAction: decision(true, "Suggest the next tool."),
  toolDiscovery: decision(true, "Suggest looking for a tool that is not loaded."),
  resultAssessment: decision(true, "Point out a failure or a lack of progress."),
  loopDetection: decision(true, "Point out a loop."),
  completion: decision(true, "Weigh the evidence that the work is done."),
  toolActivation: decision(false, "Activate tools from activatableTools."),
  // Switching it on sends arguments; switching it off drops a guard.
  toolPreflight: setting(flag(false), "Judge risky tool calls before they run.", { project: anyChange }),
  modelRouting: decision(false, "Choose among models."),
  thinkingLevel: decision(false, "Choose the thinking level."),
  completionFollowUp: decision(false, "Ask once for a check when a run ends with unproven edits."),
  exactStatus: decision(false, "Learn the real exit code of a check that is piped into a filter."),
});

const display = z.strictObject({
  startup: setting(flag(true), "Show a line at start-up.", { project: noConsent }),
  decisions: setting(flag(false), "Show each turn's picks.", { project: noConsent }),
  usage: setting(flag(true), "Show the judge's tokens and cost after each turn.", { project: noConsent }),
});

const limits = z.strictObject({
  timeoutMs: setting(wholeNumber(100, 30_000, 1000), "Longest wait for jev_compatible, in ms.", { project: noConsent }),
  spanTimeoutMs: setting(wholeNumber(100, 30_000, 10_000), "Longest wait for respan-ai, in ms.", {
    project: noConsent,
  }),
  maxCallsPerAgentRun: setting(wholeNumber(1, 1000, 30), "Most judge calls for one prompt.", { project: rises }),
  maxPreflightCallsPerAgentRun: setting(wholeNumber(1, 10_000, 500), "Most preflight calls for one prompt.", {
    // More sends more; fewer lets calls run unchecked sooner.
    project: anyChange,
  }),
  stateChars: setting(wholeNumber(100, 16_000, 2000), "Text sent to the judge is cut to this length.", {
    project: rises,
  }),
  searchFileBytes: setting(wholeNumber(1024, 1_048_576, 1_048_576), "Code search skips larger files.", {
    project: rises,
  }),
});

const thresholds = z.strictObject({
  fit: setting(probability(0.6), "Least probability that any option fits.", { project: noConsent }),
  confidence: setting(probability(0.65), "Least confidence in a pick.", { project: noConsent }),
  risk: setting(probability(0.8), "Least probability that counts as a loop or a risky call.", {
    project: (next, current, userValue) => rises(next, current) && userValue("decisions.toolPreflight") === true,
    consentWords: "to raise while preflight is on",
  }),
});

export const CARD_REASONS = ["claim", "failure", "weakened", "commit", "requirements"] as const;

const proof = z.strictObject({
  mute: setting(list(z.enum(CARD_REASONS), 16), "Reasons for which you get no card.", { project: addsItems }),
  ignore: setting(list(name.max(256), 64), "Files, folders and globs whose changes no check is owed for.", {
    project: addsItems,
  }),
});

const check = z.strictObject({ pattern: name.max(256), kind: z.enum(["test", "build", "typecheck", "lint"]) });

/** The one source of keys, types, defaults, trust rules, the generated file and the JSON Schema. */
export const configSchema = z.strictObject({
  $schema: setting(z.string().optional(), "Where an editor finds the JSON Schema.", { project: noConsent }),
  enabled: setting(flag(true), "false stops judging in any mode, and telemetry.", { project: turnsOn }),
  mode: setting(z.enum(MODES).default("off"), '"off", "shadow" (judge and record only), "advise" or "act".', {
    project: (next, current) => MODES.indexOf(next) > MODES.indexOf(current),
    consentWords: "to move right in that list",
  }),
  provider: provider.prefault({}),
  decisions: decisions.prefault({}),
  display: display.prefault({}),
  limits: limits.prefault({}),
  thresholds: thresholds.prefault({}),
  includeToolOutput: setting(flag(false), "Send the judge excerpts of tool output, and passed checks' commands.", {
    project: turnsOn,
  }),
  includeToolErrors: setting(flag(false), "Send excerpts of tool errors to the judge.", { project: turnsOn }),
  redactValues: setting(list(z.string().min(4), 32), "Exact strings that never leave this machine.", {
    project: "adds",
    secret: true,
  }),
  redactPatterns: setting(list(pattern, 16), "Regular expressions whose matches never leave this machine.", {
    project: "adds",
  }),
  checks: setting(list(check, 64), "Your own commands that count as a test, build, typecheck or lint.", {
    project: addsItems,
  }),
  proof: proof.prefault({}),
  skillRerank: setting(flag(false), "Send excerpts of shortlisted skills to rank them.", { project: turnsOn }),
  models: setting(list(name, 16), "Models that modelRouting may choose, as provider/model-id.", { project: addsItems }),
  activatableTools: setting(list(name, 254), "Tools that toolActivation may activate.", { project: addsItems }),
  preflightOnError: setting(
    z.enum(["allow", "block"]).default("allow"),
    'What preflight does when the judge fails: "allow" or "block".',
    { project: (next) => next === "allow", consentWords: "to allow" },
  ),
  experimentalCodeSearch: setting(
    flag(false),
    "Offer the code search tool, which sends the judge paths and fragments. Not with toolActivation, modelRouting or thinkingLevel.",
    { project: turnsOn },
  ),
  experimentalCua: setting(flag(false), NO_EFFECT, { project: turnsOn }),
  ...contextySections,
  autoUpdate: setting(flag(false), "Install new releases automatically.", { project: "ignored" }),
  telemetry: z
    .strictObject({
      endpoint: setting(optionalUrl(), "Your collector, in PostHog's batch format. Nothing is sent without one.", {
        project: "refused",
        emptyIsAbsent: true,
      }),
      apiKey: setting(z.string().trim().default(""), "The collector's project key.", {
        project: "refused",
        secret: true,
      }),
      detailed: setting(flag(true), "Include decisions and usage in telemetry.", { project: "refused" }),
    })
    .prefault({}),
  _migrations: setting(z.array(z.string()).optional(), "Migrations applied to this file.", { project: "ignored" }),
});

export type Config = z.output<typeof configSchema> & {
  /** The user's own keys that a project's endpoint may not have, by judge. They are still redacted. */
  withheldKeys?: Readonly<Record<string, string>>;
  /** Endpoint variables whose values may come from the project's `.env`. Nothing is sent to them. */
  projectVariables?: readonly string[];
  /** The login that `provider.hostLogin` names. Absent in a program that has no host's logins. */
  login?: HostLogin | undefined;
};
export type CardReason = (typeof CARD_REASONS)[number];
export type Mode = Config["mode"];
export type DecisionKey = keyof Config["decisions"];

/** What an empty file means. Its mode is "off"; only a newly generated file says "advise". */
export function defaultConfig(): Config {
  return configSchema.parse({});
}

export function isJudging({ enabled, mode }: Config): boolean {
  return enabled && mode !== "off";
}
