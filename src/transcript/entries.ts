// What a live run saves beside the harness's messages, so that a replay rebuilds the same record.
import * as z from "zod";
import { observationSchema } from "../evidence/observations.ts";
import { stepFactsSchema } from "../evidence/step-schema.ts";

/** The facts of a script's calls, whose results harnesses don't save. */
export const NESTED_ENTRY = "jev:nested";
export const nestedSchema = z.object({ parentId: z.string(), steps: z.array(stepFactsSchema) });

/** Marks a call that a guard or the user stopped, which a saved session shows only as an error. */
export const REFUSED_ENTRY = "jev:refused";
export const refusedSchema = z.object({ toolCallId: z.string() });

/** Marks where Esc or a kill ended a run: no note was given after it, and the next prompt was not typed in mid-run. */
export const STOPPED_ENTRY = "jev:stopped";

export const OBSERVATION_ENTRY = "jev:observation";
/** `after` is the last call of the turn that the record had taken in by then. A harness may save that turn later. */
export const savedObservationSchema = z.object({ after: z.string().optional(), observation: observationSchema });
/** Stands for the reply in an observation's `after`. */
export const AFTER_REPLY = "reply";
