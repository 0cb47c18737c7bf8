import * as z from "zod";
import type { Check } from "./checks/check.ts";
import { checkSchema, stepFactsSchema } from "./step-schema.ts";
import { WEAKENING_KINDS, type Weakening } from "./weakening/weakening.ts";

// What a live run learns beside the harness's messages. Each is saved, so that a replay reaches the same verdict.

const strings = z.array(z.string());
const content = z.string().nullable();

export const weakeningSchema: z.ZodType<Weakening> = z.object({
  kind: z.enum(WEAKENING_KINDS),
  path: z.string().optional(),
  line: z.number().optional(),
  subject: z.string().optional(),
});

/** The result of one look at the work tree: a comparison of its files with the previous look's. */
const look = z.object({
  type: z.literal("look"),
  /** Since the last look. One that `arrived` came with a pull, a formatter or a check, and is nobody's edit. */
  changes: z.array(z.object({ path: z.string(), from: content, to: content, arrived: z.literal(true).optional() })),
  /** The files in the commits made since the last look. */
  committed: strings.optional(),
  /** Files that calls have written, and of which this look can say nothing. */
  unseen: strings.optional(),
  /** The call that was about to start. */
  before: z.string().optional(),
  /** Taken as a request began, so its changes are the user's. */
  opensRequest: z.literal(true).optional(),
  packages: z.array(z.object({ name: z.string(), folder: z.string(), dependencies: strings })).optional(),
});
export type WorkTreeLook = z.output<typeof look>;

/** The results of a background job's checks. `id` and `parentId` are of the call that started it. */
const jobResult = z.object({
  type: z.literal("job-result"),
  jobId: z.string(),
  id: z.string(),
  parentId: z.string().optional(),
  checks: z.array<z.ZodType<Check>>(checkSchema),
});

export const observationSchema = z.discriminatedUnion("type", [
  look,
  jobResult,
  /** What differs between a check's failure and the run of it, by this call, that no longer failed. */
  z.object({ type: z.literal("comparison"), checkId: z.string(), weakenings: z.array(weakeningSchema) }),
  /** A call that started or ended outside any turn: a detached script's, or one of `/jev verify`. */
  z.object({ type: z.literal("late-step"), parentId: z.string().optional(), step: stepFactsSchema }),
  /** The tools that a subagent's log shows it to have used. */
  z.object({ type: z.literal("subagent"), callId: z.string(), tools: strings }),
  /**
   * The card reasons that the user has muted, and the paths ignored, in this session. Each entry has the whole lists.
   */
  z.object({ type: z.literal("quiet"), mute: strings, ignore: strings }),
]);
export type Observation = z.output<typeof observationSchema>;
export type JobResult = Extract<Observation, { type: "job-result" }>;
