import * as z from "zod";
import { dataOf, type History } from "./history.ts";

export const EDIT_ENTRY = "jev:edit";

const note = z.object({
  kind: z.literal("note"),
  anchor: z.string(),
  advisor: z.string(),
  key: z.string(),
  callId: z.string().optional(),
  text: z.string(),
  /** It comes just before the reply that follows `anchor`, where the harness stores it. Else right after `anchor`. */
  last: z.literal(true).optional(),
});

/** Replaces the content of the tool result at `anchor`. Build one with `stubOf`. */
const stub = z.object({
  kind: z.literal("stub"),
  id: z.string(),
  anchor: z.string(),
  cause: z.enum(["ban", "removed", "prune"]),
  text: z.string(),
  /** What asked for it: a pruning rule, or a ban's pattern. */
  reason: z.string().optional(),
  /** Replaces the call's arguments too. `anchor` is the assistant's message. */
  call: z.object({ anchor: z.string(), id: z.string(), input: z.record(z.string(), z.unknown()) }).optional(),
});

/** Text that follows `anchor`. Once compaction has taken that message, it opens the conversation instead. */
const pin = z.object({
  kind: z.literal("pin"),
  id: z.string(),
  anchor: z.string(),
  text: z.string(),
  /** Absolute. Reads of this file or folder are not pruned. */
  path: z.string().optional(),
});

/** Stands for the messages from `from` to `to`, and for the results of any calls that `to` made. */
const summary = z.object({
  kind: z.literal("summary"),
  id: z.string(),
  from: z.string(),
  to: z.string(),
  topic: z.string(),
  text: z.string(),
  /** The anchors of protected messages within the range, which stay. They make up whole turns. */
  keeps: z.array(z.string()).optional(),
});

const undo = z.object({ kind: z.literal("undo"), id: z.string() });

const editSchema = z.discriminatedUnion("kind", [note, stub, pin, summary, undo]);

/** One saved entry: an edit, or several that must land together. */
const editEntrySchema = z.union([
  editSchema.transform((edit) => [edit]),
  z.object({ kind: z.literal("batch"), edits: z.array(editSchema) }).transform(({ edits }) => edits),
]);

export type Edit = z.output<typeof editSchema>;
export type Note = z.output<typeof note>;
export type Stub = z.output<typeof stub>;
export type Pin = z.output<typeof pin>;
export type Summary = z.output<typeof summary>;
export type ActiveEdit = Note | Stub | Pin | Summary;

export function editsIn(history: History): Edit[] {
  return dataOf(history, EDIT_ENTRY, editEntrySchema).flat();
}

/** The edits that hold, oldest first. An edit replaces an earlier one with its id, and `undo` withdraws it. */
export function inForce(edits: readonly Edit[]): ActiveEdit[] {
  const active = new Map<string, ActiveEdit>();
  for (const edit of edits) {
    const id = edit.kind === "note" ? `note:${edit.anchor}` : edit.id;
    if (edit.kind === "undo") active.delete(id);
    else active.set(id, edit);
  }
  return [...active.values()];
}

/** Each cause has its own id, so lifting a ban leaves a prune of the same result in place. */
export function stubOf(anchor: string, cause: Stub["cause"], rest: Pick<Stub, "text" | "reason" | "call">): Stub {
  return { kind: "stub", id: `${cause}:${anchor}`, anchor, cause, ...rest };
}

export function undoOf({ id }: { readonly id: string }): Edit {
  return { kind: "undo", id };
}

/** The user took this content out, so nothing may bring it back. */
export function withholds(edit: Edit): boolean {
  return edit.kind === "stub" && edit.cause !== "prune";
}

/** The stub that shows on each result. The user's outranks a prune, which would offer a recall. */
export function stubsByAnchor(active: readonly ActiveEdit[]): Map<string, Stub> {
  const stubs = new Map<string, Stub>();
  for (const edit of active) {
    if (edit.kind === "stub" && (withholds(edit) || !stubs.has(edit.anchor))) stubs.set(edit.anchor, edit);
  }
  return stubs;
}
