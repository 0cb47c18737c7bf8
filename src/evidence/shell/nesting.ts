/**
 * A quick count of open substitutions, for use before parsing: the parser reads the rest of a line again at each level.
 * It ignores quotes, which is safe because no real text leaves this many open.
 */
export function nestsDeeperThan(limit: number, source: string): boolean {
  const open: boolean[] = [];
  let depth = 0;
  for (const [token] of source.matchAll(/[$<>]?\(|\$?\{|[)}]/g)) {
    if (token === ")" || token === "}") {
      if (open.pop()) depth--;
    } else {
      const substitutes = token.length > 1;
      open.push(substitutes);
      if (substitutes && ++depth > limit) return true;
    }
  }
  return false;
}
