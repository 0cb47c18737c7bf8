import { findFolder } from "../../config/contexty/folder.ts";
import { shortPath } from "../../lib/paths/resolve.ts";
import { mention } from "../../lib/paths/typed.ts";
import { plural } from "../../lib/text/words.ts";
import type { Feature } from "../../runtime/feature.ts";
import { hasRules } from "../permissions/has-rules.ts";
import { addBans, listBans, undoBans } from "./commands/ban-command.ts";
import { addPins, showContext } from "./commands/ctx-command.ts";
import { removeParts } from "./commands/ctx-remove.ts";
import { pinId } from "./files/formats.ts";
import { PinsAndBans } from "./pins-and-bans.ts";
import { ViewUpdater } from "./view-updater.ts";

/** `/jev context`, `/jev ban` and the `.contexty/` files, in every mode. Without a transcript, only bans on new calls work. */
export const pins: Feature<ViewUpdater> = {
  hasRules,
  async start(session) {
    const pinsAndBans = new PinsAndBans(session, await findFolder(session.place));
    const updater = new ViewUpdater(session, pinsAndBans);
    session.on("reset", () => pinsAndBans.saveOnNewBranch());
    if (session.harness.transcript) keepViewCurrent(updater);
    else session.on("prompt", () => warnOfUnsentPins(updater));
    session.guards.push({ name: "ban list", onError: "block", objection: () => pinsAndBans.unreadableBans() });
    await pinsAndBans.inherit().catch((error: unknown) => session.reportError(error));
    await pinsAndBans.refresh();
    return updater;
  },
  inForce({ pinsAndBans, session }) {
    const { bans, project, own, removed } = pinsAndBans;
    // A pin that is made for the project is in its session too.
    const ids = new Set([...project.allPins, ...own.pins.items].map(pinId).filter((id) => !removed.has(id)));
    const pin = session.harness.transcript ? ids.size : 0;
    return Object.entries({ ban: bans.patterns.length, pin }).flatMap(([noun, count]) =>
      count > 0 ? plural(count, noun) : [],
    );
  },
  commands: {
    context: {
      group: "context",
      takes: "[all]",
      about: "show, pin or drop the files that the model sees",
      otherNames: ["ctx"],
      needs: ["transcript"],
      choices: () => ["all"],
      run: showContext,
    },
    "context add": {
      takes: "@path[:from-to] [--project]",
      about: "pin a file, a folder or some lines",
      needs: ["transcript"],
      run: addPins,
    },
    "context remove": {
      takes: "@path[:from-to] [--project]",
      about: "drop a pin, or a file that was read",
      needs: ["transcript"],
      choices(updater) {
        const paths = updater.parts().flatMap(({ path, standing }) => (path && standing !== "removed" ? path : []));
        return [...new Set(paths)].map((path) => mention(shortPath(path, updater.pinsAndBans.place)));
      },
      run: removeParts,
    },
    ban: {
      group: "context",
      takes: "@path [--project]",
      about: "keep a file, folder or glob from the model",
      otherNames: ["ban"],
      run: addBans,
    },
    "ban list": { about: "list the bans", run: listBans },
    "ban undo": {
      takes: "[@path]",
      about: "lift a ban; the latest if none is named",
      choices: ({ pinsAndBans }) => pinsAndBans.bans.patterns.map(mention),
      run: undoBans,
    },
  },
};

function keepViewCurrent(updater: ViewUpdater): void {
  const { session } = updater;
  session.on("summarising", () => updater.updateStubs());
  session.on("prompt", ({ opensRun }) => opensRun && updater.renewPins());
  session.on("compacted", () => updater.renewPins());
  session.on("request", ({ anchor }) => updater.beforeRequest(anchor));
  session.on("closing", () => updater.flush());
  for (const change of ["runEnded", "reset", "modelChosen", "presetsChanged", "pruned"] as const)
    session.on(change, () => updater.exportSoon());
}

async function warnOfUnsentPins({ session, pinsAndBans }: ViewUpdater): Promise<void> {
  await pinsAndBans.refresh();
  if (pinsAndBans.project.allPins.length + pinsAndBans.own.pins.items.length > 0)
    session.warnOnce(`Pins do not work in ${session.harness.name}, so the pinned files are not sent. Bans still hold.`);
}
