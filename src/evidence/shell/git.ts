import { names, operands } from "./command.ts";

const VALUED = names("-C -c -m -am -b -B -L -S -G -n --message --grep --author --source --branch --depth");

/** A Git command's verb, and its other words that are no options or excluded paths. */
export function gitWords(args: readonly string[]): { verb: string; words: string[] } {
  const [verb = "", ...words] = operands(args, VALUED);
  return { verb, words: words.filter((word) => !/^:[!^(]/.test(word)) };
}

/** The words for files whose whole text Git prints, as in `show HEAD:a`, `blame a` and `log -L1,9:a`. */
export function gitPrinted(args: readonly string[]): string[] {
  const { verb, words } = gitWords(args);
  if (!/^(show|blame|cat-file|diff|log)$/.test(verb)) return [];
  const ranges = args.filter((arg, at) => verb === "log" && (arg.startsWith("-L") || args[at - 1] === "-L"));
  const afterColon = [...words, ...ranges].flatMap((word) => /:([^:]+)$/.exec(word)?.[1] ?? []);
  return verb === "blame" ? words.slice(-1) : afterColon;
}
