import * as z from "zod";
import type { ListFormat } from "../../../config/contexty/list-file.ts";
import { digest } from "../../../lib/text/digest.ts";
import { pathPattern } from "../../permissions/ban-lists.ts";
import { fingerprintOfText, fingerprintSchema } from "./fingerprint.ts";

const MAX_PINS = 500;
/** The old root-level file holds every output whole. */
export const MAX_PARTS_BYTES = 64 * 1024 * 1024;

const line = z.int().min(1);
const range = z.object({ from: line, to: line }).refine(({ from, to }) => from <= to);
const pin = z.strictObject({
  id: z.string().optional(),
  path: pathPattern,
  lines: range.optional(),
  fingerprint: fingerprintSchema.optional(),
  /** Files and subfolders that a pinned folder leaves out, by their paths within it. */
  except: z.array(z.string()).optional(),
});

/** A file, a folder or a file's lines. `path` is relative to the project's root, and `lines` is where the text stood when it was pinned. */
export type Pin = z.output<typeof pin>;

/** A pin written by hand need not have an id. */
export function pinId({ id, path, lines }: Pin): string {
  return id ?? `pin_${digest(JSON.stringify([path, lines?.from, lines?.to]))}`;
}

export const PINS: ListFormat<Pin> = {
  key: "pins",
  item: pin,
  expected: 'like { "path": "src/a.ts" }, or with "lines": { "from": 1, "to": 9 }',
  maxItems: MAX_PINS,
};

export const BLACKLIST: ListFormat<string> = { key: "ids", item: z.string(), expected: "a part's id in quotes" };

const oldPart = z.object({
  id: z.string(),
  tool: z.string().regex(/^read$/i),
  state: z.object({
    input: z.object({ filePath: pathPattern }),
    output: z.string().catch(""),
    metadata: z.object({ truncated: z.boolean() }).optional().catch(undefined),
  }),
});

/** opencode-contexty kept added files as `read` calls, which are taken as pins. Any other part gives only its id. */
export const CONTEXTY_PARTS: ListFormat<Pin | string> = {
  key: "parts",
  item: oldPart
    .transform(({ id, state }): Pin => {
      const rows = Array.from(state.output.matchAll(/^(\d{5,9})\| ?(.*)/gm));
      const [from, to] = [Number(rows[0]?.[1] ?? 0), Number(rows.at(-1)?.[1] ?? 0)];
      const path = state.input.filePath;
      if (state.metadata?.truncated === false || from < 1 || to < from) return { id, path };
      const [lines, text] = [{ from, to }, rows.map(([, , line = ""]) => line)];
      return { id, path, lines, fingerprint: fingerprintOfText(text, lines) };
    })
    .or(z.object({ id: z.string() }).transform(({ id }) => id))
    .catch(""),
  expected: "a tool part",
  maxBytes: MAX_PARTS_BYTES,
};
