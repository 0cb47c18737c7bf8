import * as z from "zod";
import { readSmallFile } from "../../../lib/files/read.ts";
import { errorMessage } from "../../../lib/text/error.ts";
import { BANS } from "../../permissions/ban-lists.ts";
import { presetSchema } from "../../permissions/preset.ts";
import type { Fingerprint } from "./fingerprint.ts";
import { MAX_PARTS_BYTES } from "./formats.ts";
import type { LineRange } from "./ranges.ts";

const PART_STATUSES = ["held", "pinned", "pruned", "banned", "removed", "withheld"] as const;
/** `held` is a tool's result that the model has. `withheld` is a pin that it does not get, for the reason in `title`. */
export type PartStatus = (typeof PART_STATUSES)[number];

/** One piece of the context: a tool's result, or a pinned file. */
export interface Part {
  /** What the blacklist names. */
  readonly id: string;
  readonly tool: string;
  readonly standing: PartStatus;
  /** Absolute. Absent for a result that is not one file's text. */
  readonly path?: string;
  /** Absent for a whole file. */
  readonly lines?: LineRange;
  /** An estimate for the full text, whether or not the model still has it. */
  readonly tokens: number;
  readonly title: string;
  readonly preview: string;
  readonly callId?: string;
  readonly time?: number;
  readonly failed?: boolean;
  /** Of a pinned range. It is not exported. */
  readonly fingerprint?: Fingerprint;
}

export const isPresent = ({ standing }: Part): boolean => standing === "held" || standing === "pinned";
export const isPin = ({ standing }: Part): boolean => standing === "pinned" || standing === "withheld";
export const tokensOf = (parts: readonly Part[]): number => parts.reduce((total, { tokens }) => total + tokens, 0);

/** A part in opencode-contexty's shape, with our own facts under `metadata`. `title` and `preview` must be redacted. */
export function partText(part: Part, sessionID: string): string {
  const { id, tool, standing, path, lines, tokens, title, preview, callId = id, time = 0 } = part;
  return JSON.stringify({
    id,
    sessionID,
    messageID: `msg_${id}`,
    callID: callId,
    type: "tool",
    tool,
    metadata: { standing, tokens, lines },
    state: {
      status: part.failed ? "error" : "completed",
      input: { filePath: path },
      output: preview,
      title,
      metadata: { preview, truncated: lines !== undefined },
      time: { start: time, end: time, compacted: standing === "pruned" ? time : undefined },
    },
  });
}

const storedPart = z
  .object({
    id: z.string(),
    tool: z.string(),
    metadata: z
      .object({
        standing: z.enum(PART_STATUSES),
        tokens: z.number(),
        lines: z.object({ from: z.number(), to: z.number() }).optional(),
      })
      .catch({ standing: "held", tokens: 0 }),
    state: z.object({
      input: z.object({ filePath: z.string().optional() }).catch({}),
      title: z.string().catch(""),
      metadata: z.object({ preview: z.string() }).catch({ preview: "" }),
    }),
  })
  .transform(
    ({ id, tool, metadata, state }): Part => ({
      id,
      tool,
      ...metadata,
      path: state.input.filePath,
      title: state.title,
      preview: state.metadata.preview,
    }),
  );

const factsSchema = z.object({
  isTrusted: z.boolean(),
  contextWindow: z.number().optional(),
  /** Those that the project's list lacks. */
  bans: z.array(BANS.item),
  presets: z.array(z.object({ preset: presetSchema, root: z.string() })).default([]),
});
/** Stored as `terms`: what another process needs to know of a session to tell which pins will be sent. */
export type SessionFacts = z.output<typeof factsSchema>;

export interface SessionExport {
  readonly parts: readonly Part[];
  readonly terms: SessionFacts;
}

/** Until a session says otherwise, its host trusts the project, as the editor does. */
export const NO_EXPORT: SessionExport = { parts: [], terms: { isTrusted: true, bans: [], presets: [] } };
const exportSchema = z.object({ parts: z.array(z.unknown()), terms: factsSchema.catch(NO_EXPORT.terms) });

/** Rejects with a message that names a broken file. */
export async function readExport(file: string): Promise<SessionExport> {
  try {
    const text = await readSmallFile(file, MAX_PARTS_BYTES);
    if (text === undefined) return NO_EXPORT;
    const { data } = exportSchema.safeParse(JSON.parse(text));
    if (data === undefined) throw new Error('it has no "parts" list');
    return { ...data, parts: data.parts.flatMap((part) => storedPart.safeParse(part).data ?? []) };
  } catch (error) {
    throw new Error(`${file}: ${errorMessage(error)}. The agent's next request writes it again.`);
  }
}
