import * as z from "zod";

const text = z.string().optional().catch(undefined);
const flag = z.boolean().catch(false);
const count = z.number().catch(0);

const blockSchema = z.object({
  type: z.string().catch(""),
  text,
  id: text,
  name: text,
  input: z.record(z.string(), z.unknown()).catch({}),
  tool_use_id: text,
  is_error: flag,
  content: z.unknown().optional(),
});
export type Block = z.infer<typeof blockSchema>;

/** A message's content, which is a text or a list of blocks. */
export const blocksSchema = z
  .preprocess(
    (content) => (typeof content === "string" ? [{ type: "text", text: content }] : content),
    z.array(blockSchema),
  )
  .catch([]);

/** One line of a Claude Code session. Only those with a `uuid` belong to the conversation. */
export const entrySchema = z.object({
  type: z.string(),
  subtype: text,
  uuid: text,
  parentUuid: z.string().nullish().catch(undefined),
  /** A compaction starts a new chain, and names the end of the old one here. */
  logicalParentUuid: text,
  timestamp: text,
  isSidechain: flag,
  isMeta: flag,
  isCompactSummary: flag,
  isApiErrorMessage: flag,
  message: z
    .object({
      id: text,
      model: text,
      content: blocksSchema,
      usage: z
        .object({ input_tokens: count, cache_read_input_tokens: count, cache_creation_input_tokens: count })
        .optional()
        .catch(undefined),
    })
    .optional()
    .catch(undefined),
  toolUseResult: z.unknown().optional(),
  attachment: z
    .object({ type: text, prompt: blocksSchema, content: text, isInitial: flag })
    .optional()
    .catch(undefined),
});
export type Entry = z.infer<typeof entrySchema>;

export function textOf(blocks: readonly Block[]): string {
  return blocks.flatMap((block) => (block.type === "text" && block.text) || []).join("\n");
}
