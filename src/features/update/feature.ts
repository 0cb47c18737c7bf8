import { isDeepStrictEqual } from "node:util";
import { isOffline, isSubagent } from "../../adapters/pi/environment.ts";
import { PACKAGE_SOURCE, registryCopy } from "../../adapters/pi/install/copy.ts";
import { reloadWhenIdle } from "../../adapters/pi/reload.ts";
import { logError } from "../../lib/debug/log.ts";
import { PACKAGE_FOLDER } from "../../lib/package.ts";
import type { Feature } from "../../runtime/feature.ts";
import type { Session } from "../../runtime/session.ts";
import { UPDATE_ENTRY, Updater, updateSchema } from "./updater.ts";

/** Where a host compiled by Bun keeps its script, which only that binary can see. */
const BUILT_IN_SCRIPT = /\$bunfs|~BUN/;

/** What the user types to run this host. Hosts give their process that name. */
function hostName(): string {
  return (process.env.OMO_NATIVE ? undefined : process.title.match(/^(senpi|pi)\b/)?.[0]) ?? "omo";
}

/** The running host itself, unless it is OmO, whose launcher sets up its folders. */
function hostCommand(): string[] {
  const { OMO_BIN, SENPI_BIN } = process.env;
  const name = hostName();
  if (name === "omo") return [OMO_BIN || SENPI_BIN || name];
  if (name === "senpi" && SENPI_BIN) return [SENPI_BIN];
  const script = process.argv[1] ?? "";
  return BUILT_IN_SCRIPT.test(script) ? [process.execPath] : [process.execPath, script];
}

const updateCommand = (): string => `${hostName()} update ${PACKAGE_SOURCE}`;

async function lookForUpdate(session: Session): Promise<void> {
  const copy = await registryCopy(PACKAGE_FOLDER, session.place);
  if (copy === undefined) return;
  const updater = new Updater(copy, session.place.home, process.env);
  const update = await updater.check();
  if (update === undefined || session.closed) return;
  const isKnown = session
    .branch()
    .some((entry) => entry.customType === UPDATE_ENTRY && isDeepStrictEqual(entry.data, update));
  if (!isKnown) session.showCard(UPDATE_ENTRY, update);
  if (update.status === "current" || !session.config.autoUpdate) return;

  const result = await updater.install(hostCommand());
  if (result === "skipped" || session.closed) return;
  if (result === "failed") {
    session.tell("warning", `Jev could not install ${update.available}. To see why, run: ${updateCommand()}`);
    return;
  }
  const next = reloadWhenIdle(session) ? "It loads when the agent is idle." : "Type /reload or restart to use it.";
  session.tell("info", `Jev ${update.available} is installed. ${next}`);
}

export const updates: Feature<void> = {
  start(session) {
    if (isOffline(process.env) || isSubagent(session)) return;
    // A read-only home or a missing npm would otherwise draw a warning at every start.
    lookForUpdate(session).catch((error: unknown) => logError("looking for an update", error, session.redact));
  },
  looks: {
    [UPDATE_ENTRY](data) {
      const update = updateSchema.safeParse(data).data;
      if (update?.status !== "update") return undefined;
      const heading = `Jev ${update.available} is available (this is ${update.current}).`;
      return { tone: "dim", heading, details: [updateCommand()] };
    },
  },
};
