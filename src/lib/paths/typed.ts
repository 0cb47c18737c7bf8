/** Harnesses complete a name with spaces as `@"a b.ts"`. */
const WORD = /(?:"[^"]*"|(?<=^|(?<!\\)\s|@)'[^']*'|\\ |\S)+/g;

/** The words after a slash command, where each may be a path. */
export function pathWords(argument: string): string[] {
  return (argument.match(WORD) ?? []).map(unquoted);
}

/** Without its quotes, or the backslashes that a terminal puts before the spaces of a dropped file. */
export function unquoted(word: string): string {
  return word.replace(/"|^(@?)'(.*)'|\\(?= )/g, "$1$2");
}

/** A path as a harness's completion writes it. */
export function mention(path: string): string {
  return /\s/.test(path) ? `@"${path}"` : `@${path}`;
}
