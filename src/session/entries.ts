import * as z from "zod";
import { STATUSES } from "../evidence/call.ts";
import { CHECK_KINDS, DOUBTS } from "../evidence/checks/check.ts";
import { FAILURE_KINDS } from "../evidence/failure.ts";
import type { StepFacts } from "../evidence/step.ts";
import { ACTION_KINDS } from "../evidence/tools.ts";

/** Hosts don't save the results of a script's calls, so their derived facts are saved under this type. */
export const NESTED_ENTRY = "jev:nested";
/** Marks a user message that an extension sent, which a saved session would not otherwise show. */
export const INJECTED_ENTRY = "jev:injected";

const strings = z.array(z.string());

const stepFacts: z.ZodType<StepFacts> = z.object({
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
  removes: strings.optional(),
  changesFiles: z.boolean(),
  checks: z.array(
    z.object({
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
      testNames: strings,
      editedAfter: z.boolean(),
    }),
  ),
});

export const nestedSchema = z.object({ parentId: z.string(), steps: z.array(stepFacts) });
export const injectedSchema = z.object({ digest: z.string() });

/** One line of a session file, or one item of a host's branch. */
export interface Entry {
  readonly type: string;
  readonly id?: string;
  readonly customType?: string;
  readonly data?: unknown;
  readonly message?: unknown;
  readonly content?: unknown;
}

/** The data of a branch's entries of one type, oldest first. Any that is damaged is passed over. */
export function dataOf<Data>(branch: readonly Entry[], customType: string, schema: z.ZodType<Data>): Data[] {
  return branch.flatMap((entry) => {
    const parsed =
      entry.type === "custom" && entry.customType === customType ? schema.safeParse(entry.data) : undefined;
    return parsed?.success ? [parsed.data] : [];
  });
}

const roleSchema = z.object({ role: z.string(), toolName: z.string().optional().catch(undefined) });

/** A message's role, without the cost of parsing its content. */
export function roleOf({ type, message }: Entry): string | undefined {
  return type === "message" ? roleSchema.safeParse(message).data?.role : undefined;
}

/** The tool that gave this entry, if it is a result. */
export function toolOf({ type, message }: Entry): string | undefined {
  return type === "message" ? roleSchema.safeParse(message).data?.toolName : undefined;
}
