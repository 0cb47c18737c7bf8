/** One pattern that matches what any of these does. Their flags are dropped. */
export function anyOf(...patterns: (RegExp | string)[]): RegExp {
  return new RegExp(patterns.map((pattern) => (typeof pattern === "string" ? pattern : pattern.source)).join("|"));
}

export function anyOfIgnoringCase(...patterns: (RegExp | string)[]): RegExp {
  return new RegExp(anyOf(...patterns), "i");
}

/** The text of the first group that took part in the match. */
export function captured(pattern: RegExp, line: string): string | undefined {
  return pattern.exec(line)?.slice(1).find(Boolean);
}

/** `*` stands for any characters. It searches piece by piece, so that no pattern can make it backtrack. */
export function matchesWildcard(pattern: string, text: string): boolean {
  const [first = "", ...pieces] = pattern.split("*");
  const last = pieces.pop();
  if (last === undefined) return text === first;
  let from = first.length;
  for (const piece of pieces) {
    const at = text.indexOf(piece, from);
    if (at < 0) return false;
    from = at + piece.length;
  }
  return text.startsWith(first) && text.slice(from).endsWith(last);
}
