import * as z from "zod";
import { isRecord } from "../../../../lib/files/parse.ts";

const text = z.string().optional().catch(undefined);
const number = z.number().optional().catch(undefined);

/** A text, a list of blocks, or in the oldest sessions an object round the text. */
const contentSchema = z
  .union([
    z.string(),
    z.array(z.object({ text })).transform((blocks) => blocks.flatMap((block) => block.text ?? []).join("\n")),
    z.object({ content: z.string() }).transform(({ content }) => content),
  ])
  .catch("");

const changeSchema = z.object({ type: text, unified_diff: text, content: text, move_path: text });
export type Change = z.infer<typeof changeSchema>;

/** Codex's own account of something that has ended. */
const itemSchema = z.object({
  type: z.string(),
  id: z.string().catch(""),
  status: text,
  content: contentSchema,
  command: z.array(z.string()).catch([]),
  cwd: text,
  process_id: text,
  aggregated_output: text,
  exit_code: number,
  changes: z.record(z.string(), changeSchema).catch({}),
  stdout: text,
  stderr: text,
  server: text,
  tool: text,
  arguments: z.record(z.string(), z.unknown()).catch({}),
  result: z.object({ content: contentSchema }).optional().catch(undefined),
});
export type Item = z.infer<typeof itemSchema>;

const payloadSchema = z.object({
  type: text,
  id: text,
  role: text,
  phase: text,
  content: contentSchema,
  message: text,
  call_id: text,
  name: text,
  namespace: text,
  arguments: text,
  input: text,
  action: z.record(z.string(), z.unknown()).optional().catch(undefined),
  output: contentSchema,
  item: itemSchema.optional().catch(undefined),
  info: z
    .object({ last_token_usage: z.object({ input_tokens: z.number(), cached_input_tokens: z.number().catch(0) }) })
    .optional()
    .catch(undefined),
  num_turns: number,
  subagent_history_start_ordinal: number,
});
export type Payload = z.infer<typeof payloadSchema>;

/** One line of a Codex session. The oldest sessions hold the model's items bare, with no events and no times. */
export const entrySchema = z.preprocess(
  (line) => (isRecord(line) && !("payload" in line) ? { type: "bare_item", payload: line } : line),
  z.object({
    type: z.string(),
    timestamp: text,
    ordinal: number,
    payload: payloadSchema,
    metadata: z.object({ compaction_output: z.boolean() }).optional().catch(undefined),
  }),
);
export type Entry = z.infer<typeof entrySchema>;

/** Codex also writes the environment and instructions in the user's name. Only the events tell them apart for sure. */
const WRITTEN_BY_CODEX = /^\s*<(?:environment_context|user_instructions)>/;

/** The user's words, if the line holds a prompt. */
export function promptOf({ type, payload }: Entry): string | undefined {
  if (type === "bare_item") {
    return payload.role === "user" && !WRITTEN_BY_CODEX.test(payload.content) ? payload.content : undefined;
  }
  if (payload.item?.type === "UserMessage") return payload.item.content;
  return payload.type === "user_message" && !WRITTEN_BY_CODEX.test(payload.message ?? "") ? payload.message : undefined;
}
