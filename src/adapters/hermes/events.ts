// What the Python plugin in integrations/hermes sends, and what it gets back.
import * as z from "zod";

const call = z.object({
  /** A script's calls have none. */
  id: z.string().nullish(),
  tool: z.string(),
  args: z.record(z.string(), z.unknown()).catch({}),
  /** Where its relative paths start. */
  cwd: z.string(),
  /** It comes from a script or a subagent. */
  is_nested: z.boolean(),
  can_ask: z.boolean(),
});

const event = z.discriminatedUnion("type", [
  z.object({ type: z.literal("prompt"), content: z.unknown() }),
  z.object({ type: z.literal("response"), call_ids: z.array(z.string()).catch([]) }),
  call.extend({ type: z.literal("call") }),
  call.extend({ type: z.literal("result"), result: z.string().nullable() }),
  z.object({ type: z.literal("refused"), id: z.string(), reason: z.string().catch("") }),
  /** Only after an edit by a file tool. The run can still be made to go on. */
  z.object({ type: z.literal("stopping"), text: z.string().catch("") }),
  z.object({ type: z.literal("reply"), text: z.string().catch("") }),
]);

const start = z.object({
  cwd: z.string(),
  platform: z.string(),
  skills: z.array(z.object({ name: z.string(), description: z.string().catch("") })).catch([]),
  messages: z.array(z.unknown()),
});

export const messageSchema = z.object({ session_id: z.string(), event, start: start.optional() });

export type Message = z.infer<typeof messageSchema>;
export type HermesEvent = Message["event"];
export type EventOf<Type> = Extract<HermesEvent, { type: Type }>;
export type Start = z.infer<typeof start>;

export type Answer =
  /** Send the event again, with `start`. */
  | { readonly needs_start: true }
  | {
      /** What the hook returns to Hermes. */
      readonly value: unknown;
      /** For the user. */
      readonly lines: readonly string[];
      /** If so, no tool may run while this process is away. */
      readonly has_rules: boolean;
    };
