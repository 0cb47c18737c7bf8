import type { AnyFeature, Command } from "./feature.ts";
import type { Completion } from "./user-interface.ts";

interface NamedCommand {
  readonly name: string;
  /** The second word, as in "jev why". */
  readonly subcommand: string | undefined;
  readonly feature: AnyFeature;
  readonly command: Command<unknown>;
}

function commandsOf(features: readonly AnyFeature[]): NamedCommand[] {
  return features.flatMap((feature) =>
    Object.entries(feature.commands ?? {}).map(([words, command]) => {
      const [name = "", subcommand] = words.split(" ");
      return { name, subcommand, feature, command };
    }),
  );
}

/** The slash commands that an adapter registers. */
export function slashCommands(features: readonly AnyFeature[]): { name: string; about: string }[] {
  return commandsOf(features).flatMap(({ name, subcommand, command: { about } }) =>
    subcommand ? [] : { name, about },
  );
}

export function findCommand(
  features: readonly AnyFeature[],
  name: string,
  typed: string,
): NamedCommand & { argument: string } {
  const family = commandsOf(features).filter((command) => command.name === name);
  const [, word, rest = ""] = /^\s*(\S*)\s*(.*)$/s.exec(typed) ?? [];
  const found = family.find(({ subcommand }) => subcommand === word) ?? family.find(({ subcommand }) => !subcommand);
  if (found === undefined) throw new Error(`There is no command /${name}.`);
  return { ...found, argument: found.subcommand ? rest : typed.trimStart() };
}

/** None once a command is typed in full: an open list would take the Enter that was meant to run it. */
export function completionsFor(
  features: readonly AnyFeature[],
  { name, subcommand }: NamedCommand,
  typed: string,
  choices: readonly string[],
): Completion[] {
  const matching = [
    ...commandsOf(features).flatMap(({ name: family, subcommand: value, command: { about } }) =>
      family === name && value ? { value, label: value, description: about } : [],
    ),
    ...choices.map((label) => ({ value: subcommand ? `${subcommand} ${label}` : label, label })),
  ].filter(({ value }) => value.startsWith(typed.trimStart()));
  return matching.some(({ value }) => value === typed.trimStart()) ? [] : matching;
}
