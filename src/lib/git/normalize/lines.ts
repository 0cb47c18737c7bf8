import { digest } from "../../text/digest.ts";

/** A heredoc, a long string, preformatted text, or a line that is continued. */
const OPENS_TEXT = /<<[-~<]?\s?["']?[A-Za-z_]|"""|'''|%[qQr]?[([{]|=\s?\[=*\[|\$\$|<pre|<textarea|^__END__|\\$/;
const CLOSED_STRING = /"(?:[^"\\]|\\.)*("|\\?$)|'(?:[^'\\]|\\.)*('|\\?$)|`[^`]*(`|$)/gs;
const YAML_BLOCK = /(?:^|\s)[|>][-+\d]{0,2}(?:\s#.*)?$/s;
/** At the end of a declaration, where it is no id. */
const CSS_COLOR = /#[\dA-Fa-f]{3,8}(?=[;}!])/g;
const CSS_PART =
  /("(?:[^"\\]|\\[\s\S])*"?|'(?:[^'\\]|\\[\s\S])*'?)|\/\*[\s\S]*?(?:\*\/|$)|(\/\/[^\n]*)|(\s+)|\\[\s\S]|[\w-]+|[\s\S]/g;

/** Drops indentation and blank lines, up to the first line after which they could be part of a string. */
export function normalizeLines(text: string): string {
  const lines = text.replace(/\n$/, "").split("\n");
  const exactFrom = lines.findIndex(
    (line) => !/^\s*(?:#|\/\/|--) /.test(line) && (OPENS_TEXT.test(line) || hasOpenString(line)),
  );
  const code = lines.splice(0, exactFrom < 0 ? lines.length : exactFrom).map((line) => line.trim());
  return [...code.filter(Boolean), ...lines].join("\n");
}

function hasOpenString(line: string): boolean {
  return [...line.matchAll(CLOSED_STRING)].some(
    ([string, double, single, back]) => (double ?? single ?? back) !== string[0],
  );
}

/** Gives each line its depth in place of its indentation. Undefined if a quoted string spans lines. */
export function normalizeYaml(text: string): string | undefined {
  const normal: string[] = [];
  const columns = [-1];
  const depthAt = (column: number): string => {
    const innermost = columns.at(-1) ?? -1;
    while (column < (columns.at(-1) ?? -1)) columns.pop();
    const isNew = column !== columns.at(-1);
    if (isNew) columns.push(column);
    return `${columns.length}${isNew && column < innermost ? "?" : " "}`;
  };
  let block: { parent: number; margin?: number; blanks: number; keepsBlanks: boolean } | undefined;
  for (const line of text.replace(/\n$/, "").split("\n")) {
    let column = line.search(/[^ ]/);
    if (block && column < 0 && !block.keepsBlanks) block.blanks++;
    else if (block && (column < 0 || column > block.parent)) {
      if (column >= 0) block.margin ??= column;
      normal.push(`${"\n".repeat(block.blanks)}|${line.slice(Math.min(block.margin ?? 0, Math.max(column, 0)))}`);
      block.blanks = 0;
    } else if (line[column] === "#") normal.push(line.trim());
    else if (column >= 0) {
      let depths = "";
      // A list may be indented under its key or level with it, so a dash counts as half a column further in.
      for (const [dash] of line.slice(column).matchAll(/-(?: +|$)/gy)) {
        depths += `${depthAt(column + 0.5)}-`;
        column += dash.length;
      }
      const parent = Math.floor(/: |:$/.test(line) ? column : (columns.at(-1) ?? -1));
      const content = line.slice(column).trimEnd();
      const value = normalYamlLine(content);
      if (value === undefined) return undefined;
      normal.push(depths + (content && depthAt(column)) + value);
      block = YAML_BLOCK.test(content)
        ? {
            parent,
            margin: /[|>][-+]?\d/.test(content) ? 0 : undefined,
            blanks: 0,
            keepsBlanks: /[|>]\d?\+/.test(content),
          }
        : undefined;
    }
  }
  return normal.join("\n");
}

function normalYamlLine(line: string): string | undefined {
  const [start = "", key = ""] = /^((?:[\w./-]+|"[^"]*"|'[^']*'):) +/.exec(line) ?? [];
  const value = line.slice(start.length);
  if (!/^["'[{]/.test(value)) return `${key} ${value}`;
  if (hasOpenString(value.split(" #")[0] ?? "") && hasOpenString(value)) return undefined;
  // Without a backslash or a quote inside, both kinds of quotes mean the same.
  const parts = value.split(/("(?:[^"\\]|\\.)*"?|'[^']*'?)/s).map((part, at) =>
    at % 2
      ? part.replace(/^'([^"\\]*)'$/, '"$1"')
      : part
          .split(/([[\]{},])/)
          .map((piece) => piece.trim())
          .join(""),
  );
  return `${key} ${parts.join("")}`;
}

/** Spaces count between the parts of a selector or a value, as in `a :hover`, but not around other punctuation. */
export function normalizeCss(text: string): string {
  const parts: string[] = [];
  for (const [part, string, lineComment, spaces] of text.matchAll(CSS_PART)) {
    if (/^[{};,>)!]$/.test(part) && parts.at(-1) === " ") parts.pop();
    if (part === "}" && parts.at(-1) === ";") parts.pop();
    if (string) parts.push(`"${digest(string.slice(1, -1))}"`);
    else if (lineComment) parts.push(`${lineComment.trimEnd()}\n`);
    else if (!spaces) parts.push(part.replace(/\s+/g, " "));
    else if (!/^[{};,>(:]$/.test(parts.at(-1) ?? ";")) parts.push(" ");
  }
  return parts
    .join("")
    .trimEnd()
    .replace(CSS_COLOR, (color) => color.toLowerCase());
}
