import { homedir } from "node:os";
import * as z from "zod";
import { FILTER_MODES } from "../../config/routing-file.ts";
import type { State } from "../../judge/judge.ts";
import { NO_SPEND } from "../../judge/spend.ts";
import { SCHEMA_VERSION } from "../cases.ts";
import type { Fallback } from "../choose.ts";
import { type FilterReport, filterContext, redactedContext } from "../context-filter.ts";
import { blankReceipt, fallbackAfter, LAYER_OFF, latencySince, type Receipt } from "../decision.ts";
import { jsonBytes } from "../fit.ts";
import type { Layer } from "../layer.ts";
import { gatedInput, type Operation, omissible } from "../operation.ts";
import { type Assessed, assess } from "./assess.ts";
import { weighEvidence } from "./evidence.ts";
import { DEFAULT_POLICY, decideSupervision } from "./policy.ts";

/** For each of job, observation and evidence, so that a long log cannot crowd out the job. */
const MAX_PART_BYTES = 4000;
const OFF = "Supervision is off. Set JEV_SUPERVISION=1 or features.supervision, or pass enabled.";

const fields = z.record(z.string(), z.unknown());
const account = z.union([fields, z.string().min(1)], "required, as an object or a text");

const superviseInput = z.object({
  job: account.describe("What was asked for, with its requirements."),
  observation: account.describe("What the worker has done and said."),
  evidence: fields
    .nullish()
    .describe(
      "Facts: tests_passed, tests_failed, verification_passed, verification_failed, receipts, " +
        "and commands as [{command, exit_status, output}].",
    ),
  attempts: omissible(z.number().min(0)).describe("Retries made so far."),
  policy: z
    .object({
      threshold: omissible(z.number().min(0).max(1)).describe("By default, 0.7."),
      max_retries: omissible(z.number().min(0)).describe("By default, 2."),
      context_filter_mode: omissible(z.enum(FILTER_MODES)),
    })
    .nullish(),
  ...gatedInput,
});
type SuperviseRequest = z.output<typeof superviseInput>;

interface Consulted extends Assessed {
  /** What the judge was shown. Absent when nothing may be sent or recorded. */
  readonly shown?: { readonly context: State; readonly reports: Readonly<Record<string, FilterReport>> };
}

export const superviseOperation: Operation<SuperviseRequest> = {
  name: "jev_supervise",
  description:
    "Recommends whether a job should continue, verify, retry, finish or escalate, from an observation and evidence. " +
    'It never says finish without passing evidence. When `status` is "fallback", decide yourself. Off by default.',
  input: superviseInput,
  run: supervise,
};

async function supervise(request: SuperviseRequest, layer: Layer, signal: AbortSignal): Promise<object> {
  const startedAt = performance.now();
  const { attempts = 0, harness } = request;
  const { threshold = DEFAULT_POLICY.threshold, max_retries = DEFAULT_POLICY.max_retries } = request.policy ?? {};
  const policy = { threshold, max_retries };
  // Read whole, before anything is trimmed: a failure may be in the part that the judge never sees.
  const { checks: checkPatterns, proof: quiet } = layer.plugin.config;
  const rules = { place: { cwd: layer.root, home: homedir() }, checkPatterns, quiet };
  const evidence_state = weighEvidence(request.evidence ?? {}, rules);

  const { assessment, spend, fallback, shown } = await consult(request, layer, signal);
  const verdict = assessment
    ? { status: "judged", ...decideSupervision({ assessment, evidence: evidence_state.state, attempts, policy }) }
    : { status: "fallback", action: "continue", reason: fallback?.reason, fallback };
  const supervision = { ...verdict, assessment, evidence_state, policy };
  const asked = { intent: "supervise", context: shown?.context ?? {}, attempts };
  const jev: Receipt = {
    ...blankReceipt(layer.receiptName(request.provider)),
    latency_ms: latencySince(startedAt),
    cost_usd: spend.estimatedCost,
    context_bytes: jsonBytes(asked.context),
  };

  const { correlation_id, latency_ms, cost_usd } = jev;
  const record = { correlation_id, harness, case_id: correlation_id, request: asked };
  const stored =
    shown &&
    (await layer.cases.append({ ...record, record_type: "supervision_case", supervision: { ...supervision, jev } }));
  const filtered = Object.values(shown?.reports ?? {}).some(({ mode, trimmed }) => mode !== "off" || trimmed);
  const failures = fallback && fallback.type !== "disabled" ? 1 : 0;
  return {
    schema_version: SCHEMA_VERSION,
    correlation_id,
    ...supervision,
    request: asked,
    receipt: {
      ...jev,
      ...(stored && { replay_case_id: correlation_id, replay_persisted: true }),
      ...(filtered && { context_filter: shown?.reports }),
    },
    metrics: { wall_time_ms: latency_ms, jev_calls: spend.requests, cost_usd, failures },
  };
}

async function consult(request: SuperviseRequest, layer: Layer, signal: AbortSignal): Promise<Consulted> {
  const unasked = (fallback: Fallback): Consulted => ({ assessment: null, spend: NO_SPEND, fallback });
  if (!layer.settings.enabled) return unasked(LAYER_OFF);
  if (!(request.enabled ?? layer.settings.supervision)) return unasked({ type: "disabled", reason: OFF });

  const mode = request.policy?.context_filter_mode ?? layer.settings.contextFilter;
  const context: Record<string, State> = {};
  const reports: Record<string, FilterReport> = {};
  try {
    for (const part of ["job", "observation", "evidence"] as const) {
      const filtered = filterContext(redactedContext(request[part], layer.redact), mode, MAX_PART_BYTES);
      // The filter only drops and shortens what was a state already.
      context[part] = filtered.context as State;
      reports[part] = filtered.report;
    }
  } catch (error) {
    return unasked(fallbackAfter(error, layer.redact));
  }
  const assessed = await assess(layer.judge(request.provider), context, request.evidence?.judgments, signal);
  return { ...assessed, shown: { context, reports } };
}
