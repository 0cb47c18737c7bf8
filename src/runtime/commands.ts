// The `/jev` family: its list, for help and the manual, and how a typed line finds its command.
import { distance } from "fastest-levenshtein";
import type { Abilities } from "./harness.ts";
import type { Completion } from "./user-interface.ts";

const FAMILY = "jev";
const FAMILY_ABOUT = "Jev: status, settings and more. /jev help lists it all";
/** What `/jev` alone runs. */
const DEFAULT_WORD = "status";
const HELP_WORD = "help";
const HELP_FLAGS = ["--help", "-h"];
/** A swap of two letters is two edits. */
const MAX_TYPO_EDITS = 2;

type CommandGroup = "work" | "context" | "record" | "setup";

export interface Command<State> {
  /** Where help lists it. A subcommand has none, and follows its first word. */
  readonly group?: CommandGroup;
  /** What may follow its name, as in "[all]". Without this, an argument is refused. */
  readonly takes?: string;
  readonly about: string;
  /** As typed after the slash: "ctx", "aasm active". A command's subcommands go by each of its names too. */
  readonly otherNames?: readonly string[];
  /** Beyond what its feature needs. */
  readonly needs?: readonly (keyof Abilities)[];
  /** The words that may follow it, for completion. */
  choices?(state: State, typed: string): readonly string[];
  /** Gives the lines to show. A thrown error's message is shown as a warning. */
  run(state: State, argument: string): Promise<readonly string[]> | readonly string[];
}

/** Features, as far as their commands go. */
type Owners = readonly { readonly commands?: Readonly<Record<string, Command<unknown>>> }[];

/** The headings of help and of the manual, in their order. */
export const COMMAND_GROUPS: Readonly<Record<CommandGroup, string>> = {
  work: "Check the work",
  context: "Steer what the agent sees and does",
  record: "See what Jev did",
  setup: "Set up",
};

export interface ListedCommand {
  /** What follows `/jev`: "context", or "context add". */
  readonly name: string;
  /** The whole line, as in "/jev context [all]". */
  readonly usage: string;
  readonly about: string;
  readonly group: CommandGroup;
  /** As typed after the slash: "ctx". */
  readonly otherNames: readonly string[];
  readonly command: Command<unknown>;
}

const firstWord = (words: string): string => words.split(" ")[0] ?? "";
const lastWord = (words: string): string => words.split(/\s/).at(-1) ?? "";
export const isSubcommand = ({ name }: ListedCommand): boolean => name.includes(" ");

/** Every command, by group. Each is followed by its subcommands. */
export function listCommands(features: Owners): ListedCommand[] {
  const all = features.flatMap((feature) =>
    Object.entries(feature.commands ?? {}).map(([name, command]) => {
      const { about, takes, otherNames = [] } = command;
      return { name, usage: `/${FAMILY} ${name} ${takes ?? ""}`.trimEnd(), about, otherNames, command };
    }),
  );
  return (Object.keys(COMMAND_GROUPS) as CommandGroup[]).flatMap((group) =>
    all
      .filter(({ command }) => command.group === group)
      .flatMap((head) => [head, ...subcommandsOf(head.name, all)].map((listed) => ({ ...listed, group }))),
  );
}

function subcommandsOf<Named extends { name: string }>(name: string, commands: readonly Named[]): Named[] {
  return commands.filter((other) => other.name.startsWith(`${name} `));
}

/** What an adapter registers: `/jev`, and each other name that stands alone. */
export function slashCommands(features: Owners): { name: string; about: string }[] {
  const others = listCommands(features).flatMap(({ name, otherNames }) =>
    otherNames.flatMap((other) => (other.includes(" ") ? [] : { name: other, about: `same as /${FAMILY} ${name}` })),
  );
  return [{ name: FAMILY, about: FAMILY_ABOUT }, ...others];
}

/** What follows `words` in the line, or undefined if the line does not start with them. */
function after(words: string, line: string): string | undefined {
  const start = new RegExp(`^\\s*${words.replaceAll(" ", "\\s+")}(?:\\s+|$)`).exec(line);
  return start ? line.slice(start[0].length) : undefined;
}

/** "context add" is also typed "ctx add": a subcommand goes by each name of its first word. */
function spellingsOf({ name, otherNames }: ListedCommand, commands: readonly ListedCommand[]): string[] {
  const head = firstWord(name);
  const heads = commands.find((other) => other.name === head)?.otherNames ?? [];
  return [...[`${FAMILY} ${head}`, ...heads].map((spelt) => spelt + name.slice(head.length)), ...otherNames];
}

type Found = ListedCommand & { readonly argument: string };

/** The command whose name takes up the most of the line. */
function match(commands: readonly ListedCommand[], line: string): Found | undefined {
  const found = commands.flatMap((listed) =>
    spellingsOf(listed, commands).flatMap((words) => {
      const argument = after(words, line);
      return argument === undefined ? [] : { ...listed, argument };
    }),
  );
  return found.sort((a, b) => a.argument.length - b.argument.length)[0];
}

/** The word is never quoted, as it may be a pasted key. */
function unknownCommand(commands: readonly ListedCommand[], typed: string): Error {
  const word = firstWord(typed.trim().toLowerCase());
  const startsSo = ({ name, otherNames }: ListedCommand): boolean =>
    [name, ...otherNames].some((known) => lastWord(known).startsWith(word));
  const heads = commands.filter((listed) => !isSubcommand(listed));
  const isTypo = ({ name }: ListedCommand): boolean =>
    distance(word, name) <= Math.min(MAX_TYPO_EDITS, word.length / 2);
  const meant = heads.find(startsSo) ?? commands.find(startsSo) ?? heads.find(isTypo);
  const guess = meant ? ` Did you mean /${FAMILY} ${meant.name}?` : "";
  return new Error(`Jev has no such command.${guess} /${FAMILY} help lists them all.`);
}

/** A line each for the command of this name and its subcommands, with their other names. */
export function formsOf(commands: readonly ListedCommand[], word: string): string[] {
  const head = match(commands, `${FAMILY} ${word}`) ?? match(commands, word.replace(/^\//, ""));
  if (head === undefined) throw unknownCommand(commands, word);
  return [head, ...subcommandsOf(head.name, commands)].map(({ usage, about, otherNames }) => {
    const also = otherNames.length > 0 ? ` (also ${otherNames.map((other) => `/${other}`).join(", ")})` : "";
    return `${usage}: ${about}${also}`;
  });
}

/** The plain word may be a query or a path, where the command takes one. */
function asksForHelp({ argument, command }: Found): boolean {
  return HELP_FLAGS.includes(argument) || (argument === HELP_WORD && command.takes === undefined);
}

/** Throws, in words for the user, on an unknown word or an argument that the command does not take. */
export function findCommand(commands: readonly ListedCommand[], slashName: string, typed: string): Found {
  if (slashName === FAMILY && typed.trim() === "") return findCommand(commands, FAMILY, DEFAULT_WORD);
  if (slashName === FAMILY && HELP_FLAGS.includes(typed.trim())) return findCommand(commands, FAMILY, HELP_WORD);
  const found = match(commands, `${slashName} ${typed.trimEnd()}`);
  if (found === undefined) throw unknownCommand(commands, typed);
  if (asksForHelp(found)) return findCommand(commands, FAMILY, `${HELP_WORD} ${found.name}`);
  if (found.argument === "" || found.command.takes !== undefined) return found;
  const forms = [found, ...subcommandsOf(found.name, commands)].map(({ usage }) => usage);
  throw new Error(`Use ${forms.join(", ")}.`);
}

/** None once a command is typed in full: an open list would take the Enter that was meant to run it. */
export function completionsFor(
  commands: readonly ListedCommand[],
  slashName: string,
  typed: string,
  choicesOf: (found: Found) => readonly string[],
): Completion[] {
  // Only whole words name the command. The last one is still being typed.
  const open = lastWord(typed);
  const named = match(commands, `${slashName} ${typed.slice(0, typed.length - open.length)}`);
  if (named === undefined && slashName !== FAMILY) return [];
  const argument = named ? named.argument + open : typed.trimStart();
  const words = named ? subcommandsOf(named.name, commands) : commands.filter((listed) => !isSubcommand(listed));
  const matching = [
    ...words.map(({ name, about }) => ({ label: lastWord(name), description: about })),
    ...(named ? choicesOf({ ...named, argument }) : []).map((label) => ({ label })),
  ].filter(({ label }) => label.startsWith(argument));
  if (matching.some(({ label }) => label === argument)) return [];
  const lead = typed.slice(0, typed.length - argument.length).trimStart();
  return matching.map((completion) => ({ ...completion, value: lead + completion.label }));
}
