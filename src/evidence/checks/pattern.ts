import { matchesWildcard } from "../../lib/text/match.ts";

/** The command starts with the pattern's words, in which `*` stands for any characters. A leading `./` is ignored. */
export function matchesPattern(words: readonly string[], pattern: string): boolean {
  const globs = pattern.match(/\S+/g) ?? [];
  if (globs.length === 0 || globs.length > words.length) return false;
  const bare = (word: string): string => word.replace(/^\.\//, "");
  return globs.every((glob, at) => matchesWildcard(bare(glob), bare(words[at] ?? "")));
}
