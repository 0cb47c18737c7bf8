// `find` and `fd`: where they start, which names they take, and what they run on each.
import { isAbsolute, join } from "node:path";
import { names, operands, optionValues, type SimpleCommand } from "./command.ts";
import { hasTrait } from "./programs.ts";
import { unwrap } from "./wrappers.ts";

const FIND_ACTION = /^-(exec|ok)(dir)?$/;
const FD_ACTION = /^(-[xX]|--exec(-batch)?)$/;
const FD_VALUED = names(
  "-e -t -E -d -c -S -o -j --extension --type --exclude --max-depth --min-depth --exact-depth --color --size --owner --threads --changed-within --changed-before --newer --older --max-results --batch-size --ignore-file --path-separator --format --and --search-path --base-directory",
);

/** A command that a finder runs on what it finds. */
interface FinderAction extends SimpleCommand {
  readonly isRunByFinder: true;
}

/** The folders that a finder starts from, as typed. */
export function finderRoots(command: SimpleCommand): readonly string[] {
  const { own } = partsOf(command);
  if (command.program !== "find") return fdRoots(own);
  const words = own.filter((arg) => !/^-[HLP]$/.test(arg));
  const end = words.findIndex((word) => /^[-(!]/.test(word));
  return orHere(end < 0 ? words : words.slice(0, end));
}

function fdRoots(args: readonly string[]): readonly string[] {
  const roots = orHere([...operands(args, FD_VALUED).slice(1), ...optionValues(args, ["--search-path"])]);
  const base = optionValues(args, ["--base-directory"]).at(-1);
  return roots.map((root) => (base === undefined || isAbsolute(root) ? root : join(base, root)));
}

function orHere(roots: readonly string[]): readonly string[] {
  return roots.length > 0 ? roots : ["."];
}

/** Globs for the names that a finder is told to pass over. */
export function finderSkips(command: SimpleCommand): readonly string[] {
  return command.program === "find" ? [] : optionValues(partsOf(command).own, ["-E", "--exclude"]);
}

/** None for any other program. A finder that another one runs is not followed further, which bounds the nesting. */
export function finderActions(command: SimpleCommand): FinderAction[] {
  if (!hasTrait(command, "finder") || "isRunByFinder" in command) return [];
  return partsOf(command).actions.map((words) => {
    const { program, args, forms, manager } = unwrap(words);
    return { ...command, program, args, forms, manager, isRunByFinder: true };
  });
}

/** A finder's name filters, if every file that it takes must pass one. */
export function finderNames(command: SimpleCommand): readonly string[] | undefined {
  const { own } = partsOf(command);
  if (command.program !== "find") {
    const endings = optionValues(own, ["-e", "--extension"]);
    return endings.length > 0 ? endings.map((ending) => `*.${ending}`) : undefined;
  }
  const globs = soughtNames(own, ["-name"]);
  const branches = own.filter((arg) => /^-or?$/.test(arg)).length + 1;
  return globs.length >= branches && !own.includes("-prune") ? globs : undefined;
}

function soughtNames(args: readonly string[], tests: readonly string[]): string[] {
  return args.filter(
    (_, at) =>
      tests.includes(args[at - 1] ?? "") && !/^(!|-not)$/.test(args[at - 2] ?? "") && args[at + 1] !== "-prune",
  );
}

interface Parts {
  readonly own: string[];
  readonly actions: string[][];
}

/** Separates a finder's own words from those of the commands that it runs. */
function partsOf({ program, args }: SimpleCommand): Parts {
  const opener = program === "find" ? FIND_ACTION : FD_ACTION;
  const parts: Parts = { own: [], actions: [] };
  let open: string[] | undefined;
  for (const arg of args) {
    if (open === undefined && opener.test(arg)) {
      open = [];
      parts.actions.push(open);
    } else if (open === undefined) parts.own.push(arg);
    else if (arg === ";" || (arg === "+" && open.at(-1) === "{}")) open = undefined;
    else open.push(arg);
  }
  return parts;
}
