// For programs that can rewrite text: whether, with these arguments, they pass it on as it is.
import { names, operands, optionValues, unbundled } from "./command.ts";

type Args = readonly string[];

const has = (args: Args, pattern: RegExp): boolean => args.some((arg) => pattern.test(arg));

export function rgKeepsText(args: Args): boolean {
  return !has(args, /^(-r|--replace|--pre)/);
}

export function cutKeepsText(args: Args): boolean {
  return !optionValues(unbundled(args, "dfcb"), names("-f -c -b --fields")).some((list) => list.includes(","));
}

/** Not if the script maps letters, uses a captured group, or replaces all along a line. */
export function sedKeepsText(args: Args): boolean {
  return !has(args, /(^|[;\s])y\W|\\\d|[/|#]g\w?\s*($|;)/);
}

export function awkKeepsText(args: Args): boolean {
  return !has(args, /\w\(|>\s*"/) && (operands(args, ["-F", "-v"])[0]?.match(/\$\w/g)?.length ?? 0) < 2;
}

export function jqKeepsText(args: Args): boolean {
  return !has(args, /@\w|explode|split|sub\(|case\b/);
}

export function tarKeepsText(args: Args): boolean {
  return /^[a-zA-Z]*[Ot]/.test(args[0] ?? "") || has(args, /^-[a-zA-Z]*[Ot]|^--(to-stdout|list)$/);
}
