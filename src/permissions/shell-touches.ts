import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { runsGrep, unlabelledFolders } from "../context/control/searches.ts";
import type { Place } from "../evidence/call.ts";
import { names, optionValues, type SimpleCommand } from "../evidence/shell/command.ts";
import { isFile } from "../evidence/shell/files.ts";
import { findAction, findRoots, nameFilters, operandsOf } from "./shell-operands.ts";
import { wordTouches } from "./shell-words.ts";
import { codeTouches, type Touch } from "./touch.ts";

const INTERPRETER = /^(python|node|bun|deno|tsx|ruby|perl|php)$/;
const SHELL = /^(ba|z|da|k)?sh$/;
/** They show names and sizes, so a glob that happens to take in a denied file does no harm. */
const LISTERS = names("ls du wc stat file tree find");
const DIFF_TARGET = /^(?:\+\+\+|---) (?:[ab]\/)?([^\t\n]+)|^rename to (.+)/gm;

/** The files that a line's commands may reach, as far as their words and the disk tell. */
export function shellTouches(commands: readonly SimpleCommand[], place: Place): Touch[] {
  return commands.flatMap((typed) => {
    const command = inGitFolder(typed);
    const { directory, lost, program } = command;
    const hasMoved = !lost && directory !== place.cwd && !/^(cd|pushd|popd)$/.test(program);
    return [
      ...(hasMoved ? [{ use: "read", path: directory } as const] : []),
      ...namedTouches(command, commands),
      ...walkTouches(command, commands),
      ...hiddenTouches(command, commands, place),
    ];
  });
}

function inGitFolder(command: SimpleCommand): SimpleCommand {
  const [folder] = command.program === "git" && command.args[0] === "-C" ? optionValues(command.args, ["-C"]) : [];
  if (folder === undefined) return command;
  const lost = command.lost || command.dynamic.includes(folder);
  return { ...command, lost, directory: lost ? command.directory : resolve(command.directory, folder) };
}

function namedTouches(command: SimpleCommand, all: readonly SimpleCommand[]): Touch[] {
  const { reads = [], writes = [], mentions = [], whole, doubt } = operandsOf(command);
  const { program, redirectsIn, redirectsOut, dynamic, forms } = command;
  const reach = (word: string): Touch[] => {
    const touches = wordTouches(word, command, { use: "read", deep: whole === "reads" });
    // A search of several files labels its lines, so they are sifted afterwards.
    const isLabelled = touches.length > 2 && keepsLabels(command, all);
    const isGlob = dynamic.includes(word) && word.includes("*");
    return isGlob && (isLabelled || LISTERS.includes(program)) ? touches.slice(0, 1) : touches;
  };
  const script = forms.at(-1)?.[0]?.includes("/") ? forms.at(-1)?.slice(0, 1) : undefined;
  return [
    ...[...redirectsIn, ...reads].flatMap(reach),
    ...redirectsOut.flatMap((word) => wordTouches(word, command, { use: "write" })),
    ...writes.flatMap((word) => wordTouches(word, command, { use: "write", deep: whole === "writes", doubt })),
    ...[...mentions, ...(script ?? [])].flatMap(reach).filter((one) => !one.doubt && one.path && existsSync(one.path)),
  ];
}

/** A search whose lines reach the result with their files' names. */
function keepsLabels(command: SimpleCommand, all: readonly SimpleCommand[]): boolean {
  if (!runsGrep(command) || command.redirectsOut.some(isFile)) return false;
  const walking = { ...command, args: [...command.args, "-r"] };
  return unlabelledFolders(walking, all, [command.directory]).length === 0;
}

/** Commands that take their files from a walk, and whose output or effect cannot be sorted by file afterwards. */
function walkTouches(command: SimpleCommand, all: readonly SimpleCommand[]): Touch[] {
  const { program, args, forms, directory, redirectsOut } = command;
  const isFed = forms.some(([word]) => word === "xargs");
  const isFind = program === "find";
  if (!isFed && !isFind && !runsGrep(command)) return [];
  const source = isFed ? all.find((other) => other.program === "find" && other.pipeline === command.pipeline) : command;
  const how = {
    deep: true,
    names: source && nameFilters(source),
    doubt: `the files that ${isFed ? "xargs" : program} takes`,
  };
  const worker = isFind ? findAction(command) : command;
  const changes = worker && !runsGrep(worker) && operandsOf({ ...worker, args: [...worker.args, "{}"] }).writes?.length;
  if (changes || (isFind && args.includes("-delete"))) {
    const roots = source ? findRoots(source.args) : ["."];
    return roots.flatMap((root) => wordTouches(root, source ?? command, { ...how, use: "write" }));
  }
  const reads = (operandsOf(command).reads ?? []).map((word) => resolve(directory, word));
  // Lines that go to a file are never sifted, just like lines without their file's name.
  const seen = redirectsOut.some(isFile) ? { ...command, args: [...args, "--no-filename"] } : command;
  return unlabelledFolders(seen, all, reads).map((path) => ({ ...how, use: "read", path }));
}

/** Code, patches and computed commands. */
function hiddenTouches(command: SimpleCommand, all: readonly SimpleCommand[], place: Place): Touch[] {
  const { program, args, stdin, directory, dynamic, forms, pipeline } = command;
  const [name = ""] = forms.at(-1) ?? [];
  if (INTERPRETER.test(program) || command.manager === "bun") {
    const code = [...optionValues(args, names("-c -e -p -r --eval")), stdin ?? ""].join("\n");
    return codeTouches(code, { ...place, cwd: directory });
  }
  const applies = program === "patch" || (program === "git" && args[0] === "apply");
  if (applies && !args.some((arg) => /^--(check|dry-run|stat)$/.test(arg))) {
    if (stdin === undefined) return [{ use: "write", path: directory, deep: true, doubt: "the files in the patch" }];
    const targets = Array.from(stdin.matchAll(DIFF_TARGET), ([, changed, renamed]) => changed ?? renamed ?? "");
    return targets.flatMap((word) => wordTouches(word, command, { use: "write" }));
  }
  const isPipedScript =
    SHELL.test(program) &&
    args.every((arg) => /^-[^c]*$/.test(arg)) &&
    pipeline !== undefined &&
    all.find((other) => other.pipeline === pipeline) !== command;
  // `$VENV/bin/pytest` is as well known as `pytest`.
  const isComputed = dynamic.includes(name) && /[$`)]/.test(program);
  return isPipedScript || isComputed
    ? [{ use: "write", doubt: `the command ${isComputed ? name : "piped to a shell"}` }]
    : [];
}
