import { type Command, Help, type Option } from "commander";
import { commandsFor } from "../../src/adapters/cli/commands.ts";
import { EXIT_CODES } from "../../src/adapters/cli/exit-codes.ts";
import { programWith } from "../../src/adapters/cli/program.ts";
import { FEATURES } from "../../src/features/registry.ts";
import { COMMAND_GROUPS, listCommands } from "../../src/runtime/commands.ts";
import { code, table } from "./markdown.ts";

/** Its flags have a table of their own. */
const INIT = "init";

const help = new Help();
const program = await programWith(commandsFor(undefined));
const isOwn = (named: { name(): string }): boolean => named.name() !== "help";
const subcommandsOf = (command: Command): Command[] => help.visibleCommands(command).filter(isOwn);
const flagsOf = (command: Command): Option[] => help.visibleOptions(command).filter(isOwn);
const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export function sessionCommandTables(): string {
  const commands = listCommands(FEATURES);
  const tables = Object.entries(COMMAND_GROUPS).map(([group, heading]) => {
    const rows = commands
      .filter((listed) => listed.group === group)
      .map(({ usage, about, otherNames }) => [
        code(usage),
        capitalised(about),
        otherNames.map((name) => code(`/${name}`)).join(", "),
      ]);
    return table([heading, "Does", "Also typed"], rows);
  });
  return tables.join("\n\n");
}

function rowsOf(command: Command, parent: string): string[][] {
  const typed = `${parent} ${[command.name(), ...command.aliases()].join("|")}`;
  const operands = command.registeredArguments.map((operand) => {
    const name = `${operand.name().toUpperCase()}${operand.variadic ? "…" : ""}`;
    return operand.required ? name : `[${name}]`;
  });
  const flags = command.name() === INIT ? [] : flagsOf(command).map((option) => code(option.flags));
  const row = [
    code([typed, ...operands].join(" ")),
    capitalised(help.subcommandDescription(command)),
    flags.join(", "),
  ];
  return [row, ...subcommandsOf(command).flatMap((sub) => rowsOf(sub, `${parent} ${command.name()}`))];
}

export function terminalCommandTable(): string {
  return table(
    ["Command", "Does", "Flags"],
    subcommandsOf(program).flatMap((command) => rowsOf(command, program.name())),
  );
}

export function initFlagTable(): string {
  const flags = subcommandsOf(program).flatMap((command) => (command.name() === INIT ? flagsOf(command) : []));
  return table(
    ["Flag", "Does"],
    flags.map((option) => [code(option.flags), capitalised(help.optionDescription(option))]),
  );
}

export function exitCodeTable(): string {
  return table(
    ["Exit code", "Means"],
    EXIT_CODES.map(([number, meaning]) => [String(number), capitalised(meaning)]),
  );
}
