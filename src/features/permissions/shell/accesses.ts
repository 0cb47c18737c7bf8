import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Place } from "../../../lib/paths/place.ts";
import { inlineCode } from "../../../shell/code.ts";
import { optionValues, type SimpleCommand } from "../../../shell/command.ts";
import { namedFiles } from "../../../shell/files.ts";
import { finderActions } from "../../../shell/finders.ts";
import { arrivesAsIs, isOnlyCounted, keepsText, runsGrep, showsLines, walksFolders } from "../../../shell/output.ts";
import { hasTrait } from "../../../shell/programs.ts";
import { type AccessKind, type AccessScope, codeAccesses, type FileAccess } from "../file-access.ts";
import { quotedName } from "../wording.ts";
import { discardAccesses } from "./discards.ts";
import { gitAccesses } from "./git.ts";
import { operandsOf, splitBySource } from "./operands.ts";
import { walkOf } from "./walk.ts";
import { walkedFiles } from "./walked-files.ts";
import { wordAccesses } from "./words.ts";

/** Stands for the files that `find` or `xargs` hands to a command. */
const FOUND = "{}";
const DIFF_TARGET = /^(?:\+\+\+|---) (?:[ab]\/)?([^\t\n]+)|^rename to (.+)/gm;

/** The files that a line's commands may reach, as far as their words and the disk tell. */
export function shellAccesses(commands: readonly SimpleCommand[], place: Place, wanted: AccessScope): FileAccess[] {
  return commands.flatMap((typed) => {
    const command = inGitFolder(typed);
    const { directory, lost, program } = command;
    const hasMoved = !lost && directory !== place.cwd && !/^(cd|pushd|popd)$/.test(program);
    const accesses: FileAccess[] = [
      ...(hasMoved ? [{ use: "read", path: directory, unshown: true } as const] : []),
      ...[command, ...finderActions(command)]
        .flatMap(splitBySource)
        .flatMap((one) => namedAccesses(one, command, commands, wanted)),
      ...walkAccesses(command, commands, wanted),
      ...(wanted === "all" ? gitAccesses(command, commands) : []),
      ...hiddenAccesses(command, commands, place),
      ...discardAccesses(command, commands),
    ];
    return isOnlyCounted(typed, commands) ? accesses.map((one) => ({ ...one, isOnlyCounted: true })) : accesses;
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
function namedAccesses(
  command: SimpleCommand,
  outer: SimpleCommand,
  all: readonly SimpleCommand[],
  wanted: AccessScope,
): FileAccess[] {
  const { reads = [], writes = [], mentions = [], whole, skips } = operandsOf(command);
  const { redirectsIn, redirectsOut, dynamic, forms } = command;
  const written = [
    ...redirectsOut.flatMap((word) => wordAccesses(word, command, { use: "write" })),
    ...writes.flatMap((word) => wordAccesses(word, command, { use: "write", deep: whole === "writes" })),
  ];
  if (wanted === "writes") return written;
  const isAsIs = arrivesAsIs(outer, all);
  const printed = isAsIs && keepsText(command);
  const isCopy = !keepsText(command) && writes.some((word) => word !== "-");
  const reach = (word: string): FileAccess[] => {
    const accesses = wordAccesses(word, command, { use: "read", deep: whole === "reads", skips }).map((one) => ({
      ...one,
      unshown: hasTrait(command, "lister", "sources") || (isCopy && (one.deep || one.doubt !== undefined)),
    }));
    // A lister shows no text, so a glob that happens to take in a denied file does no harm.
    if (hasTrait(command, "lister") && accesses.every((one) => one.doubt)) return [];
    const isGlob = dynamic.includes(word) && word.includes("*");
    if (isGlob && hasTrait(command, "lister")) return accesses.slice(0, 1);
    // A search of many files is not aimed at the one that is protected.
    if (isGlob && printed && runsGrep(command) && accesses.length > 2)
      return [...accesses.slice(0, 1), { use: "read", printed, standsFor: accesses }];
    return printed ? accesses.map((one) => (one.doubt || one.deep ? { ...one, printed } : one)) : accesses;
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
function walkAccesses(command: SimpleCommand, all: readonly SimpleCommand[], wanted: AccessScope): FileAccess[] {
  const { program, args, forms, pipeline } = command;
  const isFed = forms.some(([word]) => word === "xargs");
  const isFind = hasTrait(command, "finder");
  const isSearch = program !== "git" && runsGrep(command) && walksFolders(command, namedFiles(command).reads ?? []);
  if (!isFed && !isFind && (wanted === "writes" || !isSearch)) return [];
  const first = isFed && pipeline !== undefined ? all.find((other) => other.pipeline === pipeline) : undefined;
  const source = first ?? command;
  const { roots, ...filters } = walkedFiles(source);
  const how = { ...filters, deep: true, doubt: `the files that ${isFed ? "xargs" : quotedName(program)} takes` };
  const walk = (more: Pick<FileAccess, "use" | "printed" | "passesOver" | "walk">): FileAccess[] =>
    roots.flatMap((root) => wordAccesses(root, source, { ...how, ...more })).map((one) => ({ ...one, ...more }));

  if (isFind && args.includes("-delete")) return walk({ use: "write" });
  return (isFind ? finderActions(command) : [command]).flatMap((worker) => {
    const use = useOfHandedFiles(worker);
    if (use !== "read") return use ? walk({ use }) : [];
    return walk({
      use,
      printed: keepsText(worker) && arrivesAsIs(command, all),
      passesOver: passedOver(source, worker),
      walk: walkOf(source, isFed || isFind),
    });
  });
}

/** What a command does to the files that it is handed. */
function useOfHandedFiles(worker: SimpleCommand): AccessKind | undefined {
  if (runsGrep(worker)) return showsLines(worker) ? "read" : undefined;
  const { program, args } = worker;
  const fed = args.includes(FOUND) ? worker : { ...worker, args: [...args, FOUND] };
  const { writes = [], reads = [] } = operandsOf(fed);
  if (writes.some((word) => word.endsWith(FOUND)) && !(program === "cp" && reads.includes(FOUND))) return "write";
  const runsCode = hasTrait(worker, "shell", "finder", "encoder") || isOneLiner(worker);
  return runsCode || (namedFiles(fed).reads?.includes(FOUND) && !hasTrait(worker, "lister")) ? "read" : undefined;
}

function passedOver(walker: SimpleCommand, printer: SimpleCommand): FileAccess["passesOver"] {
  const has = ({ args }: SimpleCommand, flag: RegExp): boolean => args.some((arg) => flag.test(arg));
  const obeysGit =
    /^(rg|ag|fd|fdfind|git)$/.test(walker.program) &&
    !has(walker, /^(-[a-zA-Z]*u|--no-ignore|--unr|--ignored)/) &&
    (walker.program === "rg" || !has(walker, /^-[a-zA-Z]*I/));
  const skipsBinary = runsGrep(printer) && !has(printer, /^(-[a-zA-Z]*a|--text|--binary)/);
  return [...(obeysGit ? (["ignored"] as const) : []), ...(skipsBinary ? (["binary"] as const) : [])];
}

/** The accesses of inline code, patches and computed commands, whose files are not among the command's words. */
function hiddenAccesses(command: SimpleCommand, all: readonly SimpleCommand[], place: Place): FileAccess[] {
  const { program, args, stdin, directory, dynamic, forms, pipeline } = command;
  const [name = ""] = forms.at(-1) ?? [];
  const code = inlineCode(command);
  if (code !== undefined) return codeAccesses(code, { ...place, cwd: directory });
  const applies = program === "patch" || (program === "git" && args[0] === "apply");
  if (applies && !args.some((arg) => /^--(check|dry-run|stat)$/.test(arg))) {
    if (stdin === undefined) return [{ use: "write", path: directory, deep: true, doubt: "the files in the patch" }];
    const targets = Array.from(stdin.matchAll(DIFF_TARGET), ([, changed, renamed]) => changed ?? renamed ?? "");
    return targets.flatMap((word) => wordAccesses(word, command, { use: "write" }));
  }
  const isPipedScript =
    hasTrait(command, "shell") &&
    args.every((arg) => /^-[^c]*$/.test(arg)) &&
    pipeline !== undefined &&
    all.find((other) => other.pipeline === pipeline) !== command;
  // `$VENV/bin/pytest` is as well known as `pytest`.
  const isComputed = dynamic.includes(name) && /[$`)]/.test(program);
  if (!isPipedScript && !isComputed) return [];
  const doubt = `the command ${isComputed ? quotedName(name) : "piped to a shell"}`;
  return [
    { use: "write", doubt },
    { use: "read", doubt, unshown: true },
  ];
}
