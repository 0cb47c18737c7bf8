// How to read from a program's words all that it may touch. The record of a run needs only edits; a rule needs this.
import { names, operands, optionValues, type SimpleCommand, unbundled } from "../command.ts";
import type { Operands } from "./certain.ts";

export interface PossibleOperands extends Operands {
  /** Words of a program that we don't know. Each counts as read if such a file exists. */
  readonly mentions?: readonly string[];
  /** Folders among `reads` or `writes` are taken whole. */
  readonly whole?: "reads" | "writes";
  /** Globs for the names that are left out of a whole folder. */
  readonly skips?: readonly string[];
}

const TEXT_OPTION =
  /^-(-?[\w-]*(exclude|ignore|message|title|body|grep|filter|name|env-file|format)[\w-]*|[a-z]?m|[kIS])$/;
const RECURSIVE = /^(-[a-zA-Z]*[rRa]|--recursive$|--archive$)/;

const isRecursive = (args: readonly string[]): boolean => args.some((arg) => RECURSIVE.test(arg));

export function writesFolders(_command: SimpleCommand, files: Operands): PossibleOperands {
  return { ...files, whole: "writes" };
}

export function readsFolders({ args }: SimpleCommand, files: Operands): PossibleOperands {
  return { ...files, whole: isRecursive(args) ? "reads" : undefined };
}

/** It replaces the files that it is given, unless told to print. */
export function convertsInPlace({ args }: SimpleCommand): PossibleOperands | undefined {
  return args.some((arg) => /^(-[a-z0-9]*[ctl]|--stdout)/.test(arg)) ? undefined : { writes: operands(args) };
}

export function chmod({ args }: SimpleCommand): PossibleOperands {
  const words = operands(args);
  return {
    writes: args.some((arg) => /^-[rwx]+$/.test(arg)) ? words : words.slice(1),
    whole: args.includes("-R") ? "writes" : undefined,
  };
}

export function rsync({ args }: SimpleCommand): PossibleOperands {
  const files = operands(args, names("--exclude -e -m -o -g -i -P"));
  return { reads: files.slice(0, -1), writes: files.slice(-1), ...wholeExcept(args) };
}

export function zip({ args }: SimpleCommand): PossibleOperands {
  const excluded = args.includes("-x") ? args.slice(args.indexOf("-x")) : [];
  const files = operands(args.slice(0, args.length - excluded.length));
  const skips = operands(excluded);
  return { writes: files.slice(0, 1), reads: files.slice(1), whole: isRecursive(args) ? "reads" : undefined, skips };
}

export function unzip({ args }: SimpleCommand): PossibleOperands {
  return { mentions: operands(args), writes: args.includes("-l") ? [] : [optionValues(args, ["-d"])[0] ?? "."] };
}

export function wget({ args }: SimpleCommand): PossibleOperands {
  const targets = optionValues(unbundled(args, "OP"), names("-O -P --output-document --directory-prefix"));
  return { writes: targets.length > 0 || args.includes("--spider") ? targets : ["."] };
}

export function curl({ args }: SimpleCommand, files: Operands): PossibleOperands {
  const keepsName = args.some((arg) => /^(-[sSfLkJ]*O[sSfLkJ]*|--remote-name)$/.test(arg));
  return { writes: keepsName ? ["."] : files.writes, mentions: mentioned(args) };
}

export function tar({ args: typed }: SimpleCommand): PossibleOperands {
  // The first word holds options with or without its dash.
  const args = unbundled(
    typed.map((arg, at) => (at === 0 && !arg.startsWith("-") ? `-${arg.replace(/f(.*)/, "$1f")}` : arg)),
    "fC",
  );
  const has = (mode: RegExp): boolean => args.some((arg) => mode.test(arg));
  const into = optionValues(args, ["-C", "--directory"]);
  const archives = optionValues(args, ["-f", "--file"]);
  if (has(/^-[a-zA-Z]*x|^--extract/))
    return { mentions: archives, writes: has(/^-[a-zA-Z]*O/) ? [] : into.length > 0 ? into : ["."] };
  if (!has(/^-[a-zA-Z]*c|^--create/)) return { mentions: mentioned(args) };
  const files = operands(args, names("-C -f --directory --file --exclude"));
  const reads = files.map((file) => (file.startsWith("/") ? file : [...into, file].join("/")));
  return { writes: archives, reads, ...wholeExcept(args) };
}

/** Folders are read whole, less what is excluded. Exclusions that are listed in a file cannot be followed. */
function wholeExcept(args: readonly string[]): PossibleOperands {
  const isListed = args.some((arg) => /^--(exclude-from|filter|exclude-vcs-ignores)/.test(arg));
  return isListed
    ? {}
    : {
        whole: "reads",
        skips: optionValues(args, ["--exclude"]).flatMap((glob) => /^\{(.*)\}$/.exec(glob)?.[1]?.split(",") ?? glob),
      };
}

/** The words that may be paths: all but options, and the values of those that take text. */
export function mentioned(args: readonly string[]): string[] {
  return args.flatMap((arg, at) => {
    const [, option = args[at - 1] ?? "", value = arg] = /^(-[\w-]+|\w+(?==@))=(.*)$/s.exec(arg) ?? [];
    return value.startsWith("-") || value.includes("\n") || TEXT_OPTION.test(option) ? [] : value.replace(/^@/, "");
  });
}
