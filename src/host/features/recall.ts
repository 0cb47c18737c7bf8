import * as z from "zod";
import type { IndexedCall, Turn } from "../../context/calls.ts";
import { sift } from "../../context/control/sift.ts";
import { withholds } from "../../context/edits.ts";
import { pageOf, RECALL_TOOL } from "../../context/recall.ts";
import { parseAction } from "../../evidence/action.ts";
import type { Feature } from "../feature.ts";
import type { Session } from "../session.ts";
import { registerTool } from "../tools.ts";

/** A search or a diff from before a switch of preset may hold lines of files that it never named. */
function holdsDeniedLines(session: Session, { call, outcome }: IndexedCall): boolean {
  const { place } = session;
  const action = parseAction(call, place);
  const covering = (...paths: readonly string[]): string | undefined => paths.find((path) => !session.mayRead(path));
  // The filters' patterns are not known here, and a script may print a search's lines.
  const sieve = { patterns: [""], covering, place };
  return (
    sift(outcome.text, action.kind === "script" ? { ...action, kind: "search" } : action, sieve, place.cwd) !==
    undefined
  );
}

function refuseWithheld(session: Session, source: IndexedCall): void {
  const { anchor, paths } = source;
  const isWithheld = session.delivery.standing("stub").some((stub) => stub.anchor === anchor && withholds(stub));
  if (isWithheld || !paths.every((path) => session.mayRead(path)) || holdsDeniedLines(session, source)) {
    throw new Error("The user has put this content out of your reach. Go on without it.");
  }
}

function spelledOut({ text, calls }: Turn): string {
  const spelled = calls.map(({ call, outcome }) => `${call.tool} ${JSON.stringify(call.input)}\n${outcome.text}`);
  return [text, ...spelled].filter(Boolean).join("\n\n");
}

function originalOf(session: Session, id: string): string {
  const index = session.delivery.calls();
  const sources = index.sourcesOf(id);
  for (const source of sources) refuseWithheld(session, source);
  const turn = index.turnNamed(id);
  const original = turn ? spelledOut(turn) : sources[0]?.outcome.text;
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
