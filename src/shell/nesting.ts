/** Twice the limit on the commands of a line, each of which may be a substitution. */
const MAX_SUBSTITUTIONS = 2000;
const TOKEN = /\\.|[$<>]?\(|\$?\{|[)}'"`]|<<|(?<=[\s(;&|])#|\bcase(?= \S{1,99} in\b)|\besac\b/g;
const ENDS: Readonly<Record<string, string>> = { "'": "'", '"': '"', case: "esac" };
/** In a comment, a here-document or backticks, a closing bracket may be mere text. */
const HIDES_BRACKETS = /^(#|<<|`)$/;

interface Bracket {
  /** Closing it gives a level back. */
  counts: boolean;
  /** Until this comes, a closing bracket is text or a pattern. */
  awaits?: string;
  /** The nearest `$(`, which may be this one. */
  command?: Bracket;
}

/**
 * Throws on substitutions that would take long to parse, since the parser reads the rest of a line again at each level.
 * The count is rough and errs upwards, which is safe because no real text leaves so many open.
 */
export function assertShallow(source: string, maxDepth: number): void {
  const open: Bracket[] = [];
  let depth = 0;
  let total = 0;
  for (const [token] of source.matchAll(TOKEN)) {
    const inner = open.at(-1);
    if (/^[$<>]?[({]$/.test(token)) {
      const bracket: Bracket = { counts: token.length > 1, command: inner?.command };
      if (bracket.counts && token.endsWith("(")) bracket.command = bracket;
      open.push(bracket);
      if (bracket.counts && ++depth > maxDepth) throw new RangeError(`a command nested over ${maxDepth} levels`);
      if (bracket.counts && ++total > MAX_SUBSTITUTIONS)
        throw new RangeError(`a line of over ${MAX_SUBSTITUTIONS} substitutions`);
    } else if (inner?.awaits !== undefined) {
      if (token === inner.awaits) inner.awaits = undefined;
    } else if (HIDES_BRACKETS.test(token)) {
      if (inner?.command) inner.command.counts = false;
    } else if (token === ")" || token === "}") {
      if (open.pop()?.counts) depth--;
    } else if (inner) {
      inner.awaits = ENDS[token];
    }
  }
}
