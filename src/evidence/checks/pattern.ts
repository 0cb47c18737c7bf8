/** The command starts with the pattern's words, in which `*` stands for any characters. A leading `./` is ignored. */
export function matchesPattern(words: readonly string[], pattern: string): boolean {
  const globs = pattern.match(/\S+/g) ?? [];
  if (globs.length === 0 || globs.length > words.length) return false;
  const bare = (word: string): string => word.replace(/^\.\//, "");
  return globs.every((glob, at) => matchesGlob(bare(words[at] ?? ""), bare(glob)));
}

/** Searches piece by piece, so that no pattern can make it backtrack. */
function matchesGlob(word: string, glob: string): boolean {
  const [first = "", ...pieces] = glob.split("*");
  const last = pieces.pop();
  if (last === undefined) return word === first;
  let from = first.length;
  for (const piece of pieces) {
    const at = word.indexOf(piece, from);
    if (at < 0) return false;
    from = at + piece.length;
  }
  return word.startsWith(first) && word.slice(from).endsWith(last);
}

/** One pattern for lines of several shapes. */
export function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join("|"));
}

/** What the group of the shape that matched holds. */
export function captured(pattern: RegExp, line: string): string | undefined {
  return pattern.exec(line)?.slice(1).find(Boolean);
}
