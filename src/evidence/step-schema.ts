import * as z from "zod";
import { STATUSES } from "./call.ts";
import { CHECK_KINDS, DOUBTS, OBSTACLES } from "./checks/check.ts";
import { FAILURE_KINDS } from "./failure.ts";
import type { StepFacts } from "./step.ts";
import { ACTION_KINDS } from "./vocabulary.ts";
import { type CallEffect, EFFECT_KINDS } from "./work/effect.ts";

const strings = z.array(z.string());

export const checkSchema = z
  .object({
    kind: z.enum(CHECK_KINDS),
    status: z.enum(["passed", "failed", "unknown"]),
    doubt: z.enum(DOUBTS).optional(),
    command: z.string(),
    directory: z.string(),
    packages: strings,
    targets: strings,
    failedCount: z.number().optional(),
    passedCount: z.number().optional(),
    skippedCount: z.number().optional(),
    failingTests: strings.optional(),
    failingFiles: strings.optional(),
    showedNothing: z.literal(true).optional(),
    variables: strings.optional(),
    rerun: z
      .union([z.object({ line: z.string(), directory: z.string() }), z.object({ obstacle: z.enum(OBSTACLES) })])
      .optional(),
    testNames: strings,
    position: z.number().optional(),
    editedAfter: z.boolean().optional(),
  })
  // Format 1 says only whether a check came before its line's edits.
  .transform(({ editedAfter, ...saved }) => ({ ...saved, position: saved.position ?? (editedAfter ? -1 : 1) }));

const effect = z.object({
  kind: z.enum(EFFECT_KINDS),
  position: z.number(),
  paths: strings.optional(),
  signature: z.string().optional(),
  inverse: z.string().optional(),
  skipsHooks: z.literal(true).optional(),
});

/** Format 1 lists the files that a call wrote and removed, and no effects. */
function effectsInFormat1(writes: readonly string[], removes: readonly string[]): CallEffect[] {
  return [
    { kind: "write", position: 0, paths: writes.filter((path) => !removes.includes(path)) },
    { kind: "remove", position: 0, paths: removes },
  ];
}

/** A step as a session holds it. */
export const stepFactsSchema: z.ZodType<StepFacts> = z
  .object({
    id: z.string(),
    tool: z.string(),
    kind: z.enum(ACTION_KINDS),
    status: z.enum(STATUSES),
    failure: z.object({ kind: z.enum(FAILURE_KINDS), signature: z.string() }).optional(),
    callSignature: z.string(),
    resultSignature: z.string().optional(),
    waiting: z.boolean(),
    reads: strings,
    printsFiles: z.literal(true).optional(),
    writes: strings,
    removes: strings.default([]),
    changesFiles: z.boolean(),
    checks: z.array(checkSchema),
    scripts: z.array(checkSchema).optional(),
    effects: z.array(effect).optional(),
  })
  .transform(({ removes, ...step }) => ({ ...step, effects: step.effects ?? effectsInFormat1(step.writes, removes) }));
