import { resolve } from "node:path";
import { names, operands, optionValues, type SimpleCommand } from "../evidence/shell/command.ts";
import { namedFiles } from "../evidence/shell/files.ts";
import { rewritesFiles } from "../evidence/shell/rewriters.ts";
import { isFolder } from "./tree.ts";

/** A command's words by what it does with them. The evidence record needs only edits; a rule needs all that may be a path. */
export interface Operands {
  readonly reads?: readonly string[];
  readonly writes?: readonly string[];
  /** Words of a program that we don't know. Each counts as read if such a file exists. */
  readonly mentions?: readonly string[];
  /** Folders among `reads` or `writes` are taken whole. */
  readonly whole?: "reads" | "writes";
  /** What leaves it open which of the files below `writes` are changed. */
  readonly doubt?: string;
}

/** Their words are text, or names that they never open. */
const OPENS_NOTHING = names(
  "echo printf test [ [[ cd pushd popd export set unset true false which type basename dirname realpath sleep kill pkill pgrep tr mktemp",
);
/** Their bare words are subcommands, targets and packages, which may happen to match a folder's name. */
const TAKES_VERBS = names(
  "cargo go make just npm pnpm yarn bun pip uv poetry docker kubectl gh gradle gradlew mvn dotnet",
);
const TEXT_OPTION =
  /^-(-?[\w-]*(exclude|ignore|message|title|body|grep|filter|name|env-file|format)[\w-]*|[a-z]?m|[kIS])$/;
const FIND_ACTION = /^-(exec|execdir|ok)$/;
const RECURSIVE = /^(-[a-zA-Z]*[rRa]|--recursive$|--archive$)/;
const GIT_VALUED = names("-C -c -m -am -b -B -L -S -G -n --message --grep --author");

export function operandsOf(command: SimpleCommand): Operands {
  const { program, args } = command;
  const words = operands(args);
  const isRecursive = args.some((arg) => RECURSIVE.test(arg));
  const named = namedFiles(withFolderTarget(command));
  switch (program.toLowerCase()) {
    case "git":
      return named.writes ? { ...named, whole: "writes" } : gitOperands(command);
    case "rm":
    case "remove-item":
    case "mv":
    case "move-item":
      return { ...named, whole: "writes" };
    case "cp":
    case "copy-item":
    case "diff":
      return { ...named, whole: isRecursive ? "reads" : undefined };
    case "mkdir":
    case "rmdir":
      return { writes: operands(args, ["-m"]) };
    case "chmod":
    case "chown":
    case "chgrp":
      return { writes: words.slice(1), whole: args.includes("-R") ? "writes" : undefined };
    case "rsync":
    case "scp":
    case "install": {
      const files = operands(args, names("--exclude -e -m -o -g -i -P"));
      const excludes = args.some((arg) => arg.startsWith("--exclude"));
      return { reads: files.slice(0, -1), writes: files.slice(-1), whole: excludes ? undefined : "reads" };
    }
    case "zip":
      return { writes: words.slice(0, 1), reads: words.slice(1), whole: isRecursive ? "reads" : undefined };
    case "tar":
      return tarOperands(args);
    case "unzip":
      return { mentions: words, writes: args.includes("-l") ? [] : [optionValues(args, ["-d"])[0] ?? "."] };
    case "wget":
      return { writes: optionValues(args, names("-O -P --output-document")) };
    case "curl":
      return { ...named, mentions: mentioned(args) };
    case "find":
      return { mentions: findRoots(args) };
  }
  if (named.reads || named.writes) return named;
  if (OPENS_NOTHING.includes(program) && command.manager === undefined) return {};
  const mentions = mentioned(args).filter((word) => !TAKES_VERBS.includes(program) || /[./]/.test(word));
  if (!rewritesFiles(command) || /^(python|node|bun|deno|tsx|ruby|php)$/.test(program)) return { mentions };
  const targets = mentions.filter((word) => /[./]/.test(word) || !/^(format|fmt|fix|check|lint|run)$/.test(word));
  return { writes: targets.length > 0 ? targets : ["."] };
}

/** Only the disk tells that `mv a src` means `src/a`. */
function withFolderTarget(command: SimpleCommand): SimpleCommand {
  const { program, args, directory } = command;
  const target = args.at(-1) ?? "";
  const transfers = /^(cp|mv|ln)$/.test(program) || (program === "git" && args[0] === "mv");
  if (!transfers || args.includes("-T") || !isFolder(resolve(directory, target))) return command;
  const sources = operands(args).slice(0, -1);
  const isSpelledOut = !sources.some((word) => command.dynamic.includes(word));
  return isSpelledOut ? { ...command, args: [...args.slice(0, -1), `${target}/`], dynamic: [] } : command;
}

export function findRoots(args: readonly string[]): readonly string[] {
  const rest = args.filter((arg) => !/^-[HLP]$/.test(arg));
  const end = rest.findIndex((arg) => /^[-(!]/.test(arg));
  const roots = end < 0 ? rest : rest.slice(0, end);
  return roots.length > 0 ? roots : ["."];
}

/** The command that `find` runs on what it finds. */
export function findAction(command: SimpleCommand): SimpleCommand | undefined {
  const at = command.args.findIndex((arg) => FIND_ACTION.test(arg));
  const [program, ...args] = at < 0 ? [] : command.args.slice(at + 1);
  return program === undefined ? undefined : { ...command, program, args: args.filter((arg) => !/^[;+]$/.test(arg)) };
}

/** The name filters of a `find` or a `grep`, if every file that it takes must pass one. */
export function nameFilters({ program, args }: SimpleCommand): readonly string[] | undefined {
  if (program !== "find") {
    const globs = optionValues(args, ["--include"]);
    return globs.length > 0 ? globs : undefined;
  }
  const globs = args.filter((_, at) => args[at - 1] === "-name" && !/^(!|-not)$/.test(args[at - 2] ?? ""));
  const branches = args.filter((arg) => /^-or?$/.test(arg)).length + 1;
  return globs.length >= branches && !args.includes("-prune") ? globs : undefined;
}

function mentioned(args: readonly string[]): string[] {
  return args.flatMap((arg, at) => {
    const [, option = args[at - 1] ?? "", value = arg] = /^(-[\w-]+|\w+(?==@))=(.*)$/s.exec(arg) ?? [];
    return value.startsWith("-") || value.includes("\n") || TEXT_OPTION.test(option) ? [] : value.replace(/^@/, "");
  });
}

function gitOperands(command: SimpleCommand): Operands {
  const { args } = command;
  const [verb = "", ...words] = operands(args, GIT_VALUED);
  const paths = words.filter((word) => !/^:[!^(]/.test(word));
  const afterDashes = args.includes("--") ? args.slice(args.indexOf("--") + 1) : [];
  if (verb === "grep") return { mentions: paths.slice(1) };
  if (/^(add|diff|show|blame|log|cat-file|archive|hash-object)$/.test(verb)) {
    const inRevisions = paths.flatMap((word) => /^[^:]*:(.+)$/.exec(word)?.[1] ?? []);
    return { mentions: paths, reads: inRevisions };
  }
  if (!rewritesFiles(command)) return {};
  if (verb === "clean")
    return { writes: paths.length > 0 ? paths : ["."], whole: "writes", doubt: "what git clean removes" };
  const files = verb === "restore" ? paths : verb === "checkout" ? paths.filter((word) => /[./]/.test(word)) : [];
  return { writes: files.length + afterDashes.length > 0 ? [...files, ...afterDashes] : ["."] };
}

function tarOperands(args: readonly string[]): Operands {
  const mode = args[0] ?? "";
  const into = optionValues(args, ["-C", "--directory"]);
  const [archive = "", ...files] = operands(args.slice(1), ["-C", "--exclude"]);
  if (/^-?[a-z]*x|^--extract/.test(mode)) return { mentions: [archive], writes: into.length > 0 ? into : ["."] };
  if (!/^-?[a-z]*c|^--create/.test(mode)) return { mentions: mentioned(args) };
  const excludes = args.some((arg) => arg.startsWith("--exclude"));
  const reads = files.map((file) => (file.startsWith("/") ? file : [...into, file].join("/")));
  return { writes: [archive], reads, whole: excludes ? undefined : "reads" };
}
