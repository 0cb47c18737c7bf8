import { digest } from "../../text/digest.ts";
import { CLOSERS, isOperand, type LanguageName, OPENERS } from "./languages.ts";

/** Longer than any import is. A longer one keeps its order. */
const MAX_IMPORT_TOKENS = 2000;

/** Sorted by `key`, and those with the same key keep their order. */
interface Import {
  key: string;
  text: string;
}

/** Sorts each run of imports, and the names inside each. An import that is only for its side effects keeps its place. */
export function sortImports(language: LanguageName, tokens: string[]): string[] {
  const sorted: string[] = [];
  let run: Import[] = [];
  let searched = 0;
  const endRun = (): void => {
    for (const { text } of run.sort((a, b) => Number(a.key > b.key) - Number(a.key < b.key))) sorted.push(text, ";");
    run = [];
  };
  for (let at = 0; at < tokens.length; at++) {
    if (at >= searched && startsImport(language, tokens, at)) {
      searched = endOf(language, tokens, at);
      const imports = importsIn(language, tokens.slice(at, searched));
      if (imports) {
        run.push(...imports);
        at = tokens[searched] === ";" ? searched : searched - 1;
        continue;
      }
    }
    if (run.length > 0) endRun();
    sorted.push(tokens[at] ?? "");
  }
  endRun();
  return sorted;
}

function startsImport(language: LanguageName, tokens: readonly string[], at: number): boolean {
  const token = tokens[at];
  if (
    token !== "import" &&
    token !== "export" &&
    token !== "from" &&
    token !== "use" &&
    token !== "mod" &&
    token !== "pub"
  )
    return false;
  // After an attribute such as `#[cfg(test)]`, an item cannot move without it.
  if (!/^[;{}]$/.test(tokens[at - 1] ?? ";")) return false;
  const start = tokens.slice(at, at + 6).join(" ");
  if (language === "js") return /^(?:import [^(.":]|export (?:type )?[{*])/.test(start);
  if (language === "rust") return /^(?:pub (?:\( \w+ \) )?)?(?:use |mod \w+ ;)/.test(start);
  return language === "python"
    ? /^(?:import|from) /.test(start)
    : token === "import" && (language === "go" || language === "java");
}

function endOf(language: LanguageName, tokens: readonly string[], start: number): number {
  let depth = 0;
  for (let at = start; at < tokens.length; at++) {
    const token = tokens[at] ?? "";
    if (OPENERS.has(token)) depth++;
    else if (CLOSERS.has(token)) depth--;
    if (depth < 0 || (depth === 0 && token === ";")) return at;
    // The semicolon after a brace has been dropped.
    if (language === "js" && depth === 0 && token === "}" && tokens[at + 1] !== "from") return at + 1;
  }
  return tokens.length;
}

function importsIn(language: LanguageName, statement: readonly string[]): Import[] | undefined {
  if (statement.length > MAX_IMPORT_TOKENS) return undefined;
  if (language !== "python") {
    const text = sortLists(statement);
    return [{ key: text, text }];
  }
  // The last import of a name wins, and a star may bring any name.
  const words = statement.filter((token) => token !== "(" && token !== ")");
  if (!words.includes("import") || !words.every((token) => isOperand(token) || /^[.,]+$/.test(token))) return undefined;
  const names = words.indexOf("import") + 1;
  const source = digest(words.slice(0, names).join(" "));
  return words
    .slice(names)
    .join(" ")
    .split(" , ")
    .map((name) => ({ key: name.split(" as ").at(-1) ?? name, text: `${source} ${name}` }));
}

/** Sorts the items inside each pair of brackets. Brackets around one item are dropped, where `::` precedes them. */
function sortLists(tokens: readonly string[]): string {
  const outer: string[][] = [];
  let items = [""];
  for (const token of tokens) {
    if (OPENERS.has(token)) {
      outer.push(items);
      items = [""];
    } else if (CLOSERS.has(token)) {
      const inner = items.sort();
      items = outer.pop() ?? [""];
      const before = items.pop() ?? "";
      items.push(
        inner.length === 1 && before.endsWith("::\0") ? before + inner[0] : `${before}{${inner.join()}${token}`,
      );
    } else if (token === "," || token === ";") items.push("");
    else items.push(`${items.pop()}${token}\0`);
  }
  return items.join();
}
