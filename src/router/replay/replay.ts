import { ROUTER_SPELLING } from "../../config/providers.ts";
import { type Line, readLines } from "../../lib/files/lines.ts";
import { parseJson } from "../../lib/files/parse.ts";
import type { Part } from "../../lib/files/rotation.ts";
import { errorMessage } from "../../lib/text/error.ts";
import { MAX_LINE_BYTES, SCHEMA_VERSION } from "../cases.ts";
import type { Layer } from "../layer.ts";
import { parseInput } from "../operation.ts";
import { decide } from "../route.ts";
import { decideSupervision } from "../supervision/policy.ts";
import { type RoutingCase, type SupervisionCase, storedRecord } from "./records.ts";
import { Counts, type RoutingFigures, Tally } from "./tally.ts";

/** Enough to see a pattern, in a report whose size does not follow the file's. */
const MAX_LISTED = 20;

interface LinePosition {
  readonly file: string;
  readonly line: number;
}

interface Disagreement extends LinePosition {
  readonly correlation_id: string;
  readonly recorded: string | null;
  readonly replayed: string | null;
}

interface ReplayReport {
  readonly schema_version: typeof SCHEMA_VERSION;
  readonly provider: string;
  /** The figures at the top are the replay's; `recorded` holds the same ones as they were at the time. */
  readonly summary: RoutingFigures & {
    readonly cases: number;
    readonly agreement_rate: number | null;
    readonly recorded: RoutingFigures;
    readonly outcomes: Record<string, number>;
    readonly supervision_cases: number;
    readonly supervision_policy_match_rate: number | null;
    readonly supervision: object;
    readonly skipped_lines: number;
  };
  readonly disagreements: readonly Disagreement[];
  readonly skipped: readonly (LinePosition & { readonly reason: string })[];
}

/** Decides each case again with the layer's provider. It records nothing, and holds one line at a time. */
export async function replay(cases: AsyncIterable<Part>, layer: Layer, limit = Infinity): Promise<ReplayReport> {
  const [recorded, replayed, supervised] = [new Tally(), new Tally(), new Tally()];
  const [agreement, outcomes, policyMatch] = [new Counts(), new Counts(), new Counts()];
  const disagreements: Disagreement[] = [];
  const skipped: (LinePosition & { reason: string })[] = [];
  let skippedLines = 0;
  const { provider } = layer.settings;

  async function reroute(
    { correlation_id, request, decision: then }: RoutingCase,
    position: LinePosition,
  ): Promise<void> {
    const { decision: now } = await decide({ ...request, provider }, layer, new AbortController().signal);
    recorded.add(then.status, then.receipt);
    replayed.add(now.status, now.receipt);
    const choices = { recorded: adviceOf(then), replayed: adviceOf(now) };
    const same = choices.recorded === choices.replayed;
    agreement.add(same ? "same" : "other");
    if (!same && disagreements.length < MAX_LISTED) disagreements.push({ ...position, correlation_id, ...choices });
  }

  for await (const { text, ...position } of linesOf(cases)) {
    try {
      const json = parseJson(text);
      if (json === undefined) throw new Error(text === undefined ? "too long" : "not JSON, or cut short");
      const record = parseInput(storedRecord, json);
      if (record.record_type === "execution_receipt") outcomes.add(record.host.status);
      else if (agreement.total + policyMatch.total >= limit) break;
      else if (record.record_type === "routing_case") await reroute(record, position);
      else {
        supervised.add(record.supervision.status, record.supervision.jev);
        policyMatch.add(followsTable(record) ? "same" : "other");
      }
    } catch (error) {
      if (++skippedLines <= MAX_LISTED) skipped.push({ ...position, reason: errorMessage(error) });
    }
  }

  return {
    schema_version: SCHEMA_VERSION,
    provider: ROUTER_SPELLING[provider],
    summary: {
      cases: agreement.total,
      agreement_rate: agreement.rate("same"),
      ...replayed.routingFigures(),
      recorded: recorded.routingFigures(),
      outcomes: outcomes.byName(),
      supervision_cases: policyMatch.total,
      supervision_policy_match_rate: policyMatch.rate("same"),
      supervision: { status_counts: supervised.statuses.byName(), ...supervised.latencyAndCost() },
      skipped_lines: skippedLines,
    },
    disagreements,
    skipped,
  };
}

async function* linesOf(parts: AsyncIterable<Part>): AsyncGenerator<LinePosition & Pick<Line, "text">> {
  for await (const { path, bytes } of parts)
    for await (const { number, text } of readLines(bytes, MAX_LINE_BYTES)) yield { file: path, line: number, text };
}

/** A fallback may carry a best guess, but advises nothing. */
function adviceOf({ status, selected }: { status: string; selected?: string | null | undefined }): string | null {
  return status === "selected" || status === "needs_confirmation" ? (selected ?? null) : null;
}

/** Runs the table again on the recorded judgments. No judge is asked. */
function followsTable({ request, supervision }: SupervisionCase): boolean {
  const { status, action, assessment, evidence_state, policy } = supervision;
  if (status === "fallback" || !assessment) return action === "continue";
  // Where the attempts were not recorded, either side of the limit is right.
  const attempts = request.attempts ?? (action === "escalate" ? policy.max_retries : 0);
  return (
    decideSupervision({ assessment, evidence: evidence_state?.state ?? "missing", attempts, policy }).action === action
  );
}
