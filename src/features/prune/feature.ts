import * as z from "zod";
import { isSubagent } from "../../adapters/pi/environment.ts";
import type { Feature } from "../../runtime/feature.ts";
import { DCP_COMMANDS } from "./commands.ts";
import { registerCompress } from "./compress.ts";
import { Pruner } from "./pruner.ts";
import { PRUNE_ENTRY, pruneLine, pruneSchema } from "./savings.ts";

/** senpi reports a compaction that it turned down, too. */
const refusedCompaction = z.object({ accepted: z.literal(false) });
/** A command prints its own outcome. */
const TYPED: readonly string[] = ["sweep", "decompress", "recompress"];

/** Pruning by rule, the `compress` tool and `/dcp`. The state is absent while pruning is off. */
export const prune: Feature<Pruner | undefined> = {
  start(session) {
    const { dcp } = session.config;
    if (!dcp.enabled || (isSubagent(session) && !dcp.experimental.allowSubAgents)) return undefined;
    if (dcp.experimental.customPrompts) {
      session.tell("warning", "Jev: dcp.experimental.customPrompts has no effect. Remove it to silence this notice.");
    }
    const pruner = new Pruner(session);
    if (dcp.compress.permission !== "deny") registerCompress(pruner);
    session.on("before_agent_start", ({ preview }) => (preview ? undefined : pruner.expectRequest()));
    session.on("tool_execution_end", () => pruner.expectRequest());
    session.on("session_before_compact", ({ preparation: { messagesToSummarize, turnPrefixMessages = [] } }) => {
      for (const messages of [messagesToSummarize, turnPrefixMessages]) pruner.lighten(messages);
    });
    session.on("session_compact", (event) =>
      refusedCompaction.safeParse(event).success ? undefined : pruner.expectRequest(),
    );
    session.on("context", ({ messages }, context) => pruner.beforeRequest(messages, context));
    session.on("agent_end", () => {
      pruner.invited = false;
    });
    session.on("jev:reset", () => pruner.restore());
    return pruner;
  },
  commands: DCP_COMMANDS,
  looks: {
    [PRUNE_ENTRY](data, pruner) {
      const { pruneNotification: level, pruneNotificationType: type } = pruner?.dcp ?? {};
      const record = type === "chat" && level !== "off" ? pruneSchema.safeParse(data).data : undefined;
      if (record === undefined || TYPED.includes(record.trigger)) return undefined;
      return { tone: "dim", heading: pruneLine(record), details: level === "detailed" ? record.details : [] };
    },
  },
};
