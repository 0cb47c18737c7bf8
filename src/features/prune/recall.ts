import * as z from "zod";
import type { Feature } from "../../runtime/feature.ts";
import type { Session } from "../../runtime/session.ts";
import { registerTool } from "../../runtime/tools.ts";
import { withholds } from "../../transcript/edits.ts";
import { pageOf, RECALL_TOOL } from "../../transcript/recall.ts";
import type { IndexedCall, Turn } from "../../transcript/turn.ts";
import { permissions } from "../permissions/feature.ts";
import { pastResult } from "../pins/stubs.ts";

async function refuseWithheld(session: Session, sources: readonly IndexedCall[]): Promise<void> {
  const stubbed = new Set(session.edits.ofKind("stub").flatMap((stub) => (withholds(stub) ? stub.anchor : [])));
  const isWithheld = sources.some(
    ({ anchor, paths }) => stubbed.has(anchor) || !paths.every((path) => session.mayRead(path)),
  );
  // A result from before a switch of preset may hold the text of files that it never named.
  const findings = await session.features.stateOf(permissions).enforcement.enforcer.review(sources.map(pastResult));
  if (isWithheld || findings.some(Boolean))
    throw new Error("The user has put this content out of your reach. Go on without it.");
}

function spelledOut({ text, calls }: Turn): string {
  const spelled = calls.map(({ call, text }) => `${call.tool} ${JSON.stringify(call.input)}\n${text}`);
  return [text, ...spelled].filter(Boolean).join("\n\n");
}

async function originalOf(session: Session, id: string): Promise<string> {
  const conversation = session.edits.conversation();
  const sources = conversation.sourcesOf(id);
  await refuseWithheld(session, sources);
  const turn = conversation.turnNamed(id);
  const original = turn ? spelledOut(turn) : sources[0]?.text;
  if (original === undefined) throw new Error(`No result has the id ${id}. Copy it from the shortened result.`);
  return original;
}

/** Offers the tool that returns what was pruned or shortened. */
export const recall: Feature<void, "transcript"> = {
  needs: ["transcript"],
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
      run: async ({ id, offset = 0 }) => pageOf(await originalOf(session, id.trim()), offset),
    });
  },
};
