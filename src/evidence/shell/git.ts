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

/** How far back a Git command reaches for the files' text that it prints. Undefined when it prints none. */
export function gitShows(args: readonly string[]): "index" | "history" | undefined {
  const { verb, words } = gitWords(args);
  const own = args.slice(args.indexOf(verb) + 1);
  const has = (flag: RegExp): boolean => own.some((arg) => flag.test(arg));
  const showsPatch = has(PATCH) || !has(SUMMARY);
  if (/^(diff|grep)$/.test(verb)) {
    const named = operands(own.includes("--") ? own.slice(0, own.indexOf("--")) : own, VALUED);
    const revisions = named.slice(verb === "grep" ? 1 : 0).filter((word) => word !== "HEAD");
    if (verb === "diff" && !showsPatch) return undefined;
    return revisions.length > 0 ? "history" : "index";
  }
  if (/^(status|commit)$/.test(verb)) return has(/^(-v+|--verbose)$/) ? "index" : undefined;
  if (/^(log|reflog|whatchanged|stash|diff-\w+)$/.test(verb))
    return has(PATCH) && (verb !== "stash" || /^(show|list)$/.test(words[0] ?? "")) ? "history" : undefined;
  if (verb === "cat-file") return has(/^-[tse]$|^--batch-check/) ? undefined : "history";
  return /^(show|archive|format-patch|range-diff|fast-export)$/.test(verb) && showsPatch ? "history" : undefined;
}
