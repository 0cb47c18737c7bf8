import { isAbsolute, resolve } from "node:path";
import type { SimpleCommand } from "./command.ts";
import { finderActions } from "./finders.ts";
import type { Operands } from "./operands/certain.ts";
import { programOf } from "./programs.ts";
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

const DEVICE = /^(\/dev\/(null|zero|tty|u?random|std(in|out|err)|fd\/\d+)$|\$null$|nul$|[<>]\()/i;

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

export function namedFiles(command: SimpleCommand): Operands {
  return programOf(command).files?.(command) ?? {};
}
