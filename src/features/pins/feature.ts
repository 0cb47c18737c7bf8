import { withholdFromSummaries } from "../../adapters/pi/compaction.ts";
import { findFolder } from "../../config/contexty/folder.ts";
import { shortPath } from "../../lib/paths/resolve.ts";
import { mention } from "../../lib/paths/typed.ts";
import type { Feature } from "../../runtime/feature.ts";
import { addBans, listBans, undoBans } from "./commands/ban-command.ts";
import { addPins, showContext } from "./commands/ctx-command.ts";
import { removeParts } from "./commands/ctx-remove.ts";
import { Wishes } from "./pins-and-bans.ts";
import { Control } from "./view-updater.ts";

/** `/ctx`, `/ban` and the `.contexty/` files, in every mode. */
export const context: Feature<Control> = {
  holdsRules: true,
  async start(session) {
    const wishes = new Wishes(session, await findFolder(session.place));
    const control = new Control(session, wishes);
    withholdFromSummaries(control);
    session.on("before_agent_start", ({ prompt, preview }) => (preview ? undefined : control.renewPins(prompt)));
    session.on("session_compact", () => control.renewPins());
    session.on("context", ({ messages }) => control.beforeRequest(messages));
    session.on("agent_end", () => control.exportSoon());
    session.on("session_shutdown", () => control.flush());
    session.on("jev:reset", () => {
      wishes.carryOver();
      control.exportSoon();
    });
    session.guards.push({ name: "ban list", onError: "block", objection: () => wishes.unreadableBans() });
    await wishes.inherit().catch((error: unknown) => session.reportError(error));
    await wishes.refresh();
    return control;
  },
  commands: {
    ctx: { about: "show the files in the model's context", choices: () => ["all"], run: showContext },
    "ctx add": { about: "pin a file, a folder or @path:from-to", run: addPins },
    "ctx remove": {
      about: "drop a pin, or a file that was read",
      choices(control) {
        const paths = control.parts().flatMap(({ path, standing }) => (path && standing !== "removed" ? path : []));
        return [...new Set(paths)].map((path) => mention(shortPath(path, control.wishes.place)));
      },
      run: removeParts,
    },
    ban: { about: "keep a file, a folder or a glob out of the context", run: addBans },
    "ban list": { about: "list the bans", run: listBans },
    "ban undo": {
      about: "lift a ban; the latest if none is named",
      choices: ({ wishes }) => wishes.bans.patterns.map(mention),
      run: undoBans,
    },
  },
};
