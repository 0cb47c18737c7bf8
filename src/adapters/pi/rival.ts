import type { CommandInfo, Host, HostCommand } from "./api.ts";
import { isOmp } from "./environment.ts";

/** The earlier omo-jev-plugin's one command. senpi and pi number a name that two extensions register. */
const RIVAL_COMMAND = /^jev-shadow-report(?::\d+)?$/;
const OUR_COMMAND = /^jev(?::\d+)?$/;

const origin = (command: CommandInfo): string | undefined => command.sourceInfo?.path ?? command.path;

/**
 * omp keeps only the last command of a name. Ours would hide the earlier
 * plugin's, so there it is registered once all have loaded, and only if the name is free.
 */
export function registerBesideRival(host: Host, name: string, command: HostCommand): void {
  if (!RIVAL_COMMAND.test(name) || !isOmp(host)) {
    host.registerCommand(name, command);
    return;
  }
  host.on("session_start", () => {
    if (!host.getCommands().some((other) => other.name === name)) host.registerCommand(name, command);
  });
}

/** A host that cannot list its commands shows no rival. */
function commandsOf(host: Host): readonly CommandInfo[] {
  try {
    return host.getCommands();
  } catch {
    return [];
  }
}

/** What to tell the user if the earlier plugin of this name is loaded too: two would advise and bill twice. */
export function rivalNotice(host: Host, ourCommands: readonly { readonly about: string }[]): string | undefined {
  const commands = commandsOf(host);
  const isOurs = ({ description = "" }: CommandInfo): boolean => ourCommands.some(({ about }) => about === description);
  const rival = commands.find((command) => RIVAL_COMMAND.test(command.name) && !isOurs(command));
  if (rival === undefined) return undefined;
  const ours = commands.find((command) => OUR_COMMAND.test(command.name) && isOurs(command));
  const removal = (command: CommandInfo | undefined, usual: string): string => {
    const source = command?.sourceInfo?.source ?? "";
    return `\`omo remove ${/^(?:npm|git|https?|ssh):|[/\\]/.test(source) ? source : usual}\``;
  };
  return (
    `Jev is standing down: the earlier omo-jev-plugin is loaded too (${origin(rival) ?? "see `omo list`"}). ` +
    "It judges nothing meanwhile, and presets and bans still hold. " +
    `Remove it with ${removal(rival, "npm:omo-jev-plugin")}, or this one with ${removal(ours, "<its source in omo list>")}, ` +
    "then reload. On senpi or pi, use that command's name in place of omo; on omp, `omp plugin uninstall`."
  );
}
