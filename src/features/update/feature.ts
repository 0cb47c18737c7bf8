import { isDeepStrictEqual } from "node:util";
import { logError } from "../../lib/debug/log.ts";
import type { Feature, SessionWith } from "../../runtime/feature.ts";
import { dataOf } from "../../transcript/history.ts";
import { reloadWhenIdle } from "./reload.ts";
import { UPDATE_ENTRY, Updater, updateSchema } from "./updater.ts";

async function lookForUpdate(session: SessionWith<"selfUpdate">): Promise<void> {
  const { selfUpdate, env } = session.harness;
  const copy = await selfUpdate.installedCopy();
  if (copy === undefined) return;
  const updater = new Updater(copy, session.place.home, env);
  const update = await updater.check();
  if (update === undefined || session.closed) return;
  const isKnown = dataOf(session.history(), UPDATE_ENTRY, updateSchema).some((saved) =>
    isDeepStrictEqual(saved, update),
  );
  if (!isKnown) session.save(UPDATE_ENTRY, update);
  if (update.status === "current" || !session.config.autoUpdate) return;

  const result = await updater.install(selfUpdate.command);
  if (result === "skipped" || session.closed) return;
  if (result === "failed") {
    session.tell("warning", `Jev could not install ${update.available}. To see why, run: ${selfUpdate.typedCommand}`);
    return;
  }
  const next = reloadWhenIdle(session) ? "It loads when the agent is idle." : "Type /reload or restart to use it.";
  session.tell("info", `Jev ${update.available} is installed. ${next}`);
}

export const updates: Feature<string, "selfUpdate"> = {
  needs: ["selfUpdate"],
  start(session) {
    const { isOffline, subagent, selfUpdate } = session.harness;
    // A read-only home or a missing npm would otherwise draw a warning at every start.
    if (!isOffline && !subagent)
      lookForUpdate(session).catch((error: unknown) => logError("looking for an update", error, session.redact));
    return selfUpdate.typedCommand;
  },
  looks: {
    [UPDATE_ENTRY](data, command) {
      const update = updateSchema.safeParse(data).data;
      if (update?.status !== "update") return undefined;
      const heading = `Jev ${update.available} is available (this is ${update.current}).`;
      return { tone: "dim", heading, details: command ? [command] : [] };
    },
  },
};
