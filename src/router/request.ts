import * as z from "zod";
import { FILTER_MODES } from "../config/routing-file.ts";
import { commonInput, omissible } from "./operation.ts";

/** From least to most. */
export const RISKS = ["low", "medium", "high", "critical"] as const;
export const ENGINES = ["native", "jevrouter"] as const;
const KINDS = ["tool", "skill", "mcp", "mcp_tool", "cli", "dsh", "subagent", "model"] as const;

/** Several times the largest tool catalogues that harnesses load. */
export const MAX_CAPABILITIES = 5000;
const MAX_NAME_CHARS = 4096;

const risk = z.enum(RISKS);
const kind = z.enum(KINDS);
const name = z.string().min(1).max(MAX_NAME_CHARS);
const names = z.array(z.string());

const capability = z.object({
  id: name.describe("Unique among the capabilities."),
  name,
  description: z.string(),
  kind: kind.nullish(),
  type: kind.nullish().describe("Another name for kind."),
  risk: z
    .union([risk, z.object({ level: risk.optional() })], `expected one of ${RISKS.join(", ")}`)
    .nullish()
    .describe("By default, medium."),
  permissions: names.nullish().describe("All must be in actor_permissions, when that is given."),
  available: z.boolean().nullish(),
  availability: z.object({ available: z.boolean().nullish(), reason: z.string().nullish() }).nullish(),
  source: z.string().nullish(),
  verified: z.boolean().nullish(),
  metadata: z.record(z.string(), z.unknown()).nullish(),
  policy: z.object({ requires_confirmation: z.boolean().nullish() }).nullish(),
});

export const routePolicy = z.object({
  min_confidence: omissible(z.number().min(0).max(1)).describe("By default, 0.62."),
  max_risk: omissible(risk).describe("By default, high."),
  confirmation_risk_levels: omissible(z.array(risk)).describe("By default, medium and high."),
  context_filter_mode: omissible(z.enum(FILTER_MODES)),
  deterministic: omissible(z.boolean()).describe("Skip the judge when the preferences leave one capability."),
  deterministic_capability_id: omissible(z.string()),
  prefer_kind: omissible(kind),
  prefer_source: omissible(z.string()),
  prefer_verified: omissible(z.boolean()),
});

export const routeInput = z
  .object({
    intent: omissible(z.string()).describe("What the next step must do. Required, unless `request` is given."),
    request: omissible(z.string()).describe("Another name for intent."),
    capabilities: z.array(capability).max(MAX_CAPABILITIES).describe("What the harness could use."),
    context: z.unknown().optional().describe("Facts that bear on the choice, as an object. Trimmed to 6,000 bytes."),
    actor_permissions: names.nullish().describe("The permissions that the caller holds."),
    policy: routePolicy.nullish(),
    engine: omissible(z.enum(ENGINES)).describe("Both names mean the built-in router."),
    ...commonInput,
  })
  .superRefine(({ intent, request, capabilities }, context) => {
    if (!(intent || request)?.trim()) {
      context.addIssue({ code: "custom", path: ["intent"], message: "required; say what the next step must do" });
    }
    const seen = new Set<string>();
    const index = capabilities.findIndex(({ id }) => seen.size === seen.add(id).size);
    if (index >= 0) {
      context.addIssue({
        code: "custom",
        path: ["capabilities", index, "id"],
        message: "duplicate; ids must be unique",
      });
    }
  });

export type RouteRequest = z.output<typeof routeInput>;
export type Capability = z.output<typeof capability>;
export type Policy = z.output<typeof routePolicy>;
export type Risk = (typeof RISKS)[number];
