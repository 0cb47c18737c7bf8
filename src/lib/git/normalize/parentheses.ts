import { CLOSERS, endsValue, isOperand, type LanguageName, OPENERS, setOf } from "./languages.ts";

/** How tightly things bind. Parentheses can go when what is inside binds tighter than what is on either side. */
const ENCLOSED = -1;
const LIST = 0;
const SEPARATOR = 1;
const UNKNOWN = 2;
const CONDITIONAL = 3;
const COMPARISON = 7;
const ATOM = 10;

function powers(...levels: [number, string][]): ReadonlyMap<string, number> {
  return new Map(levels.flatMap(([power, tokens]) => tokens.split(" ").map((token) => [token, power] as const)));
}

const ARITHMETIC: [number, string][] = [
  [8, "+ -"],
  [9, "* / // %"],
];
const POWERS = {
  js: powers(
    [LIST, ", ; ..."],
    [UNKNOWN, "yield"],
    [CONDITIONAL, "? :"],
    [4, "??"],
    [5, "||"],
    [6, "&&"],
    [COMPARISON, "== != === !== < > <= >= in instanceof as satisfies"],
    ...ARITHMETIC,
    [ATOM, ". ?. !"],
  ),
  python: powers(
    [ENCLOSED, "for yield := = as"],
    [LIST, ","],
    [UNKNOWN, "lambda"],
    [CONDITIONAL, "if else"],
    [4, "or"],
    [5, "and"],
    [6, "not"],
    [COMPARISON, "== != < > <= >= in is"],
    ...ARITHMETIC,
    [ATOM, "."],
  ),
};
/** A whole expression follows each of these. */
const STARTS = {
  js: setOf("( [ { , : ? = += -= *= /= ||= &&= ??= => ... return throw"),
  python: setOf("( [ { , : = += -= *= /= |= -> return assert if elif while with del"),
};
const ENDS: ReadonlySet<string> = new Set([...CLOSERS, ",", ";", ":", ""]);
/** `<` and `>` may be the brackets of type arguments, and the rest are halves of two-word operators or take a type. */
const NOT_NEIGHBOURS = setOf("< > not is as satisfies");

/** Drops the parentheses that change nothing, in the two languages whose formatters add and remove them. */
export function dropParentheses(language: LanguageName, tokens: string[]): string[] {
  if (language !== "js" && language !== "python") return tokens;
  const kept: string[] = [];
  const outer: { start: number; power: number }[] = [];
  let group = { start: -1, power: ATOM };
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at] ?? "";
    if (OPENERS.has(token)) {
      outer.push(group);
      group = { start: at, power: ATOM };
    } else if (CLOSERS.has(token)) {
      const { start, power } = group;
      group = outer.pop() ?? group;
      if (token === ")" && isRedundant(language, tokens, start, at, power)) {
        group.power = Math.min(group.power, power);
        kept[start] = "";
        kept.push("");
        continue;
      }
    } else group.power = Math.min(group.power, POWERS[language].get(token) ?? (isOperand(token) ? ATOM : UNKNOWN));
    kept.push(token);
  }
  return kept.filter(Boolean);
}

function isRedundant(
  language: "js" | "python",
  tokens: readonly string[],
  open: number,
  close: number,
  power: number,
): boolean {
  const [before = "", first = "", after = ""] = [tokens[open - 1], tokens[open + 1], tokens[close + 1]];
  if (close === open + 1) return tokens[open - 2] === (language === "js" ? "new" : "class") && ENDS.has(after);
  if (language === "js" && after === "=>") return close === open + 2;
  // Without them it would be a block.
  if (language === "js" && (before === "=>" || before === "{") && (first === "{" || first === "(")) return false;
  // A call signature would be a property.
  if (language === "js" && (before === "{" || before === ",") && after === ":") return false;
  if (language === "python" && power === LIST && /^(?:[;{=]|return)?$/.test(before) && (after === "=" || after === ";"))
    return true;
  if (language === "python" && before === "for" && after === "in") return true;
  if (language === "python" && before === "with" && after === ":") return true;

  const neighbour = (token: string): number => {
    // `??` cannot be mixed with `||` or `&&` without parentheses.
    const power = POWERS[language].get(token === "??" ? "&&" : token) ?? ATOM;
    return power < CONDITIONAL || NOT_NEIGHBOURS.has(token) ? ATOM : power;
  };
  const left = STARTS[language].has(before)
    ? SEPARATOR
    : endsValue(language, tokens[open - 2])
      ? neighbour(before)
      : ATOM;
  const right = ENDS.has(after) ? SEPARATOR : neighbour(after);
  // `(a - b) - c` is how it would be read anyway, but `(a < b) < c` and a nested conditional are not.
  const groupsLeft =
    power === right && power !== CONDITIONAL && power !== COMPARISON && power !== ATOM && after !== "??";
  return power > left && (power > right || groupsLeft);
}
