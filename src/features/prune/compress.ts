import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import { oneLine } from "../../lib/text/terminal.ts";
import { tokenCount } from "../../lib/text/tokens.ts";
import type { Session } from "../../runtime/session.ts";
import { registerTool } from "../../runtime/tools.ts";
import { editsIn, type Summary } from "../../transcript/edits.ts";
import type { Turn } from "../../transcript/turn.ts";
import { blocksOf, outline, type Range } from "./blocks.ts";
import { COMPRESS_TOOL, toolsNamed } from "./protection.ts";
import type { Pruner } from "./pruner.ts";

/** A harness may start a tool a few ticks before it saves the message that calls it. The bound is only a backstop. */
const SAVE_WAIT = { tries: 50, ms: 10 };

const words = z.string().trim().min(1);
const summary = words.describe("Everything from these messages that later work needs: paths, decisions, results");

const INPUTS = {
  range: z
    .object({
      topic: words.optional(),
      content: z.array(z.object({ startId: words, endId: words, summary })).optional(),
    })
    .transform(({ topic = "Earlier work", content = [] }) => content.map((range): Range => ({ ...range, topic }))),
  message: z
    .object({
      topic: words.optional(),
      content: z.array(z.object({ messageId: words, topic: words, summary })).optional(),
    })
    .transform(({ content = [] }) =>
      content.map(({ messageId, ...rest }): Range => ({ ...rest, startId: messageId, endId: messageId })),
    ),
};

/** Every block of the branch by its id, decompressed ones too. */
export function savedBlocks(session: Session): Map<string, Summary> {
  const edits = editsIn(session.history());
  return new Map(edits.flatMap((edit) => (edit.kind === "summary" ? [[edit.id, edit]] : [])));
}

async function askUser({ session }: Pruner, ranges: readonly Range[]): Promise<void> {
  const asked = ranges.map(({ startId, endId, topic }) => `${startId} to ${endId}: ${oneLine(topic)}`).join("\n");
  if (await session.harness.ui.confirm?.("Let the agent compress these messages?", asked)) return;
  throw new Error("The user has not allowed this compression. Go on without it.");
}

async function compress(pruner: Pruner, ranges: readonly Range[]): Promise<string> {
  const { session, rules, invited } = pruner;
  const settings = pruner.dcp.compress;
  if (pruner.manual && !invited) throw new Error("Manual mode is on: compress only when the user asks for it.");
  for (let left = SAVE_WAIT.tries; left > 0 && !session.edits.conversation().awaitsResult; left--)
    await sleep(SAVE_WAIT.ms);
  if (ranges.length === 0)
    return outline(pruner.session.edits.window()).join("\n") || "There is nothing to compress yet.";
  if (settings.permission === "ask" && !invited) await askUser(pruner, ranges);

  const isSpared = toolsNamed(settings.protectedTools);
  const stays = ({ role, calls }: Turn): boolean =>
    (role === "user" && settings.protectUserMessages) ||
    calls.some((call) => isSpared(call) || rules.protection.isLasting(call));
  const held = pruner.session.edits.window();
  const blocks = blocksOf(held, ranges, { firstNumber: savedBlocks(session).size + 1, stays });
  const subject = blocks.map(({ id }) => id).join(", ");
  const details = blocks.map(({ id, topic }) => `${id}: ${topic}`);
  const record = pruner.apply(held, blocks, { trigger: "compress", subject, details });
  pruner.announce(record);
  if (settings.showCompression) session.tell("info", ...blocks.flatMap(({ text }) => text.split("\n")));
  return `Compressed as ${subject}: ${tokenCount(record.savedTokens)} fewer.`;
}

export function registerCompress(pruner: Pruner): void {
  const { mode } = pruner.dcp.compress;
  const what = mode === "range" ? "ranges of earlier messages" : "single earlier messages";
  registerTool<Range[]>(pruner.session, {
    name: COMPRESS_TOOL,
    label: "Compress",
    description:
      `Free context by replacing ${what} with your own summary. Use it for finished work, when asked to. ` +
      "Call it with no content to list the ids: m0001 is a message with its tool results, b1 an earlier summary.",
    input: INPUTS[mode],
    run: (ranges) => compress(pruner, ranges),
  });
}
