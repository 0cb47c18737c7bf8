import type { Evidence } from "../evidence/record.ts";
import type { ExpectedAction, SavedNote } from "./advisor.ts";

export function usesTool(tool: string, evidence: Evidence): ExpectedAction {
  return { wanted: true, seen: () => evidence.latest.some((step) => step.tool === tool) };
}

export function runsCheck(evidence: Evidence): ExpectedAction {
  return { wanted: true, seen: () => evidence.latestChecks.some(({ status }) => status !== "unknown") };
}

/** The agent should not meet the same failure again, or repeat the call that drew the note to the same result. */
export function stopsRepeating({ callId }: SavedNote, evidence: Evidence): ExpectedAction | undefined {
  const steps = evidence.history.filter(({ id, parentId }) => (parentId ?? id) === callId);
  const stuck = steps.findLast(({ failure }) => failure) ?? steps.findLast(({ nested }) => nested !== "known");
  if (stuck === undefined) return undefined;
  const seen = (): boolean =>
    evidence.latest.some((step) =>
      stuck.failure
        ? step.failure?.signature === stuck.failure.signature
        : step.callSignature === stuck.callSignature && step.resultSignature === stuck.resultSignature,
    );
  return { wanted: false, seen };
}
