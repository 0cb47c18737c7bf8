import type { Completion, Host, HostContext } from "../adapters/pi/api.ts";
import { registerBesideRival } from "../adapters/pi/rival.ts";
import { tell } from "../adapters/pi/screen.ts";
import { errorMessage } from "../lib/text/error.ts";
import type { Command, Feature } from "./feature.ts";
import type { Session } from "./session.ts";

interface Owned {
  readonly feature: Feature;
  readonly command: Command<unknown>;
}

/** One slash command: itself, and its subcommands by name. */
interface Family extends Owned {
  readonly name: string;
  readonly subcommands: ReadonlyMap<string, Owned>;
}

function familiesOf(features: readonly Feature[]): Family[] {
  const all = features.flatMap((feature) =>
    Object.entries(feature.commands ?? {}).map(([words, command]) => {
      const [name = "", sub] = words.split(" ");
      return { name, sub, feature, command };
    }),
  );
  const under = (name: string): [string, Owned][] =>
    all.flatMap((each) => (each.name === name && each.sub !== undefined ? [[each.sub, each]] : []));
  return all.filter(({ sub }) => sub === undefined).map((own) => ({ ...own, subcommands: new Map(under(own.name)) }));
}

function split(family: Family, typed: string): { owned: Owned; lead: string; argument: string } {
  const [, word = "", rest = ""] = /^\s*(\S*)\s*(.*)$/s.exec(typed) ?? [];
  const owned = family.subcommands.get(word);
  return owned ? { owned, lead: `${word} `, argument: rest } : { owned: family, lead: "", argument: typed.trimStart() };
}

function complete(family: Family, typed: string, session: Session | undefined): Completion[] | null {
  const { owned, lead, argument } = split(family, typed);
  const choices =
    session?.hasStarted(owned.feature) && owned.command.choices?.(session.stateOf(owned.feature), argument);
  const matching = [
    ...[...family.subcommands].map(([name, { command }]) => ({ value: name, label: name, description: command.about })),
    ...(choices || []).map((choice) => ({ value: lead + choice, label: choice })),
  ].filter(({ value }) => value.startsWith(typed.trimStart()));
  // An open list would take the Enter that was meant to run a command typed in full.
  const isTypedInFull = matching.some(({ value }) => value === typed.trimStart());
  return matching.length > 0 && !isTypedInFull ? matching : null;
}

async function run(family: Family, typed: string, session: Session | undefined, context: HostContext): Promise<void> {
  const { owned, argument } = split(family, typed);
  try {
    if (!session?.hasStarted(owned.feature)) throw new Error("Jev is not running; see its message at startup.");
    const lines = await owned.command.run(session.stateOf(owned.feature), argument.trimEnd(), context);
    if (lines.length > 0) tell(context, "info", ...lines);
  } catch (error) {
    tell(context, "warning", errorMessage(error));
  }
}

/** Returns the descriptions, by which our commands can be told from others of the same name. */
export function registerCommands(
  host: Host,
  features: readonly Feature[],
  current: () => Session | undefined,
): string[] {
  return familiesOf(features).map((family) => {
    registerBesideRival(host, family.name, {
      description: family.command.about,
      getArgumentCompletions: (typed) => complete(family, typed, current()),
      handler: (typed, context) => run(family, typed, current(), context),
    });
    return family.command.about;
  });
}
