import { basename, isAbsolute, join, resolve } from "node:path";
import { names, operands, optionValues, type SimpleCommand, unbundled } from "./command.ts";
import { finderActions } from "./finders.ts";
import { gitPrinted } from "./git.ts";
import { SEARCHERS, searchedFiles } from "./operands/searchers.ts";
import { patchPaths } from "./patch.ts";
import { cmdletFiles } from "./powershell.ts";
import { rewritesFiles } from "./rewriters.ts";

export interface FileEffects {
  /** Absolute and normalised. */
  readonly reads: string[];
  readonly writes: string[];
  /** Targets that only running the call would reveal, as typed, and reasons why part of it was not read. */
  readonly unresolved: string[];
  /** True also where the paths are unknown, as with `git apply` or a formatter. */
  readonly changesFiles: boolean;
}

interface Operands {
  readonly reads?: readonly string[];
  readonly writes?: readonly string[];
}

const DEVICE = /^(\/dev\/(null|zero|tty|u?random|std(in|out|err)|fd\/\d+)$|\$null$|nul$|[<>]\()/i;
const PRINTERS = names(
  "cat nl tac less more bat wc diff cmp od xxd strings sort cut source . base64 base32 hexdump rev paste fold column zcat pr expand comm join sdiff",
);
const REMOVERS = names("rm unlink shred touch tee");
const SED_SCRIPTS = names("-e -f --expression --file");

/** The files that one command reads and writes, as far as its words show. */
export function fileEffects(command: SimpleCommand): FileEffects {
  const named = namedFiles(command);
  const reads = [...command.redirectsIn, ...(named.reads ?? [])].filter(isFile);
  const found = finderWrites(command);
  const writes = [...command.redirectsOut, ...(named.writes ?? []), ...found.targets].filter(isFile);
  const dynamic = new Set(command.dynamic);
  const isKnown = (word: string): boolean => !dynamic.has(word) && (!command.lost || isAbsolute(word));
  const paths = (words: string[]): string[] => words.filter(isKnown).map((word) => resolve(command.directory, word));

  const unresolved = [...reads, ...writes].filter((word) => !isKnown(word));
  const name = command.forms.at(-1)?.[0] ?? "";
  // `xargs rm` takes its files from its input.
  const fed = named.writes !== undefined && command.forms.some(([word]) => word === "xargs");
  const rewrites = fed || found.changesFound || rewritesFiles(command);
  if (rewrites || dynamic.has(name)) unresolved.push(name);
  return { reads: paths(reads), writes: paths(writes), unresolved, changesFiles: rewrites || writes.length > 0 };
}

/** What a finder's actions write: the files that it finds, for which `{}` stands or `fd` adds a word, and other targets. */
function finderWrites(command: SimpleCommand): { changesFound: boolean; targets: string[] } {
  const lists = finderActions(command).flatMap((action) => {
    const { writes } = namedFiles(action);
    return writes ? [writes] : [];
  });
  // An absolute target still tells where it lands, as in `cp {} /tmp/out/`.
  const isFound = (word: string): boolean => word.includes("{") && !isAbsolute(word);
  return {
    changesFound: lists.some((words) => words.length === 0 || words.some(isFound)),
    targets: lists.flat().filter((word) => !isFound(word)),
  };
}

export function isFile(word: string): boolean {
  return word !== "" && !DEVICE.test(word);
}

/** As typed. Both lists are absent for a program whose operands are not known to be files. */
export function namedFiles(command: SimpleCommand): Operands {
  const { args } = command;
  const program = command.program.toLowerCase();
  const ofCmdlet = cmdletFiles(program, args);
  if (ofCmdlet) return ofCmdlet;
  if (PRINTERS.includes(program)) {
    const outputs = program === "sort" ? optionValues(args, ["-o"]) : [];
    const valued = program === "sort" || program === "cut" ? names("-o -k -t -d -f") : [];
    return { reads: operands(args, valued), writes: outputs.length > 0 ? outputs : undefined };
  }
  if (SEARCHERS.includes(program)) return searchedFiles(program, args);
  if (REMOVERS.includes(program)) return { writes: operands(args) };
  switch (program) {
    case "head":
    case "tail":
      return { reads: operands(args, ["-n", "-c"]) };
    case "uniq": {
      const [input = "", output] = operands(args, names("-f -s -w"));
      return { reads: [input], writes: output === undefined ? undefined : [output] };
    }
    case "iconv":
      return { reads: operands(args, names("-f -t -o")) };
    case "yq": {
      const words = operands(args, ["-o", "-p"]).filter((word) => !/^(e|eval)$/.test(word));
      const files = words.filter((word, at) => at > 0 || (words.length === 1 && /\.ya?ml$/.test(word)));
      return { reads: files, writes: args.includes("-i") ? files : undefined };
    }
    case "truncate":
      return { writes: operands(args, ["-s"]) };
    case "sed":
    case "gsed":
    case "perl":
      return streamEdit(program, args);
    case "cp":
    case "ln":
      return transfer(command, args, false);
    case "mv":
      return transfer(command, args, true);
    case "git":
      if (args[0] === "mv") return transfer(command, args.slice(1), true);
      return args[0] === "rm" && !args.includes("--cached")
        ? { writes: operands(args.slice(1)) }
        : { reads: gitPrinted(args) };
    case "dd":
      return { reads: optionValues(args, ["if"]), writes: optionValues(args, ["of"]) };
    case "curl":
      return { writes: optionValues(unbundled(args, "oXHdu"), ["-o", "--output"]).filter((path) => path !== "-") };
    case "apply_patch":
    case "applypatch":
      return { writes: patchPaths(command.stdin ?? args[0] ?? "") };
    default:
      return {};
  }
}

function streamEdit(program: string, args: readonly string[]): Operands {
  const inPlace = args.some((arg) => /^(-[nErspl0-9]{0,8}i|--in-place)/.test(arg));
  const scripts = [...SED_SCRIPTS, ...new Set(args.filter((arg) => /^-[nrpl0-9]{1,8}e$/.test(arg)))];
  // BSD's `sed -i ''` passes an empty suffix.
  const words = operands(args, scripts).filter((word) => word !== "");
  const files = words.slice(optionValues(args, scripts).length > 0 ? 0 : 1);
  if (inPlace) return { reads: files, writes: files };
  return program === "perl" ? {} : { reads: files };
}

function transfer(command: SimpleCommand, args: readonly string[], moves: boolean): Operands {
  const options = ["-t", "--target-directory"];
  const sources = operands(args, options);
  const [folder] = optionValues(args, options);
  const target = folder ?? sources.pop() ?? "";
  const intoFolder = folder !== undefined || sources.length > 1 || /(^|\/)\.{0,2}$/.test(target);
  const spelledOut = intoFolder && command.dynamic.length === 0;
  const created = spelledOut ? sources.map((source) => join(target, basename(source))) : [target];
  return { reads: sources, writes: moves ? [...sources, ...created] : created };
}
