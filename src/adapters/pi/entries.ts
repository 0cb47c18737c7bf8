import * as z from "zod";
import { observationSchema } from "../../evidence/observations.ts";
import { stepFactsSchema } from "../../evidence/step-schema.ts";

/** Hosts don't save the results of a script's calls, so their derived facts are saved under this type. */
export const NESTED_ENTRY = "jev:nested";
/** Marks a user message that an extension sent, which a saved session would not otherwise show. */
export const INJECTED_ENTRY = "jev:injected";
/** Marks a call that a guard or the user stopped, which a saved session shows only as an error. */
export const REFUSED_ENTRY = "jev:refused";
/** Marks a run that Esc or a kill ended with no reply, so that the next prompt is not taken for one typed in mid-run. */
export const STOPPED_ENTRY = "jev:stopped";
export const OBSERVATION_ENTRY = "jev:observation";
/** Stands for the reply in an observation's `after`. */
export const AFTER_REPLY = "reply";

export const nestedSchema = z.object({ parentId: z.string(), steps: z.array(stepFactsSchema) });
export const refusedSchema = z.object({ toolCallId: z.string() });
/** `after` is the last call of the turn that the record had taken in by then. Hosts may save that turn's messages later. */
export const savedObservationSchema = z.object({ after: z.string().optional(), observation: observationSchema });
export const injectedSchema = z.object({ digest: z.string() });

/** One line of a session file, or one item of a host's branch. */
export interface Entry {
  readonly type: string;
  readonly id?: string;
  readonly customType?: string;
  readonly data?: unknown;
  readonly message?: unknown;
  readonly content?: unknown;
  readonly details?: unknown;
  /** Of a compaction. */
  readonly firstKeptEntryId?: string;
  /** Of pi's `context_edit`. */
  readonly targetId?: string;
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
