import type { Feature } from "../../runtime/feature.ts";
import { PRUNE_COMMANDS } from "./commands.ts";
import { registerCompress } from "./compress.ts";
import { PRUNER_NEEDS, Pruner } from "./pruner.ts";
import { PRUNE_ENTRY, pruneLine, pruneSchema } from "./savings.ts";

/** A command prints its own outcome. */
const TYPED: readonly string[] = ["sweep", "decompress", "recompress"];

/** Pruning by rule, the `compress` tool and `/jev prune`. The state is absent while pruning is off. */
export const prune: Feature<Pruner | undefined, (typeof PRUNER_NEEDS)[number]> = {
  needs: PRUNER_NEEDS,
  start(session) {
    const { dcp } = session.config;
    if (!dcp.enabled || (session.harness.subagent && !dcp.experimental.allowSubAgents)) return undefined;
    if (dcp.experimental.customPrompts) {
      session.tell("warning", "Jev: dcp.experimental.customPrompts has no effect. Remove it to silence this notice.");
    }
    const pruner = new Pruner(session);
    if (dcp.compress.permission !== "deny") registerCompress(pruner);
    session.on("compacted", () => pruner.compacted());
    session.on("request", (request) => pruner.beforeRequest(request));
    session.on("runEnded", () => {
      pruner.invited = false;
    });
    session.on("reset", () => pruner.restore());
    return pruner;
  },
  commands: PRUNE_COMMANDS,
  looks: {
    [PRUNE_ENTRY](data, pruner) {
      const { pruneNotification: level, pruneNotificationType: type } = pruner?.dcp ?? {};
      const record = type === "chat" && level !== "off" ? pruneSchema.safeParse(data).data : undefined;
      if (record === undefined || TYPED.includes(record.trigger)) return undefined;
      return { tone: "dim", heading: pruneLine(record), details: level === "detailed" ? record.details : [] };
    },
  },
};
