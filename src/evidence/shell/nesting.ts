/** Brackets in comments can hide nesting from the count, so the total is bounded too. A line holds fewer commands. */
const MAX_SUBSTITUTIONS = 2000;
const TOKEN = /\\.|[$<>]?\(|\$?\{|[)}'"]|\bcase(?= \S{1,99} in\b)|\besac\b/g;
const ENDS: Readonly<Record<string, string>> = { "'": "'", '"': '"', case: "esac" };

/**
 * Throws on substitutions that would take long to parse, since the parser reads the rest of a line again at each level.
 * The count is rough, which is safe because no real text leaves so many open.
 */
export function assertShallow(source: string, maxDepth: number): void {
  // Until `awaits` comes, a closing bracket is text or a pattern.
  const open: { readonly substitutes: boolean; awaits?: string }[] = [];
  let depth = 0;
  let total = 0;
  for (const [token] of source.matchAll(TOKEN)) {
    const inner = open.at(-1);
    if (/^[$<>]?[({]$/.test(token)) {
      const substitutes = token.length > 1;
      open.push({ substitutes });
      if (substitutes && ++depth > maxDepth) throw new RangeError(`a command nested over ${maxDepth} levels`);
      if (substitutes && ++total > MAX_SUBSTITUTIONS)
        throw new RangeError(`a line of over ${MAX_SUBSTITUTIONS} substitutions`);
    } else if (inner?.awaits !== undefined) {
      if (token === inner.awaits) inner.awaits = undefined;
    } else if (token === ")" || token === "}") {
      if (open.pop()?.substitutes) depth--;
    } else if (inner) {
      inner.awaits = ENDS[token];
    }
  }
}
