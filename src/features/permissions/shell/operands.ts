import { basename, resolve } from "node:path";
import { expandGlob } from "../../../lib/paths/expand.ts";
import { names, operands, optionValues, type SimpleCommand, unbundled } from "../../../shell/command.ts";
import { namedFiles } from "../../../shell/files.ts";
import { finderRoots, isFinder } from "../../../shell/finders.ts";
import { gitPrinted, gitWords } from "../../../shell/git.ts";
import { rewritesFiles } from "../../../shell/rewriters.ts";
import { isFolder } from "../below.ts";

/** A command's words by what it does with them. The evidence record needs only edits; a rule needs all that may be a path. */
interface Operands {
  readonly reads?: readonly string[];
  readonly writes?: readonly string[];
  /** Words of a program that we don't know. Each counts as read if such a file exists. */
  readonly mentions?: readonly string[];
  /** Folders among `reads` or `writes` are taken whole. */
  readonly whole?: "reads" | "writes";
  /** Globs for the names that are left out of a whole folder. */
  readonly skips?: readonly string[];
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
const RECURSIVE = /^(-[a-zA-Z]*[rRa]|--recursive$|--archive$)/;
const OUTPUT_OPTIONS = names("--output --outfile --outFile --out-file --outdir --outDir --out-dir --output-dir");
/** Elsewhere `-o` is often a format or a setting. */
const COMPILERS = names("cc c++ gcc g++ clang clang++ rustc go pandoc iconv");
/** They replace the file that they are given, unless told to print. */
const CONVERTERS = names("gzip gunzip bzip2 bunzip2 xz unxz dos2unix unix2dos");

export function operandsOf(command: SimpleCommand): Operands {
  const { program, args } = command;
  const own = byProgram(command);
  const options = COMPILERS.includes(program) ? ["-o", ...OUTPUT_OPTIONS] : OUTPUT_OPTIONS;
  // `--output json` names no file.
  const isPath = (word: string): boolean => /[./]/.test(word) || isFolder(resolve(command.directory, word));
  const outputs = optionValues(args, options).filter(isPath);
  const writesOutputs = outputs.length > 0 && !OPENS_NOTHING.includes(program) && !/grep$|^rg$/.test(program);
  return writesOutputs ? { ...own, writes: [...(own.writes ?? []), ...outputs] } : own;
}

function byProgram(command: SimpleCommand): Operands {
  const { program, args } = command;
  const words = operands(args);
  const isRecursive = args.some((arg) => RECURSIVE.test(arg));
  const named = namedFiles(command);
  if (isFinder(command)) return { mentions: finderRoots(command) };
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
      return {
        writes: args.some((arg) => /^-[rwx]+$/.test(arg)) ? words : words.slice(1),
        whole: args.includes("-R") ? "writes" : undefined,
      };
    case "rsync":
    case "scp":
    case "install": {
      const files = operands(args, names("--exclude -e -m -o -g -i -P"));
      return { reads: files.slice(0, -1), writes: files.slice(-1), ...wholeExcept(args) };
    }
    case "zip": {
      const excluded = args.includes("-x") ? args.slice(args.indexOf("-x")) : [];
      const files = operands(args.slice(0, args.length - excluded.length));
      const skips = operands(excluded);
      return { writes: files.slice(0, 1), reads: files.slice(1), whole: isRecursive ? "reads" : undefined, skips };
    }
    case "tar":
      return tarOperands(args);
    case "unzip":
      return { mentions: words, writes: args.includes("-l") ? [] : [optionValues(args, ["-d"])[0] ?? "."] };
    case "wget": {
      const targets = optionValues(unbundled(args, "OP"), names("-O -P --output-document --directory-prefix"));
      return { writes: targets.length > 0 || args.includes("--spider") ? targets : ["."] };
    }
    case "curl": {
      const keepsName = args.some((arg) => /^(-[sSfLkJ]*O[sSfLkJ]*|--remote-name)$/.test(arg));
      return { writes: keepsName ? ["."] : named.writes, mentions: mentioned(args) };
    }
  }
  if (CONVERTERS.includes(program) && !args.some((arg) => /^(-[a-z0-9]*[ctl]|--stdout)/.test(arg)))
    return { writes: words };
  if (named.reads || named.writes) return named;
  if (OPENS_NOTHING.includes(program) && command.manager === undefined) return {};
  const mentions = mentioned(args).filter((word) => !TAKES_VERBS.includes(program) || /[./]/.test(word));
  if (!rewritesFiles(command) || /^(python|node|bun|deno|tsx|ruby|php)$/.test(program)) {
    // A package script's bare words are filters, as in `npm test -- private`.
    return { mentions: mentions.filter((word) => command.manager === undefined || /[./]/.test(word)) };
  }
  const targets = mentions.filter((word) => /[./]/.test(word) || !/^(format|fmt|fix|check|lint|run)$/.test(word));
  return { writes: targets.length > 0 ? targets : ["."] };
}

/** Only the disk tells that `mv a src` means `src/a`, and what `mv a/* src` puts there. Gives one command a source. */
export function spelledOut(command: SimpleCommand): SimpleCommand[] {
  const { program, args, directory, dynamic } = command;
  const verb = program === "git" ? args.slice(0, 1) : [];
  const target = args.at(-1) ?? "";
  const transfers = /^(cp|mv|ln)$/.test(verb[0] ?? program) && !args.some((arg) => /^(-[tT]$|--target)/.test(arg));
  if (!transfers || dynamic.includes(target) || !isFolder(resolve(directory, target))) return [command];
  const options = [...verb, ...args.filter((arg) => arg.startsWith("-"))];
  const redirected = [...command.redirectsIn, ...command.redirectsOut].filter((word) => dynamic.includes(word));
  const moves = operands(args.slice(verb.length, -1)).flatMap((word) => {
    const isDynamic = dynamic.includes(word);
    const found = isDynamic && !/[$`]|^~/.test(word) ? expandGlob(resolve(directory, word)) : undefined;
    return (found?.length ? found : [word]).map((source) => {
      const created = `${target}/${basename(source)}`;
      const open = isDynamic && found === undefined ? [source, created] : [];
      return { ...command, args: [...options, source, created], dynamic: [...redirected, ...open] };
    });
  });
  return moves.length > 0 ? moves : [command];
}

/** Exclusions that are read from a file cannot be followed. */
function wholeExcept(args: readonly string[]): Operands {
  const isListed = args.some((arg) => /^--(exclude-from|filter|exclude-vcs-ignores)/.test(arg));
  return isListed
    ? {}
    : {
        whole: "reads",
        skips: optionValues(args, ["--exclude"]).flatMap((glob) => /^\{(.*)\}$/.exec(glob)?.[1]?.split(",") ?? glob),
      };
}

function mentioned(args: readonly string[]): string[] {
  return args.flatMap((arg, at) => {
    const [, option = args[at - 1] ?? "", value = arg] = /^(-[\w-]+|\w+(?==@))=(.*)$/s.exec(arg) ?? [];
    return value.startsWith("-") || value.includes("\n") || TEXT_OPTION.test(option) ? [] : value.replace(/^@/, "");
  });
}

function gitOperands(command: SimpleCommand): Operands {
  const { args } = command;
  const { verb, words: paths } = gitWords(args);
  const afterDashes = args.includes("--") ? args.slice(args.indexOf("--") + 1) : [];
  if (verb === "grep") return { mentions: paths.slice(1) };
  if (/^(add|diff|show|blame|log|cat-file|archive|hash-object)$/.test(verb))
    return { mentions: paths, reads: gitPrinted(args) };
  if (verb === "clone") return { writes: [paths[1] ?? "."] };
  if (paths[0] === "add" && /^(submodule|worktree)$/.test(verb))
    return { writes: [paths[verb === "worktree" ? 1 : 2] ?? "."] };
  if (!rewritesFiles(command)) return {};
  if (verb === "clean") return { writes: ["."] };
  // The first word of a checkout may be a branch, and that of a stash is its verb.
  const takesPaths = verb === "checkout" || (verb === "stash" && paths[0] === "push");
  const files = paths.filter((word, at) => verb === "restore" || (takesPaths && (at > 0 || /[./]/.test(word))));
  return { writes: files.length + afterDashes.length > 0 ? [...files, ...afterDashes] : ["."] };
}

function tarOperands(typed: readonly string[]): Operands {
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
