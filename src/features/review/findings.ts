import * as z from "zod";
import { quoteLine } from "../../lib/text/quote.ts";

export const REVIEW_ENTRY = "jev:review";
/** Enough of a prompt to know it again. */
const QUOTE_CHARS = 100;

export const PATTERN_IDS = [
  "monolithic_file",
  "god_object",
  "global_mutable_state",
  "tight_coupling",
  "mixed_concerns",
] as const;
type PatternId = (typeof PATTERN_IDS)[number];

interface Pattern {
  readonly name: string;
  /** Completes "the request asks to …". */
  readonly asksTo: string;
  /** Shown when no model gives one that fits the prompt. */
  readonly fix: string;
}

export const PATTERNS: Readonly<Record<PatternId, Pattern>> = {
  monolithic_file: {
    name: "monolithic file",
    asksTo: "put a whole application, or several unrelated features, into one source file",
    fix: "Give each feature its own module, and keep the entry file to wiring.",
  },
  god_object: {
    name: "god object",
    asksTo: "make one class, object or service responsible for many unrelated jobs",
    fix: "Split it into parts with one responsibility each.",
  },
  global_mutable_state: {
    name: "global mutable state",
    asksTo: "keep changing data in global variables or singletons that any code can write",
    fix: "Give the state one owner, and pass it to the code that needs it.",
  },
  tight_coupling: {
    name: "tight coupling",
    asksTo: "make a module reach into another's internals, or make modules depend on each other in a circle",
    fix: "Depend on a small interface, in one direction.",
  },
  mixed_concerns: {
    name: "mixed concerns",
    asksTo: "mix user interface, business rules and data access in one function or component",
    fix: "Keep presentation, rules and data access in separate layers.",
  },
};

/** Gravest first. */
export const SEVERITIES = ["Critical", "Warning", "Advisory"] as const;
export type Severity = (typeof SEVERITIES)[number];

const findingSchema = z.object({
  pattern: z.enum(PATTERN_IDS),
  severity: z.enum(SEVERITIES),
  why: z.string().optional(),
  fix: z.string().optional(),
});
export type Finding = z.output<typeof findingSchema>;

/** A review with no findings is saved too, so that a report need not ask again. */
export const reviewSchema = z.object({ digest: z.string(), quote: z.string(), findings: z.array(findingSchema) });

export function gravestFirst(findings: readonly Finding[]): Finding[] {
  return findings.toSorted((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
}

export function warrantsRevert({ severity }: Finding): boolean {
  return severity !== "Advisory";
}

export function quote(prompt: string, redact: (text: string) => string): string {
  return quoteLine(prompt, redact, QUOTE_CHARS);
}

export function titleOf({ pattern, severity }: Finding): string {
  return `${severity}: ${PATTERNS[pattern].name}.`;
}

export function findingLines(finding: Finding): string[] {
  const { pattern, why, fix } = finding;
  return [`${titleOf(finding)}${why ? ` ${why}` : ""}`, `Fix: ${fix || PATTERNS[pattern].fix}`];
}
