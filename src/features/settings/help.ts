import { COMMAND_GROUPS, formsOf, isSubcommand, type ListedCommand } from "../../runtime/commands.ts";
import type { Feature } from "../../runtime/feature.ts";
import type { Session } from "../../runtime/session.ts";

function headsOf({ features }: Session): ListedCommand[] {
  return features.commands().filter((listed) => !isSubcommand(listed));
}

function overview(session: Session): string[] {
  // Where only some commands can be given, each is a whole prompt, and takes no argument.
  const isSlashed = session.harness.onlyCommands === undefined;
  const heads = headsOf(session);
  const width = Math.max(...heads.map(({ name }) => name.length));
  const lineOf = ({ name, about }: ListedCommand): string =>
    `  ${isSlashed ? "/" : ""}jev ${name.padEnd(width)}  ${about}`;
  const groups = Object.entries(COMMAND_GROUPS).flatMap(([group, heading]) => {
    const members = heads.filter((listed) => listed.group === group && listed.name !== "help");
    return members.length === 0 ? [] : [heading, ...members.map(lineOf)];
  });
  if (isSlashed) return [...groups, "/jev help COMMAND gives a command's forms."];
  return [...groups, "Send one as a whole prompt. To change a setting, run `jev init` in a terminal."];
}

export const help: Feature<Session> = {
  start: (session) => session,
  commands: {
    help: {
      group: "setup",
      takes: "[COMMAND]",
      about: "list the commands, or one command's forms",
      choices: (session) => headsOf(session).map(({ name }) => name),
      run: (session, word) => (word === "" ? overview(session) : formsOf(session.features.commands(), word)),
    },
  },
};
