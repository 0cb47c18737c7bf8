import { CLOSERS, endsValue, HEAD_END, isOperand, JS_CLAUSES, type LanguageName, OPENERS, setOf } from "./languages.ts";

/** After these, a line break may or may not end a statement, so a semicolon is dropped where none is added. */
const JS_UNSURE_ENDS = setOf("} > ! void const");
const JS_KEY_STARTS = setOf("{ , ; }");
/** A union that wraps gets a bar before its first member. */
const JS_TYPE_STARTS = setOf("= : < ( [ , => ? extends as");
const GO_GROUPS = setOf("import var const type");
const RUST_JUMPS = setOf("return break continue");

interface Group {
  /** Where its bracket is in the result. */
  readonly start: number;
  commas: number;
  semicolons: number;
  /** It holds the arms of a Rust `match`. */
  hasArms?: true;
  /** Where its latest statement starts in the result. */
  statement: number;
}

/** Drops the commas, semicolons, bars, braces and quotes around keys that a formatter may add or remove. */
export function dropOptionalPunctuation(language: LanguageName, tokens: string[]): string[] {
  // In JSON a trailing comma is an error.
  if (language === "json") return tokens;
  const kept: string[] = [];
  const outer: Group[] = [];
  let group: Group = { start: -1, commas: 0, semicolons: 0, statement: 0 };
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at] ?? "";
    const next = tokens[at + 1] ?? "";
    if (token === ",") {
      if (isOptionalComma(language, kept, group, next)) continue;
      group.commas++;
    } else if (token === ";") {
      if (isOptionalSemicolon(language, kept, group, next)) continue;
      group.semicolons++;
      group.statement = kept.length + 1;
    } else if (token === "=>") group.hasArms = true;
    else if (token === "|" && language === "js" && JS_TYPE_STARTS.has(kept.at(-1) ?? "")) continue;
    else if (OPENERS.has(token)) {
      outer.push(group);
      group = { start: kept.length, commas: 0, semicolons: 0, statement: kept.length + 1 };
    } else if (CLOSERS.has(token)) {
      const inner = group;
      group = outer.pop() ?? group;
      if (language === "rust" && token === "}" && dropRustBraces(kept, inner, next)) continue;
    } else if (
      language === "js" &&
      next === ":" &&
      JS_KEY_STARTS.has(kept.at(-1) ?? "") &&
      /^"[A-Za-z_$][\w$]*$/.test(token)
    ) {
      kept.push(token.slice(1));
      continue;
    }
    kept.push(token);
  }
  return language === "rust" ? kept.filter(Boolean) : kept;
}

function isOptionalComma(language: LanguageName, kept: readonly string[], group: Group, next: string): boolean {
  const last = kept.at(-1) ?? "";
  // `[a, ,]` has a hole.
  if (last === "," || OPENERS.has(last)) return false;
  // After an arm of a `match`, and at the end of a `where`.
  if (language === "rust" && group.hasArms && last === "}") return true;
  if (language === "rust" && (next === "{" || next === ";") && kept[group.start] !== "(" && kept[group.start] !== "[")
    return true;
  if (next === ">") return true;
  if (!CLOSERS.has(next) || (next === ")" && (language === "java" || language === "c"))) return false;
  if (group.commas > 0 || next === "}") return true;
  // The comma makes a tuple of `(1,)`, and in Python of the index in `a[1,]`.
  const before = kept[group.start - 1];
  const followsValue = endsValue(language, before) || (kept[group.start - 2] === "." && isOperand(before ?? ""));
  if (language === "python") return followsValue === (next === ")") || before === "import";
  return language !== "rust" || next === "]" || followsValue || before === "!" || before === ">";
}

function isOptionalSemicolon(language: LanguageName, kept: readonly string[], group: Group, next: string): boolean {
  const last = kept.at(-1) ?? "";
  if (language === "rust") return next === "}" && RUST_JUMPS.has(kept[group.statement] ?? "") && last !== "}";
  if (language === "go") return next === "}" || (next === ")" && GO_GROUPS.has(kept[group.start - 1] ?? ""));
  if (language !== "js" || kept[group.start] === "(" || last === HEAD_END || last === "else") return false;
  if (JS_CLAUSES.has(next)) return false;
  if (next === "}" || last === ";" || last === "" || (last === "{" && !isOperand(next))) return true;
  return JS_UNSURE_ENDS.has(last) && (isOperand(next) ? !next.startsWith('"\n`') : /^[#@;]?$/.test(next));
}

/** rustfmt puts the one expression of an arm or a closure in braces when it wraps. */
function dropRustBraces(kept: string[], block: Group, next: string): boolean {
  const before = kept[block.start - 1];
  const isArm = before === "=>" && next !== "." && next !== "?";
  const isClosure = (before === "|" || before === "||") && /^[,;)\]}]$/.test(next);
  if (block.semicolons > 0 || kept.length === block.start + 1 || !(isArm || isClosure)) return false;
  kept[block.start] = "";
  if (isArm && next !== "," && next !== "}" && kept.at(-1) !== "}") kept.push(",");
  return true;
}
