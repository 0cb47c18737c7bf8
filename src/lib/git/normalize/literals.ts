import type { LanguageName } from "./languages.ts";

/** One token for all the ways to quote the same string. Undefined if it may not have ended where it seems to. */
export function normalString(language: LanguageName, literal: string, isStatement: boolean): string | undefined {
  if (language === "js") return literal.startsWith("#") ? `"\n${literal}` : `"${unescapeQuotes(literal.slice(1, -1))}`;
  if (language !== "python") return `"${literal}`;
  const [opening = "", letters = "", quotes = ""] = /^(\w*)("""|'''|["'])/.exec(literal) ?? [];
  if (literal.length < opening.length + quotes.length || !literal.endsWith(quotes)) return undefined;
  const prefix = [...letters.toLowerCase().replace("u", "")].sort().join("");
  const body = literal.slice(opening.length, -quotes.length);
  // A field of an f-string may hold the string's own quotes.
  if (/[ft]/.test(prefix) && quotes.length === 1 && hasOpenField(body)) return undefined;
  const text = isStatement && quotes.length === 3 ? dedent(body) : body;
  return `"${prefix}"${prefix.includes("r") ? text : unescapeQuotes(text)}`;
}

export function normalNumber(language: LanguageName, number: string): string {
  const lower = number.toLowerCase();
  if (lower.startsWith("0x")) return lower;
  if (language === "js") return /^[\d.]*[.e][-+\d.e]*$/.test(lower) ? String(Number(lower)) : lower;
  return language === "python"
    ? lower
        .replace(/^\./, "0.")
        .replace(/\.(?!\d)/, ".0")
        .replace("e+", "e")
    : lower;
}

/** JSX text as it is rendered: a line break is a space between words, and nothing at either end. */
export function normalJsxText(text: string): string {
  return text.replace(/[ \t\n]+/g, (spaces, at: number) =>
    spaces.includes("\n") && (at === 0 || at + spaces.length === text.length) ? "" : " ",
  );
}

function unescapeQuotes(text: string): string {
  return text.includes("\\") ? text.replace(/\\(["'])|\\./gs, (whole, quote?: string) => quote ?? whole) : text;
}

function hasOpenField(text: string): boolean {
  let depth = 0;
  for (let at = 0; at < text.length; at++) {
    if (depth === 0 && text.startsWith("{{", at)) at++;
    else if (text[at] === "{") depth++;
    else if (text[at] === "}" && depth > 0) depth--;
  }
  return depth > 0;
}

/** A docstring moves with the block that holds it. */
function dedent(text: string): string {
  const [first = "", ...rest] = text.split("\n").map((line) => line.trimEnd());
  const margin = rest.reduce((least, line) => (line ? Math.min(least, line.search(/\S/)) : least), Infinity);
  return [first, ...rest.map((line) => line.slice(margin))].join("\n").trim();
}
