import * as z from "zod";
import { routerProviderSchema } from "../config/providers.ts";
import { describeIssues } from "../lib/text/schema.ts";
import type { Layer } from "./layer.ts";

/** The contract's JSON-RPC error codes. */
export const ERROR_CODES = {
  unknownTool: -32602,
  badInput: -32603,
  failed: -32603,
  unknownCorrelation: -32004,
} as const;

/** A fault in the request, or a record that cannot be kept. A judge's failure is not one: that is a `fallback` in the result. */
export class OperationError extends Error {
  readonly code: number;

  constructor(kind: keyof typeof ERROR_CODES, message: string) {
    super(message);
    this.code = ERROR_CODES[kind];
  }
}

/** One tool of the layer, whether MCP or the command line calls it. */
export interface Operation<Input = unknown> {
  readonly name: string;
  readonly description: string;
  readonly input: z.ZodType<Input>;
  /** It is for the harness itself, and the model is not told of it. */
  readonly isUnlisted?: boolean;
  /** Takes what `input` parsed. Rejects only with an `OperationError`. */
  run(input: Input, layer: Layer, signal: AbortSignal): Promise<object>;
}

/** An optional field that may also be null, which is how a Python harness leaves one out. */
export function omissible<Value>(schema: z.ZodType<Value>): z.ZodOptional<z.ZodType<Value | undefined>> {
  return schema
    .nullable()
    .transform((value) => value ?? undefined)
    .optional();
}

/** Fields that most operations take. */
export const commonInput = {
  provider: omissible(routerProviderSchema).describe(
    'The judge for this request. "demo" is embedded and sends nothing.',
  ),
  harness: omissible(z.string().max(200)).describe("The calling harness, for the record."),
};

/** Fields of the operations that are off by default. */
export const gatedInput = {
  actor_permissions: z.array(z.string()).nullish(),
  enabled: omissible(z.boolean()).describe("Turns the tool on or off for this request."),
  ...commonInput,
};

/** Parses a request, or throws an `OperationError` that names each faulty field. */
export function parseInput<Input>(schema: z.ZodType<Input>, raw: unknown): Input {
  const result = schema.safeParse(raw);
  if (result.success) return result.data;
  throw new OperationError("badInput", describeIssues(result.error.issues, "request"));
}
