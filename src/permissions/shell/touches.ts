import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Place } from "../../evidence/call.ts";
import { inlineCode } from "../../evidence/shell/code.ts";
import { names, optionValues, type SimpleCommand } from "../../evidence/shell/command.ts";
import { isFile, namedFiles } from "../../evidence/shell/files.ts";
import { finderActions, isFinder } from "../../evidence/shell/finders.ts";
import { runsGrep, showsLines, unlabelledFolders } from "../../evidence/shell/walks.ts";
import { codeTouches, type Touch, type Use, type Wanted } from "../touch.ts";
import { discardTouches } from "./discards.ts";
import { feedOf } from "./feeds.ts";
import { operandsOf, spelledOut } from "./operands.ts";
import { wordTouches } from "./words.ts";

const SHELL = /^(ba|z|da|k)?sh$/;
/** They show names and sizes, so a glob that happens to take in a denied file does no harm. */
const LISTERS = names("ls du wc stat file tree find");
/** Stands for the files that `find` or `xargs` hands to a command. */
const FOUND = "{}";
const DIFF_TARGET = /^(?:\+\+\+|---) (?:[ab]\/)?([^\t\n]+)|^rename to (.+)/gm;

/** The files that a line's commands may reach, as far as their words and the disk tell. */
export function shellTouches(commands: readonly SimpleCommand[], place: Place, wanted: Wanted): Touch[] {
  return commands.flatMap((typed) => {
    const command = inGitFolder(typed);
    const { directory, lost, program } = command;
    const hasMoved = !lost && directory !== place.cwd && !/^(cd|pushd|popd)$/.test(program);
    return [
      ...(hasMoved ? [{ use: "read", path: directory } as const] : []),
      ...[command, ...finderActions(command)].flatMap(spelledOut).flatMap((one) => namedTouches(one, commands, wanted)),
      ...walkTouches(command, commands, wanted),
      ...hiddenTouches(command, commands, place),
      ...discardTouches(command, commands),
    ];
  });
}

function inGitFolder(command: SimpleCommand): SimpleCommand {
  const [folder] = command.program === "git" && command.args[0] === "-C" ? optionValues(command.args, ["-C"]) : [];
  if (folder === undefined) return command;
  const lost = command.lost || command.dynamic.includes(folder);
  return {
    ...command,
    args: command.args.slice(2),
    lost,
    directory: lost ? command.directory : resolve(command.directory, folder),
  };
}

function namedTouches(command: SimpleCommand, all: readonly SimpleCommand[], wanted: Wanted): Touch[] {
  const { reads = [], writes = [], mentions = [], whole, skips, doubt } = operandsOf(command);
  const { program, redirectsIn, redirectsOut, dynamic, forms } = command;
  const written = [
    ...redirectsOut.flatMap((word) => wordTouches(word, command, { use: "write" })),
    ...writes.flatMap((word) => wordTouches(word, command, { use: "write", deep: whole === "writes", doubt })),
  ];
  if (wanted === "writes") return written;
  const reach = (word: string): Touch[] => {
    const touches = wordTouches(word, command, { use: "read", deep: whole === "reads", skips });
    if (LISTERS.includes(program) && touches.every((one) => one.doubt)) return [];
    // A search of several files labels its lines, so they are sifted afterwards.
    const isLabelled = touches.length > 2 && keepsLabels(command, all);
    const isGlob = dynamic.includes(word) && word.includes("*");
    return isGlob && (isLabelled || LISTERS.includes(program)) ? touches.slice(0, 1) : touches;
  };
  const script = forms.at(-1)?.[0]?.includes("/") ? forms.at(-1)?.slice(0, 1) : undefined;
  return [
    ...[...redirectsIn, ...reads].flatMap(reach),
    ...written,
    ...[...mentions, ...(script ?? [])].flatMap(reach).filter((one) => !one.doubt && one.path && existsSync(one.path)),
  ];
}

/** A search whose lines reach the result with their files' names. */
function keepsLabels(command: SimpleCommand, all: readonly SimpleCommand[]): boolean {
  if (!runsGrep(command) || isSaved(command, all)) return false;
  const walking = { ...command, args: [...command.args, "-r"] };
  return unlabelledFolders(walking, all, [command.directory]).length === 0;
}

/** Lines that go to a file are never sifted, just like lines without their file's name. */
function isSaved(command: SimpleCommand, all: readonly SimpleCommand[]): boolean {
  const { pipeline } = command;
  const piped = pipeline === undefined ? [command] : all.filter((other) => other.pipeline === pipeline);
  const isCounted = piped.some(({ program }) => program === "wc");
  return !isCounted && piped.some(({ program, redirectsOut }) => program === "tee" || redirectsOut.some(isFile));
}

/** Commands that take their files from a walk, and whose output or effect cannot be sorted by file afterwards. */
function walkTouches(command: SimpleCommand, all: readonly SimpleCommand[], wanted: Wanted): Touch[] {
  const { program, args, forms, directory, pipeline } = command;
  const isFed = forms.some(([word]) => word === "xargs");
  const isFind = isFinder(command);
  if (!isFed && !isFind && (wanted === "writes" || !runsGrep(command))) return [];
  const first = isFed && pipeline !== undefined ? all.find((other) => other.pipeline === pipeline) : undefined;
  const source = first ?? command;
  const { roots, ...filters } = feedOf(source);
  const how = { ...filters, deep: true, doubt: `the files that ${isFed ? "xargs" : program} takes` };
  const walk = (use: Use): Touch[] => roots.flatMap((root) => wordTouches(root, source, { ...how, use }));

  if (isFind && args.includes("-delete")) return walk("write");
  const workers = isFind ? finderActions(command) : [command];
  const handled = workers.flatMap((worker) => useOfFed(worker) ?? []).flatMap(walk);
  if (!workers.some(runsGrep)) return handled;
  const reads = (operandsOf(command).reads ?? []).map((word) => resolve(directory, word));
  const isUnsifted = isSaved(command, all);
  if (isFind && isUnsifted && workers.filter(runsGrep).some(showsLines)) return [...handled, ...walk("read")];
  const seen = isUnsifted ? { ...command, args: [...args, "--no-filename"] } : command;
  return [...handled, ...unlabelledFolders(seen, all, reads).map((path): Touch => ({ ...how, use: "read", path }))];
}

/** What a command does to the files that it is handed. A search is left out, since its lines may yet be sifted. */
function useOfFed(worker: SimpleCommand): Use | undefined {
  if (runsGrep(worker)) return undefined;
  const { program, args } = worker;
  const fed = args.includes(FOUND) ? worker : { ...worker, args: [...args, FOUND] };
  const { writes = [], reads = [] } = operandsOf(fed);
  if (writes.some((word) => word.endsWith(FOUND)) && !(program === "cp" && reads.includes(FOUND))) return "write";
  const shows = SHELL.test(program) || (namedFiles(fed).reads?.includes(FOUND) && !LISTERS.includes(program));
  return shows ? "read" : undefined;
}

/** Code, patches and computed commands. */
function hiddenTouches(command: SimpleCommand, all: readonly SimpleCommand[], place: Place): Touch[] {
  const { program, args, stdin, directory, dynamic, forms, pipeline } = command;
  const [name = ""] = forms.at(-1) ?? [];
  const code = inlineCode(command);
  if (code !== undefined) return codeTouches(code, { ...place, cwd: directory });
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
