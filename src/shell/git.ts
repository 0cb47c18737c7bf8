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

const PATCH = /^(-[a-zA-Z]*[pu]$|-U\d|-L|-c$|--(patch|cc|unified|word-diff|color-words|binary))/;
const SUMMARY = /^(-s|-q|--(stat|shortstat|numstat|name-only|name-status|no-patch|quiet|raw|summary|dirstat)(=.*)?)$/;

/** Whether a Git command prints files' text: as a diff, a search, an object or an archive. */
export function gitShowsText(args: readonly string[]): boolean {
  const { verb, words } = gitWords(args);
  const has = (flag: RegExp): boolean => args.slice(args.indexOf(verb) + 1).some((arg) => flag.test(arg));
  if (/^(status|commit)$/.test(verb)) return has(/^(-v+|--verbose)$/);
  if (verb === "stash") return has(PATCH) && /^(show|list)$/.test(words[0] ?? "");
  if (/^(log|reflog|whatchanged|diff-\w+)$/.test(verb)) return has(PATCH);
  if (verb === "cat-file") return !has(/^-[tse]$|^--batch-check/);
  if (verb === "grep") return true;
  return /^(diff|show|archive|format-patch|range-diff|fast-export)$/.test(verb) && (has(PATCH) || !has(SUMMARY));
}
