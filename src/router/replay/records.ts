import * as z from "zod";
import { routeInput } from "../request.ts";
import { DEFAULT_POLICY, DIMENSIONS } from "../supervision/policy.ts";

const amount = z.number().min(0).nullish().catch(null);
const receipt = z.object({ latency_ms: amount, cost_usd: amount }).catch({});

const routingCase = z.object({
  record_type: z.literal("routing_case"),
  correlation_id: z.string(),
  // A replay chooses its own judge, so it need not know the one that was asked then.
  request: z.preprocess((request) => Object.assign({}, request, { provider: null, engine: null }), routeInput),
  decision: z.object({ status: z.string(), selected: z.string().nullish(), receipt }),
});

const executionReceipt = z.object({
  record_type: z.literal("execution_receipt"),
  host: z.object({ status: z.string() }),
});

const supervisionCase = z.object({
  record_type: z.literal("supervision_case"),
  request: z.object({ attempts: amount }).catch({}),
  supervision: z.object({
    status: z.string(),
    action: z.string(),
    assessment: z.object(Object.fromEntries(DIMENSIONS.map((dimension) => [dimension, amount]))).nullish(),
    evidence_state: z.object({ state: z.enum(["present", "missing", "contradictory"]) }).nullish(),
    policy: z
      .object({
        threshold: z.number().default(DEFAULT_POLICY.threshold),
        max_retries: z.number().default(DEFAULT_POLICY.max_retries),
      })
      .catch(DEFAULT_POLICY),
    jev: receipt,
  }),
});

/** What a replay reads of each record. Version 1 may add fields, so the rest is passed over. */
export const storedRecord = z.discriminatedUnion("record_type", [routingCase, executionReceipt, supervisionCase]);

export type RoutingCase = z.output<typeof routingCase>;
export type SupervisionCase = z.output<typeof supervisionCase>;
export type StoredReceipt = z.output<typeof receipt>;
