import { names, operands, optionValues, type SimpleCommand, unbundled } from "../command.ts";
import type { Operands } from "./certain.ts";

const GREP_VALUED = names(
  "-e -f -A -B -C -m -g -t --regexp --file --include --exclude --exclude-dir --glob --iglob --type --type-not --context --after-context --before-context --max-count --max-depth --max-columns --max-filesize --sort --replace --ignore",
);
/** These are plain switches to grep. */
const RG_VALUED = [...GREP_VALUED, ...names("-T -M -r -j -d --color")];

/** The files of a program that takes a pattern or a script first, unless an option gives it. */
export function searchedFiles(command: SimpleCommand): Operands {
  const [program, typed] = [command.program.toLowerCase(), command.args];
  if (program === "jq") {
    const isVariable = (arg = ""): boolean => /^--arg(json)?$/.test(arg);
    const rest = typed.filter((_, at) => !isVariable(typed[at - 1]) && !isVariable(typed[at - 2]));
    const bound = rest.filter((_, at) => /^--(slurp|raw)file$/.test(rest[at - 2] ?? ""));
    const files = operands(rest, names("--indent --slurpfile --rawfile")).filter((word) => !bound.includes(word));
    return { reads: [...bound, ...files.slice(1)] };
  }
  const isAwk = program.endsWith("awk");
  const args = isAwk ? typed : unbundled(typed, program === "rg" ? "efgtT" : "ef");
  const valued = isAwk ? names("-F -v -f -i") : program === "rg" ? RG_VALUED : GREP_VALUED;
  const scripts = optionValues(args, ["-f", "--file"]);
  const hasPattern = scripts.length + optionValues(args, ["-e", "--regexp"]).length > 0 || args.includes("--files");
  const files = operands(args, valued).slice(hasPattern ? 0 : 1);
  const inPlace = isAwk && optionValues(args, ["-i"]).includes("inplace");
  // With no file named, a search walks its folder, so the file of patterns is not all that it reads.
  const walked = scripts.length > 0 && files.length === 0 && !isAwk ? ["."] : files;
  return { reads: [...scripts, ...walked], writes: inPlace ? files : undefined };
}
