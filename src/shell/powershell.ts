import { dirname, join } from "node:path";
import { names, type SimpleCommand } from "./command.ts";
import type { Operands } from "./operands/certain.ts";

const ALIASES = new Map(
  Object.entries({
    "Remove-Item": "del erase ri rd rm rmdir",
    "Copy-Item": "copy cpi cp",
    "Move-Item": "move mi mv",
    "Rename-Item": "ren rni",
    "New-Item": "ni",
    "Get-Content": "gc type cat",
    "Set-Content": "sc",
    "Add-Content": "ac",
    "Clear-Content": "clc",
    "Select-String": "sls",
    "Tee-Object": "tee",
    cd: "set-location sl chdir",
    pushd: "push-location",
    popd: "pop-location",
  }).flatMap(([name, aliases]) => names(aliases).map((alias) => [alias, name] as const)),
);
/** A quoted text, which is passed over, or the first word of a command. */
const COMMAND_WORD = /'[^']*'|"[^"]*"|(^|[;|\n({]|&&)([ \t]{0,40})([a-z-]+)(?=[\s;)]|$)/gi;

/** Plain PowerShell lines read as Bash once separators, continuations, the call operator and aliases are respelled. */
export function powershellAsBash(source: string): string {
  return source
    .replaceAll("\\", "/")
    .replace(/`\r?\n/g, " ")
    .replace(/(^|[;\n]|&&) {0,8}& /g, "$1 ")
    .replace(/\$env:(USERPROFILE|HOME)\b/gi, "$HOME")
    .replace(COMMAND_WORD, (whole, lead: string, space: string, word = "") => {
      const name = ALIASES.get(word.toLowerCase());
      return name === undefined ? whole : lead + space + name;
    })
    .replace(/\b(cd|pushd) -(Literal)?Path /gi, "$1 ");
}

/** The parameters that take a value, each before any that it starts like, since PowerShell accepts a name's start. */
const VALUED = names(
  "path pattern literalpath filepath destination destinationpath name newname value encoding itemtype type filter include exclude totalcount head first tail last delimiter context inputobject erroraction ea variable width stream",
);
const SAME_AS: Readonly<Record<string, string>> = {
  literalpath: "path",
  filepath: "path",
  destinationpath: "destination",
};

/** `positions` says what a cmdlet does with each word that it takes by position, as in `reads:path writes:destination`. */
export function cmdletFiles(positions: string): (command: SimpleCommand) => Operands {
  return (command) => filesByRole(command, names(positions));
}

function filesByRole({ program, args }: SimpleCommand, roles: readonly string[]): Operands {
  const parameterOf = (role: string): string => role.replace(/^\w+:/, "");
  const values = bind(args, roles.map(parameterOf));
  const having = (use: RegExp): string[] =>
    roles.flatMap((role) => (use.test(role) ? (values.get(parameterOf(role)) ?? []) : []));
  const [reads, writes] = [having(/^(reads|moves):/), having(/^(writes|moves):/)];
  const [[path = "."] = [], [name] = [], [newName] = []] = ["path", "name", "newname"].map((key) => values.get(key));
  if (name !== undefined && program.toLowerCase() === "new-item") return { writes: [join(path, name)] };
  if (newName !== undefined) writes.push(join(dirname(path), newName));
  return roles.some((role) => /^(writes|moves):/.test(role)) ? { reads, writes } : { reads };
}

/** Each parameter's values. Named ones are bound first, and `a, b` is one list. */
function bind(args: readonly string[], positions: readonly string[]): Map<string, string[]> {
  const values = new Map<string, string[]>();
  const unnamed: string[][] = [];
  let list: string[] = [];
  let takesNext = false;
  for (const arg of args) {
    const [, typed, attached] = /^-([a-z]+)(?::(.*))?$/is.exec(arg) ?? [];
    if (typed !== undefined) {
      const name = VALUED.find((one) => one.startsWith(typed.toLowerCase()));
      takesNext = name !== undefined;
      if (name === undefined) continue;
      list = [];
      values.set(SAME_AS[name] ?? name, list);
      if (!attached) continue;
    } else if (!takesNext && !arg.startsWith(",")) {
      list = [];
      unnamed.push(list);
    }
    list.push(...(attached ?? arg).split(",").filter(Boolean));
    takesNext = arg.endsWith(",");
  }
  for (const name of positions) if (!values.has(name)) values.set(name, unnamed.shift() ?? []);
  return values;
}
