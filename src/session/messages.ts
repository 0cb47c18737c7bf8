import * as z from "zod";

/** A turn parses several of these, and a union that tries its options in order words an error for each that fails. */
const part = z
  .discriminatedUnion("type", [
    z.object({ type: z.literal("text"), text: z.string() }),
    z.object({
      type: z.literal("toolCall"),
      id: z.string(),
      name: z.string(),
      arguments: z.record(z.string(), z.unknown()).catch({}),
    }),
    z.object({ type: z.enum(["thinking", "image"]) }),
  ])
  .or(z.object({ type: z.string() }).transform(() => ({ type: "other" as const })));

const parts = z.union([z.array(part), z.string().transform((text) => [{ type: "text" as const, text }])]);

function joinText(content: z.output<typeof parts>): string {
  return content.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n");
}

const text = parts.transform(joinText).catch("");

export const resultSchema = z.object({
  toolCallId: z.string(),
  toolName: z.string().catch(""),
  content: text,
  isError: z.boolean().catch(false),
  details: z
    .object({
      isError: z.boolean().optional().catch(undefined),
      background: z.boolean().optional().catch(undefined),
      bash_id: z.string().optional().catch(undefined),
      async: z.object({ state: z.string(), jobId: z.string() }).optional().catch(undefined),
    })
    // Most results have none, and a default costs far less than a caught error.
    .default({})
    .catch({}),
});
export type Result = z.output<typeof resultSchema>;

const messageSchema = z.discriminatedUnion("role", [
  z.object({ role: z.literal("user"), content: text }),
  z
    .object({ role: z.literal("assistant"), content: parts, stopReason: z.string().catch("stop") })
    .transform(({ role, content, stopReason }) => ({
      role,
      text: joinText(content),
      calls: content.flatMap((part) =>
        part.type === "toolCall" ? { id: part.id, tool: part.name, input: part.arguments } : [],
      ),
      interrupted: stopReason === "aborted" || stopReason === "error",
    })),
  resultSchema.extend({ role: z.literal("toolResult") }),
  // Sessions before format 3 call it `hookMessage`.
  z.object({ role: z.enum(["custom", "hookMessage"]), customType: z.string(), content: text }),
]);

/** The parts of a senpi, pi or omp message that we read. */
export type SessionMessage = z.output<typeof messageSchema>;
export type AssistantMessage = Extract<SessionMessage, { role: "assistant" }>;

/** Undefined for a role that we have no use for, and for anything that is no message. */
export function parseMessage(message: unknown): SessionMessage | undefined {
  return messageSchema.safeParse(message).data;
}
