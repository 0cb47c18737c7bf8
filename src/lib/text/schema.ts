import * as z from "zod";
import { toDotPath } from "zod/v4/core";

/** Enough to mend an input in one go. */
const MAX_ISSUES_SHOWN = 5;

/** Names each faulty field and what belongs there. `whole` names the input, for a fault at its top. */
export function describeIssues(issues: readonly z.core.$ZodIssue[], whole: string): string {
  return issues
    .slice(0, MAX_ISSUES_SHOWN)
    .map(({ path, message }) => `${toDotPath(path) || whole}: ${message}`)
    .join("; ");
}

/** A tool's input, as a model is told of it. */
export function toolParameters(input: z.ZodType): Record<string, unknown> {
  // Some model providers refuse a tool whose schema names its dialect.
  const { $schema: _dialect, ...parameters } = z.toJSONSchema(input, { io: "input" });
  return parameters;
}
