import { isAbsolute, join } from "node:path";
import { workspaceRoot } from "../../config/project.ts";
import { PathRules } from "../../lib/paths/rules.ts";
import type { Guard, PendingCall } from "../../runtime/call-gate.ts";
import type { Session } from "../../runtime/session.ts";
import { operands } from "../../shell/command.ts";
import { objectionHandler } from "./ask.ts";
import { hasRules } from "./has-rules.ts";
import { changedAmong, foldersUpTo, removesPlugin } from "./own-files.ts";
import { requiredAccessOf } from "./required-access.ts";
import { quotedName } from "./wording.ts";

/** While there is a preset or a ban, asks before a call that could stop the harness from running the plugin. */
export function pluginSetupGuard(session: Session): Guard {
  const refusal = objectionHandler(session);
  const { place, harness } = session;
  let files: PathRules<{ path: string }> | undefined;

  async function whatItChanges({ call, action }: PendingCall): Promise<string | undefined> {
    if (action.kind === "read" || action.kind === "search") return undefined;
    const setup = harness.pluginSetup;
    const { accesses, commands } = setup
      ? requiredAccessOf(call, action, place, "writes")
      : { ...action, accesses: [] };
    const command = commands.find(
      (one) => removesPlugin(one) || setup?.commands?.test([one.program, ...operands(one.args)].join(" ")),
    );
    if (command) return `This ${quotedName(command.program)} command`;
    if (!setup || accesses.length === 0) return undefined;
    files ??= await rulesFor(setup.files, session);
    const [changed] = changedAmong(files, place, accesses);
    return changed && `A change to ${quotedName(changed.name)}`;
  }

  return {
    name: "plugin setup",
    // The preset and the bans have read the same call by now, and block it if they cannot.
    onError: "allow",
    async objection(pending) {
      const change = await whatItChanges(pending);
      if (change === undefined || !(await hasRules(harness).catch(() => true))) return undefined;
      const reason = `${change} could switch Jev off in ${harness.name}, and the user's presets and bans with it.`;
      return refusal({ verdict: "ask", reason }, pending);
    },
  };
}

async function rulesFor(files: readonly string[], { place }: Session): Promise<PathRules<{ path: string }>> {
  const folders = foldersUpTo(await workspaceRoot(place.cwd), place);
  const paths = files.flatMap((file) =>
    isAbsolute(file) || file.startsWith("~/") ? file : folders.map((folder) => join(folder, file)),
  );
  return new PathRules(
    paths.map((path) => ({ path })),
    place,
  );
}
