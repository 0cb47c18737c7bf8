import * as z from "zod";
import { errorMessage } from "../lib/text/error.ts";
import { SCHEMA_VERSION } from "./cases.ts";
import { LAYER_OFF } from "./decision.ts";
import type { Layer } from "./layer.ts";
import { commonInput, type Operation, OperationError } from "./operation.ts";
import { sanitise } from "./sanitise.ts";

/** The contract's limit on each text that the harness reports. */
const MAX_VALUE_CHARS = 8000;
/** Keeps an id's search cheap. Ours are 36 characters long. */
const MAX_ID_CHARS = 200;

const EXECUTION_STATUSES = ["completed", "failed", "not_started"] as const;

const input = z.object({
  correlation_id: z.string().min(1).max(MAX_ID_CHARS).describe("From the decision that this outcome follows."),
  status: z.enum(EXECUTION_STATUSES).describe('"not_started" when approval was denied or the advice was not taken.'),
  capability_id: z.string().nullish().describe("What was run. By default, the decision's selection."),
  result: z.unknown().optional(),
  error: z.unknown().optional(),
  browser: z.unknown().optional(),
  exit_status: z.union([z.number(), z.string()]).nullish(),
  duration_ms: z.number().min(0).nullish(),
  started_at: z.string().nullish(),
  completed_at: z.string().nullish(),
  harness: commonInput.harness,
});
type Execution = z.output<typeof input>;

const storedReceipt = z.object({ record_type: z.literal("execution_receipt"), correlation_id: z.string() });
const storedCase = z.object({
  record_type: z.literal("routing_case"),
  correlation_id: z.string(),
  harness: z.string().optional().catch(undefined),
  decision: z.looseObject({ receipt: z.looseObject({}).catch({}) }),
});

export const executionOperation: Operation<Execution> = {
  name: "jev_record_execution",
  description:
    "Records what came of a decision, once, under its correlation_id. Secrets are redacted before anything is stored.",
  input,
  async run(execution, layer) {
    if (!layer.settings.enabled) {
      return {
        schema_version: SCHEMA_VERSION,
        correlation_id: execution.correlation_id,
        status: "fallback",
        fallback: LAYER_OFF,
      };
    }
    try {
      // Looking first also means that no lock is made for an id that was never given out.
      await findPendingCase(execution.correlation_id, layer);
      return await layer.cases.exclusively(execution.correlation_id, () => record(execution, layer));
    } catch (error) {
      if (error instanceof OperationError) throw error;
      throw new OperationError("failed", `Could not record in ${layer.settings.casesFile}: ${errorMessage(error)}.`);
    }
  },
};

async function record({ harness, ...execution }: Execution, layer: Layer): Promise<object> {
  const { correlation_id } = execution;
  const routed = await findPendingCase(correlation_id, layer);
  const {
    status,
    candidates = [],
    selected = null,
    confidence = null,
    probabilities = {},
    fallback = null,
  } = routed.decision;
  const { request_id, provider, latency_ms, cost_usd } = routed.decision.receipt;
  const given = Object.entries({ ...execution, capability_id: execution.capability_id ?? selected });
  const stored = await layer.cases.append({
    record_type: "execution_receipt",
    correlation_id,
    receipt_id: `${correlation_id}:execution`,
    harness: harness ?? routed.harness,
    candidates,
    selected,
    confidence,
    probabilities,
    fallback,
    jev: { correlation_id, request_id, provider, latency_ms, cost_usd, status },
    host: Object.fromEntries(
      given.map(([field, value]) => [field, sanitise(value, layer.redact, { maxChars: MAX_VALUE_CHARS })]),
    ),
  });
  if (!stored) throw new Error("the file cannot be written; the server's stderr says why");
  return stored;
}

/** The case with this id, if it has no receipt yet. It is read from the file, so it may come from an earlier server. */
async function findPendingCase(id: string, { cases, settings }: Layer): Promise<z.output<typeof storedCase>> {
  for await (const found of cases.mentioning(id)) {
    if (storedReceipt.safeParse(found).data?.correlation_id === id) {
      throw new OperationError("unknownCorrelation", "This correlation_id is used: its execution is already recorded.");
    }
    const routed = storedCase.safeParse(found).data;
    if (routed?.correlation_id === id) return routed;
  }
  throw new OperationError(
    "unknownCorrelation",
    `Unknown correlation_id: no decision in ${settings.casesFile} has it. Pass the one that the decision gave.`,
  );
}
