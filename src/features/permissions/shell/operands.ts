import { basename, resolve } from "node:path";
import { expandGlob } from "../../../lib/paths/expand.ts";
import { names, operands, optionValues, type SimpleCommand } from "../../../shell/command.ts";
import { namedFiles } from "../../../shell/files.ts";
import { finderRoots } from "../../../shell/finders.ts";
import { mentioned, type PossibleOperands } from "../../../shell/operands/possible.ts";
import { hasTrait, programOf } from "../../../shell/programs.ts";
import { rewritesFiles } from "../../../shell/rewriters.ts";
import { isFolder } from "../below.ts";

const OUTPUT_OPTIONS = names("--output --outfile --outFile --out-file --outdir --outDir --out-dir --output-dir");

/** All of a command's words that may be paths, by what it does with them. */
export function operandsOf(command: SimpleCommand): PossibleOperands {
  const { args } = command;
  const own = byProgram(command);
  const options = hasTrait(command, "compiler") ? ["-o", ...OUTPUT_OPTIONS] : OUTPUT_OPTIONS;
  // `--output json` names no file.
  const isPath = (word: string): boolean => /[./]/.test(word) || isFolder(resolve(command.directory, word));
  const outputs = optionValues(args, options).filter(isPath);
  const writesOutputs = outputs.length > 0 && !hasTrait(command, "opens-nothing", "grep");
  return writesOutputs ? { ...own, writes: [...(own.writes ?? []), ...outputs] } : own;
}

function byProgram(command: SimpleCommand): PossibleOperands {
  if (hasTrait(command, "finder")) return { mentions: finderRoots(command) };
  const named = namedFiles(command);
  const possible = programOf(command).mayTouch?.(command, named);
  if (possible) return possible;
  if (named.reads || named.writes) return named;
  if (hasTrait(command, "opens-nothing") && command.manager === undefined) return {};
  const mentions = mentioned(command.args).filter((word) => !hasTrait(command, "takes-verbs") || /[./]/.test(word));
  if (!rewritesFiles(command) || hasTrait(command, "known-language")) {
    // A package script's bare words are filters, as in `npm test -- private`.
    return { mentions: mentions.filter((word) => command.manager === undefined || /[./]/.test(word)) };
  }
  const targets = mentions.filter((word) => /[./]/.test(word) || !/^(format|fmt|fix|check|lint|run)$/.test(word));
  return { writes: targets.length > 0 ? targets : ["."] };
}

/** Only the disk tells that `mv a src` means `src/a`, and what `mv a/* src` puts there. Returns one command for each source. */
export function splitBySource(command: SimpleCommand): SimpleCommand[] {
  const { program, args, directory, dynamic } = command;
  const verb = program === "git" ? args.slice(0, 1) : [];
  const target = args.at(-1) ?? "";
  const transfers =
    hasTrait({ program: verb[0] ?? program }, "copier") && !args.some((arg) => /^(-[tT]$|--target)/.test(arg));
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
