import * as z from "zod";
import { anyChange, flag, list, NO_EFFECT, noConsent, type Rules, setting, turnsOn, wholeNumber } from "../setting.ts";

/** From strictest to loosest. */
const PERMISSIONS = ["deny", "ask", "allow"] as const;

/** A project may set most of these keys without consent. */
function key<Schema extends z.ZodType>(
  schema: Schema,
  about: string,
  rules: Rules<z.output<Schema>> = { project: noConsent },
): Schema {
  return setting(schema, about, rules);
}

const section = <Shape extends z.ZodRawShape>(shape: Shape): z.ZodPrefault<z.ZodObject<Shape, z.core.$strict>> =>
  z.strictObject(shape).prefault({} as never);

const listedName = z.string().trim().min(1).max(512);
const names = (about: string): z.ZodDefault<z.ZodArray<z.ZodString>> => key(list(listedName, 254), about);

// The model decides which vendor receives the text.
const model = (about: string): z.ZodOptional<z.ZodString> =>
  key(z.string().trim().max(256).optional(), about, { project: anyChange, emptyIsAbsent: true });

const LIMIT_FORM = 'expected a number of tokens, or a share of the window such as "80%"';
const contextLimit = z.union(
  [z.int().min(0, LIMIT_FORM), z.string().regex(/^(?:(?:100(?:\.0+)?|[1-9]\d?(?:\.\d+)?)%|[1-9]\d{0,8})$/, LIMIT_FORM)],
  LIMIT_FORM,
);
const limitsByModel = z.record(z.string(), contextLimit);

const compress = section({
  mode: key(z.enum(["range", "message"]).default("range"), "What one summary replaces."),
  permission: key(z.enum(PERMISSIONS).default("allow"), "Whether the agent may compress.", {
    project: (next, current) => PERMISSIONS.indexOf(next) > PERMISSIONS.indexOf(current),
    consentWords: "to loosen",
  }),
  showCompression: key(flag(false), "Show each summary."),
  maxContextLimit: key(
    contextLimit.default("80%"),
    "Past this many tokens, or this share of the window, the agent is nudged to compress.",
  ),
  minContextLimit: key(contextLimit.optional(), "Below this size, the agent is never nudged."),
  modelMaxLimits: key(limitsByModel.optional(), "maxContextLimit for each provider/model-id."),
  modelMinLimits: key(limitsByModel.optional(), "minContextLimit for each provider/model-id."),
  nudgeFrequency: key(wholeNumber(1, 10_000, 3), "Least number of turns between nudges."),
  nudgeForce: key(z.enum(["soft", "strong"]).default("soft"), "How a nudge is worded."),
  iterationNudgeThreshold: key(z.int().min(0).optional(), "Turns since your last prompt that draw a nudge."),
  summaryBuffer: key(z.boolean().optional(), "Leave summaries out of the size that maxContextLimit bounds."),
  protectedTools: names("Tools whose results survive compression."),
  protectUserMessages: key(flag(false), "Your own messages survive compression."),
});

const dcp = section({
  enabled: key(flag(false), "Prune old tool results from the context."),
  debug: key(flag(false), "Explain pruning decisions."),
  protectedFilePatterns: names("Globs of files whose results are never pruned."),
  pruneNotification: key(z.enum(["off", "minimal", "detailed"]).default("minimal"), "How much a prune reports."),
  pruneNotificationType: key(z.enum(["chat", "toast"]).default("toast"), "Where a prune reports."),
  commands: section({
    enabled: key(flag(true), "Offer /jev prune."),
    protectedTools: names("Tools that /jev prune sweep leaves."),
  }),
  manualMode: section({
    enabled: key(flag(false), "Start sessions in manual mode."),
    automaticStrategies: key(flag(true), "Keep pruning by rule in manual mode."),
  }),
  turnProtection: section({
    enabled: key(flag(false), "Set how many recent turns are never pruned."),
    turns: key(wholeNumber(0, 10_000, 4), "That number of turns."),
  }),
  experimental: section({
    allowSubAgents: key(flag(false), "Prune in subagents too."),
    customPrompts: key(flag(false), NO_EFFECT),
  }),
  compress,
  strategies: section({
    deduplication: section({
      enabled: key(flag(true), "Prune a result that a later call repeats, or whose lines a later read or write shows."),
      protectedTools: names("Tools whose successes no rule prunes."),
    }),
    purgeErrors: section({
      enabled: key(flag(true), "Prune old failed calls."),
      turns: key(
        wholeNumber(0, 10_000, 3),
        "Turns after which a failure is old; the protected recent turns still stay.",
      ),
      protectedTools: names("Tools whose failures stay."),
    }),
  }),
});

const tls = section({
  enabled: key(flag(true), "Offer /jev log, and jev log in a terminal.", { project: turnsOn }),
  model: model("The model that gives a cause and a fix in /jev log. Default: the session's."),
  shortenResults: key(
    flag(false),
    "Shorten long shell output to its key lines as it arrives, in scripts' results too.",
  ),
});

const acpm = section({
  defaultPreset: key(z.string().trim().max(256).optional(), "The permission preset that a session starts with.", {
    // Names do not say which preset is weaker, so replacing the user's choice always needs consent.
    project: anyChange,
    consentWords: "to replace yours",
    restrictsWhenUnset: true,
    emptyIsAbsent: true,
  }),
});

const aasm = section({
  mode: key(z.enum(["passive", "active"]).default("passive"), '"active" reviews the architecture of each prompt.', {
    project: (next) => next === "active",
    consentWords: "to turn on",
  }),
  model: model("The model that explains a finding. Default: the session's."),
});

/** The sections that our files share with contexty.config.json. They hold in every `mode`. */
export const contextySections = { dcp, tls, acpm, aasm };
