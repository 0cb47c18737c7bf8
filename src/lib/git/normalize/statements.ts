import { CLOSERS, endsValue, isOperand, JS_CLAUSES, type LanguageName, OPENERS, setOf } from "./languages.ts";

/** A line break after one of these ends the statement, whatever follows. */
const JS_ENDS_LINE = setOf("return break continue yield");
const JS_INFIX_WORDS = setOf("in of instanceof as satisfies extends implements from");
const GO_CONTINUES = setOf("case chan const defer else for func go goto if import map range struct switch type var");

/** Turns the line breaks that end a statement into semicolons, and Python's indentation into braces. Drops the rest. */
export function endStatements(language: LanguageName, tokens: string[]): string[] {
  if (language === "python") return endPythonStatements(tokens);
  const ended: string[] = [];
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at] ?? "";
    if (token[0] !== "\n") ended.push(token);
    else if (
      language === "js"
        ? endsJs(ended, tokens[at + 1], tokens[at + 2])
        : language === "go" && endsGo(ended.at(-1) ?? "")
    )
      ended.push(";");
  }
  if ((language === "js" || language === "go") && ended.at(-1) !== ";") ended.push(";");
  return ended;
}

function endsJs(before: readonly string[], next = "", afterNext = ""): boolean {
  const last = before.at(-1) ?? "";
  const isProperty = before.at(-2) === "." && isOperand(last);
  if (JS_ENDS_LINE.has(last) && !isProperty) return next !== ";";
  if (!endsValue("js", last) && !isProperty && last !== "++" && last !== "--") return false;
  if (last === "}" && JS_CLAUSES.has(next)) return false;
  // Most of these words can be names too.
  if (JS_INFIX_WORDS.has(next)) return next === "from" ? afterNext[0] !== '"' : /^[:?=.]$/.test(afterNext);
  // A template that follows a value is tagged by it.
  return isOperand(next) ? !next.startsWith('"\n`') : /^(?:\+\+|--|[#!~@])$/.test(next);
}

function endsGo(last: string): boolean {
  return (endsValue("go", last) && !GO_CONTINUES.has(last)) || last === "++" || last === "--";
}

function endPythonStatements(tokens: readonly string[]): string[] {
  const ended: string[] = [];
  /** The indentation of each open block. One that is on the line of its `if` or `def` has none of its own. */
  const blocks = ["\n"];
  let depth = 0;
  let isHead = false;
  let isInline = false;
  const endLine = (indent: string): void => {
    if (ended.length > 0 && ended.at(-1) !== ";" && ended.at(-1) !== ":") ended.push(";");
    if (isInline) ended.push("}", ";");
    isInline = false;
    if (indent.length > (blocks.at(-1)?.length ?? 0)) {
      blocks.push(indent);
      ended.push("{");
    }
    while (indent.length < (blocks.at(-1)?.length ?? 0)) {
      blocks.pop();
      ended.push("}", ";");
    }
    // It matches no open block, which Python refuses.
    if (indent !== blocks.at(-1)) ended.push(indent);
  };
  for (const [at, token] of tokens.entries()) {
    if (token[0] === "\n") {
      if (depth === 0) endLine(token);
      continue;
    }
    if (depth === 0 && (at === 0 || tokens[at - 1]?.[0] === "\n"))
      isHead = /^(?:if|elif|else|for|while|try|except|finally|with|def|class|async)$/.test(token);
    if (OPENERS.has(token)) depth++;
    else if (CLOSERS.has(token)) depth--;
    ended.push(token);
    if (!isHead || depth > 0 || token !== ":") continue;
    isHead = false;
    isInline = tokens[at + 1]?.[0] !== "\n";
    if (isInline) ended.push("{");
  }
  endLine("\n");
  return ended;
}
