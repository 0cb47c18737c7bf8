import { findFolder } from "../../config/contexty/folder.ts";
import { shortPath } from "../../lib/paths/resolve.ts";
import { mention } from "../../lib/paths/typed.ts";
import type { Command, Feature } from "../../runtime/feature.ts";
import { hasRules } from "../permissions/has-rules.ts";
import { addBans, listBans, undoBans } from "./commands/ban-command.ts";
import { addPins, showContext } from "./commands/ctx-command.ts";
import { removeParts } from "./commands/ctx-remove.ts";
import { PinsAndBans } from "./pins-and-bans.ts";
import { ViewUpdater } from "./view-updater.ts";

/** `/ctx`, `/ban` and the `.contexty/` files, in every mode. Without a transcript, only bans on new calls work. */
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
  commands: {
    ctx: { about: "show the files in the model's context", choices: () => ["all"], run: withView(showContext) },
    "ctx add": { about: "pin a file, a folder or @path:from-to", run: withView(addPins) },
    "ctx remove": {
      about: "drop a pin, or a file that was read",
      choices(updater) {
        const paths = updater.parts().flatMap(({ path, standing }) => (path && standing !== "removed" ? path : []));
        return [...new Set(paths)].map((path) => mention(shortPath(path, updater.pinsAndBans.place)));
      },
      run: withView(removeParts),
    },
    ban: { about: "keep a file, a folder or a glob out of the context", run: addBans },
    "ban list": { about: "list the bans", run: listBans },
    "ban undo": {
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
  session.on("runEnded", () => updater.exportSoon());
  session.on("closing", () => updater.flush());
  session.on("reset", () => updater.exportSoon());
}

async function warnOfUnsentPins({ session, pinsAndBans }: ViewUpdater): Promise<void> {
  await pinsAndBans.refresh();
  if (pinsAndBans.project.allPins.length + pinsAndBans.own.pins.items.length > 0)
    session.warnOnce(`Pins do not work in ${session.harness.name}, so the pinned files are not sent. Bans still hold.`);
}

function withView(run: Command<ViewUpdater>["run"]): Command<ViewUpdater>["run"] {
  return (updater, argument) => {
    const { transcript, name } = updater.session.harness;
    if (transcript) return run(updater, argument);
    throw new Error(`/ctx and pins do not work in ${name}, which lets no plugin change what the model is sent.`);
  };
}
