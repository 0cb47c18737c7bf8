// How to read from a program's words the files that it certainly reads and writes.
import { basename, join } from "node:path";
import { names, operands, optionValues, type SimpleCommand, unbundled } from "../command.ts";
import { patchPaths } from "../patch.ts";

/** As typed. Both lists are absent for a program whose operands are not known to be files. */
export interface Operands {
  readonly reads?: readonly string[];
  readonly writes?: readonly string[];
}

const SED_SCRIPTS = names("-e -f --expression --file");

/** Every operand is read. `valued` lists the options that take a value. */
export function reads(valued?: string): (command: SimpleCommand) => Operands {
  return ({ args }) => ({ reads: operands(args, valued?.split(" ")) });
}

export function writes(valued?: string): (command: SimpleCommand) => Operands {
  return ({ args }) => ({ writes: operands(args, valued?.split(" ")) });
}

export function sort({ args }: SimpleCommand): Operands {
  const outputs = optionValues(args, ["-o"]);
  return { reads: operands(args, names("-o -k -t -d -f")), writes: outputs.length > 0 ? outputs : undefined };
}

export function uniq({ args }: SimpleCommand): Operands {
  const [input = "", output] = operands(args, names("-f -s -w"));
  return { reads: [input], writes: output === undefined ? undefined : [output] };
}

export function yq({ args }: SimpleCommand): Operands {
  const words = operands(args, ["-o", "-p"]).filter((word) => !/^(e|eval)$/.test(word));
  const files = words.filter((word, at) => at > 0 || (words.length === 1 && /\.ya?ml$/.test(word)));
  return { reads: files, writes: args.includes("-i") ? files : undefined };
}

export function dd({ args }: SimpleCommand): Operands {
  return { reads: optionValues(args, ["if"]), writes: optionValues(args, ["of"]) };
}

export function curl({ args }: SimpleCommand): Operands {
  return { writes: optionValues(unbundled(args, "oXHdu"), ["-o", "--output"]).filter((path) => path !== "-") };
}

export function applyPatch({ stdin, args }: SimpleCommand): Operands {
  return { writes: patchPaths(stdin ?? args[0] ?? "") };
}

/** `sed`, and `perl`, whose operands are known to be files only when it edits them in place. */
export function streamEdit({ program, args }: SimpleCommand): Operands {
  const inPlace = args.some((arg) => /^(-[nErspl0-9]{0,8}i|--in-place)/.test(arg));
  const scripts = [...SED_SCRIPTS, ...new Set(args.filter((arg) => /^-[nrpl0-9]{1,8}e$/.test(arg)))];
  // BSD's `sed -i ''` passes an empty suffix.
  const words = operands(args, scripts).filter((word) => word !== "");
  const files = words.slice(optionValues(args, scripts).length > 0 ? 0 : 1);
  if (inPlace) return { reads: files, writes: files };
  return program.toLowerCase() === "perl" ? {} : { reads: files };
}

export function copy({ args, dynamic }: SimpleCommand): Required<Operands> {
  const options = ["-t", "--target-directory"];
  const sources = operands(args, options);
  const [folder] = optionValues(args, options);
  const target = folder ?? sources.pop() ?? "";
  const intoFolder = folder !== undefined || sources.length > 1 || /(^|\/)\.{0,2}$/.test(target);
  const spelledOut = intoFolder && dynamic.length === 0;
  const created = spelledOut ? sources.map((source) => join(target, basename(source))) : [target];
  return { reads: sources, writes: created };
}

export function move(command: SimpleCommand): Operands {
  const { reads: sources, writes: created } = copy(command);
  return { reads: sources, writes: [...sources, ...created] };
}
