import { randomBytes } from "node:crypto";
import * as z from "zod";
import { type IndexedCall, turnId } from "../../context/calls.ts";
import { withholds } from "../../context/edits.ts";
import { type Original, pageOf, RECALL_TOOL } from "../../context/recall.ts";
import { dataOf } from "../../session/entries.ts";
import type { Feature } from "../feature.ts";
import type { Session } from "../session.ts";
import { registerTool } from "../tools.ts";

const OUTPUT_ENTRY = "jev:output";
const ID_BYTES = 4;

const keptSchema = z.intersection(
  z.object({ id: z.string(), toolCallId: z.string() }),
  z.union([z.object({ text: z.string() }), z.object({ file: z.string() })]),
);

/**
 * Keeps a call's full output before its result is shortened, and gives the id to name beside `RECALL_TOOL`.
 * A `text` is saved in the session. For a large output pass the `file` that holds it, which is read a page at a time.
 */
export function keepOutput(session: Session, toolCallId: string, original: Original): string {
  const id = `o${randomBytes(ID_BYTES).toString("hex")}`;
  session.host.appendEntry(OUTPUT_ENTRY, { id, toolCallId, ...original });
  return id;
}

function refuseWithheld(session: Session, { anchor, paths }: IndexedCall): void {
  const isWithheld = session.delivery.standing("stub").some((stub) => stub.anchor === anchor && withholds(stub));
  if (isWithheld || !paths.every((path) => session.mayRead(path))) {
    throw new Error("The user has put this content out of your reach. Go on without it.");
  }
}

function originalOf(session: Session, id: string): Original {
  const { all, turns } = session.delivery.calls();
  const turn = turns.find((each) => turnId(each) === id);
  if (turn !== undefined) {
    for (const source of turn.calls) refuseWithheld(session, source);
    const calls = turn.calls.map(({ call, outcome }) => `${call.tool} ${JSON.stringify(call.input)}\n${outcome.text}`);
    return { text: [turn.text, ...calls].filter(Boolean).join("\n\n") };
  }
  const kept = dataOf(session.branch(), OUTPUT_ENTRY, keptSchema).find((output) => output.id === id);
  const sources = all.filter((each) => (kept ? each.call.id === kept.toolCallId : each.id === id));
  for (const source of sources) refuseWithheld(session, source);
  const original = kept ?? sources[0]?.outcome;
  if (original === undefined) throw new Error(`No result has the id ${id}. Copy it from the shortened result.`);
  return original;
}

/** Offers the tool that returns what was pruned or shortened. */
export const recall: Feature<void> = {
  start(session) {
    const { dcp, tls } = session.config;
    if (!dcp.enabled && !(tls.enabled && tls.shortenResults)) return;
    registerTool(session, {
      name: RECALL_TOOL,
      label: "Recall",
      description:
        "Return the exact original of a tool result that was pruned, shortened or compressed, by the id given in its place.",
      input: z.object({
        id: z.string(),
        offset: z.number().int().min(0).optional().describe("Where to go on from, as the previous page says"),
      }),
      run: async ({ id, offset = 0 }) => pageOf(originalOf(session, id.trim()), offset),
    });
  },
};
