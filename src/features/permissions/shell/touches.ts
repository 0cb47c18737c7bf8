import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Place } from "../../../lib/paths/place.ts";
import { inlineCode } from "../../../shell/code.ts";
import { optionValues, type SimpleCommand } from "../../../shell/command.ts";
import { namedFiles } from "../../../shell/files.ts";
import { finderActions } from "../../../shell/finders.ts";
import { arrivesAsIs, keepsText, runsGrep, showsLines, walksFolders } from "../../../shell/output.ts";
import { hasTrait } from "../../../shell/programs.ts";
import { codeTouches, type Touch, type Use, type Wanted } from "../touch.ts";
import { named } from "../wording.ts";
import { discardTouches } from "./discards.ts";
import { gitTouches } from "./git.ts";
import { operandsOf, splitBySource } from "./operands.ts";
import { walkedFiles } from "./walked-files.ts";
import { wordTouches } from "./words.ts";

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
      ...(hasMoved ? [{ use: "read", path: directory, unshown: true } as const] : []),
      ...[command, ...finderActions(command)]
        .flatMap(splitBySource)
        .flatMap((one) => namedTouches(one, command, commands, wanted)),
      ...walkTouches(command, commands, wanted),
      ...(wanted === "all" ? gitTouches(command, commands) : []),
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

/** `outer` is the command of the line: itself, or the finder that runs it. */
function namedTouches(
  command: SimpleCommand,
  outer: SimpleCommand,
  all: readonly SimpleCommand[],
  wanted: Wanted,
): Touch[] {
  const { reads = [], writes = [], mentions = [], whole, skips } = operandsOf(command);
  const { redirectsIn, redirectsOut, dynamic, forms } = command;
  const written = [
    ...redirectsOut.flatMap((word) => wordTouches(word, command, { use: "write" })),
    ...writes.flatMap((word) => wordTouches(word, command, { use: "write", deep: whole === "writes" })),
  ];
  if (wanted === "writes") return written;
  const isAsIs = arrivesAsIs(outer, all);
  const printed = isAsIs && keepsText(command);
  const isCopy = !keepsText(command) && writes.some((word) => word !== "-");
  const reach = (word: string): Touch[] => {
    const touches = wordTouches(word, command, { use: "read", deep: whole === "reads", skips }).map((one) => ({
      ...one,
      unshown: hasTrait(command, "lister", "sources") || (isCopy && (one.deep || one.doubt !== undefined)),
    }));
    // A lister shows no text, so a glob that happens to take in a denied file does no harm.
    if (hasTrait(command, "lister") && touches.every((one) => one.doubt)) return [];
    const isGlob = dynamic.includes(word) && word.includes("*");
    if (isGlob && hasTrait(command, "lister")) return touches.slice(0, 1);
    // A search of many files is not aimed at the one that is protected.
    if (isGlob && printed && runsGrep(command) && touches.length > 2)
      return [...touches.slice(0, 1), { use: "read", printed }];
    return printed ? touches.map((one) => (one.doubt || one.deep ? { ...one, printed } : one)) : touches;
  };
  const script = forms.at(-1)?.[0]?.includes("/") ? forms.at(-1)?.slice(0, 1) : undefined;
  const unshown = !isOneLiner(command) && !hasTrait(command, "encoder");
  const mentioned = [...mentions, ...(script ?? [])]
    .flatMap(reach)
    .filter((one) => !one.doubt && one.path && existsSync(one.path));
  return [...[...redirectsIn, ...reads].flatMap(reach), ...written, ...mentioned.map((one) => ({ ...one, unshown }))];
}

/** As `perl -ne print FILE`, which does with its files whatever the line says. */
function isOneLiner(command: SimpleCommand): boolean {
  return inlineCode(command) !== undefined && command.args.some((arg) => /^-[a-zA-Z0-9]{0,4}[ecE]$/.test(arg));
}

/** Commands that take their files from a walk: their own, a finder's, or that of the first in their pipeline. */
function walkTouches(command: SimpleCommand, all: readonly SimpleCommand[], wanted: Wanted): Touch[] {
  const { program, args, forms, pipeline } = command;
  const isFed = forms.some(([word]) => word === "xargs");
  const isFind = hasTrait(command, "finder");
  const isSearch = program !== "git" && runsGrep(command) && walksFolders(command, namedFiles(command).reads ?? []);
  if (!isFed && !isFind && (wanted === "writes" || !isSearch)) return [];
  const first = isFed && pipeline !== undefined ? all.find((other) => other.pipeline === pipeline) : undefined;
  const source = first ?? command;
  const { roots, ...filters } = walkedFiles(source);
  const how = { ...filters, deep: true, doubt: `the files that ${isFed ? "xargs" : named(program)} takes` };
  const walk = (more: Pick<Touch, "use" | "printed" | "passesOver">): Touch[] =>
    roots.flatMap((root) => wordTouches(root, source, { ...how, ...more })).map((one) => ({ ...one, ...more }));

  if (isFind && args.includes("-delete")) return walk({ use: "write" });
  return (isFind ? finderActions(command) : [command]).flatMap((worker) => {
    const use = useOfHandedFiles(worker);
    if (use !== "read") return use ? walk({ use }) : [];
    return walk({
      use,
      printed: keepsText(worker) && arrivesAsIs(command, all),
      passesOver: passedOver(source, worker),
    });
  });
}

/** What a command does to the files that it is handed. */
function useOfHandedFiles(worker: SimpleCommand): Use | undefined {
  if (runsGrep(worker)) return showsLines(worker) ? "read" : undefined;
  const { program, args } = worker;
  const fed = args.includes(FOUND) ? worker : { ...worker, args: [...args, FOUND] };
  const { writes = [], reads = [] } = operandsOf(fed);
  if (writes.some((word) => word.endsWith(FOUND)) && !(program === "cp" && reads.includes(FOUND))) return "write";
  const runsCode = hasTrait(worker, "shell", "finder", "encoder") || isOneLiner(worker);
  return runsCode || (namedFiles(fed).reads?.includes(FOUND) && !hasTrait(worker, "lister")) ? "read" : undefined;
}

function passedOver(walker: SimpleCommand, printer: SimpleCommand): Touch["passesOver"] {
  const has = ({ args }: SimpleCommand, flag: RegExp): boolean => args.some((arg) => flag.test(arg));
  const obeysGit =
    /^(rg|ag|fd|fdfind|git)$/.test(walker.program) &&
    !has(walker, /^(-[a-zA-Z]*u|--no-ignore|--unr|--ignored)/) &&
    (walker.program === "rg" || !has(walker, /^-[a-zA-Z]*I/));
  const skipsBinary = runsGrep(printer) && !has(printer, /^(-[a-zA-Z]*a|--text|--binary)/);
  return [...(obeysGit ? (["ignored"] as const) : []), ...(skipsBinary ? (["binary"] as const) : [])];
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
    hasTrait(command, "shell") &&
    args.every((arg) => /^-[^c]*$/.test(arg)) &&
    pipeline !== undefined &&
    all.find((other) => other.pipeline === pipeline) !== command;
  // `$VENV/bin/pytest` is as well known as `pytest`.
  const isComputed = dynamic.includes(name) && /[$`)]/.test(program);
  if (!isPipedScript && !isComputed) return [];
  const doubt = `the command ${isComputed ? named(name) : "piped to a shell"}`;
  return [
    { use: "write", doubt },
    { use: "read", doubt, unshown: true },
  ];
}
