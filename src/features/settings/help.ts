import { COMMAND_GROUPS, formsOf, isSubcommand, type ListedCommand } from "../../runtime/commands.ts";
import type { Feature } from "../../runtime/feature.ts";
import type { Session } from "../../runtime/session.ts";

function headsOf({ features }: Session): ListedCommand[] {
  return features.commands().filter((listed) => !isSubcommand(listed));
}

function overview(session: Session): string[] {
  const heads = headsOf(session);
  const width = Math.max(...heads.map(({ name }) => name.length));
  return Object.entries(COMMAND_GROUPS).flatMap(([group, heading]) => {
    const members = heads.filter((listed) => listed.group === group);
    return members.length === 0
      ? []
      : [heading, ...members.map(({ name, about }) => `  /jev ${name.padEnd(width)}  ${about}`)];
  });
}

export const help: Feature<Session> = {
  start: (session) => session,
  commands: {
    help: {
      group: "setup",
      takes: "[COMMAND]",
      about: "list the commands; name one for all its forms",
      choices: (session) => headsOf(session).map(({ name }) => name),
      run: (session, word) => (word === "" ? overview(session) : formsOf(session.features.commands(), word)),
    },
  },
};
