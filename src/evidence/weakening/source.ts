import { extname } from "node:path";

export type Language = "js" | "python" | "go" | "rust" | "java" | "ruby";

export interface Span {
  readonly start: number;
  readonly end: number;
}

const EXTENSIONS: readonly (readonly [Language, RegExp])[] = [
  ["js", /^\.(?:[cm]?[jt]sx?|vue|svelte)$/],
  ["python", /^\.pyi?$/],
  ["go", /^\.go$/],
  ["rust", /^\.rs$/],
  ["java", /^\.(?:java|kts?|groovy|gradle)$/],
  ["ruby", /^\.(?:rb|rake)$/],
];

export function languageOf(path: string): Language | undefined {
  return EXTENSIONS.find(([, extensions]) => extensions.test(extname(path)))?.[0];
}

// A comment is the first group, and any other match is a string. A string need not close: the text may be a fragment.
const SLASHED =
  /(\/\/.*|\/\*[\s\S]*?(?:\*\/|$))|"""[\s\S]*?(?:"""|$)|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'|`(?:[^`\\]|\\[\s\S])*`?|(?<=[(,=:] ?)\/(?:[^/\\\n]|\\.){1,200}\//g;
const RUST = /(\/\/.*|\/\*[\s\S]*?(?:\*\/|$))|r#"[\s\S]*?(?:"#|$)|"(?:[^"\\]|\\[\s\S])*"?|'(?:[^'\\\n]|\\.)'/g;
const HASHED =
  /(#.*|(?<=\n)=begin[\s\S]*?(?:\n=end|$))|"""[\s\S]*?(?:"""|$)|'''[\s\S]*?(?:'''|$)|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'/g;

/** No statement or list item that matters here is longer, and the limit keeps unclosed brackets cheap. */
const MAX_STATEMENT_CHARS = 4000;

const blank = (text: string): string => " ".repeat(text.length);

/** Just enough of a file's syntax to find blocks and statements. Its three texts share their offsets. */
export class SourceText {
  readonly language: Language;
  readonly text: string;
  /** Without comments. */
  readonly code: string;
  /** Without comments or the insides of strings. */
  readonly bare: string;
  readonly #closers = new Map<number, number>();

  constructor(saved: string, language: Language) {
    this.language = language;
    this.text = saved.replace(/^\uFEFF|\r/g, "");
    const pattern = this.isIndented ? HASHED : language === "rust" ? RUST : SLASHED;
    this.code = this.text.replace(pattern, (match, comment) => (comment ? match.replace(/.+/g, blank) : match));
    this.bare = this.code.replace(pattern, (match) => (match.length < 2 ? " " : `"${blank(match.slice(2))}"`));
    const open: number[] = [];
    for (const { 0: bracket, index } of this.bare.matchAll(/[()[\]{}]/g)) {
      if ("([{".includes(bracket)) open.push(index);
      else this.#closers.set(open.pop() ?? -1, index);
    }
  }

  get isIndented(): boolean {
    return this.language === "python" || this.language === "ruby";
  }

  /** Just past the bracket that closes the one at `open`. */
  pastBracket(open: number): number {
    return (this.#closers.get(open) ?? this.bare.length - 1) + 1;
  }

  /** The first of `stops`, or a closing bracket, outside any bracket that opens after `from`. */
  seek(from: number, stops: string, end = this.bare.length): number {
    const limit = Math.min(end, from + MAX_STATEMENT_CHARS);
    let at = from;
    while (at < limit) {
      const character = this.bare.charAt(at);
      if (stops.includes(character) || ")]}".includes(character)) break;
      at = "([{".includes(character) ? this.pastBracket(at) : at + 1;
    }
    return Math.min(at, limit);
  }

  statementEnd(from: number): number {
    let end = this.seek(from, ";\n");
    while (end - from < MAX_STATEMENT_CHARS && /^\n\s*\./.test(this.bare.slice(end, end + 80)))
      end = this.seek(end + 1, ";\n");
    return end;
  }

  lineStart(at: number): number {
    const from = Math.max(0, at - MAX_STATEMENT_CHARS);
    return from + this.bare.slice(from, at).lastIndexOf("\n") + 1;
  }

  /** The end of the block whose heading begins at `from`. */
  blockEnd(from: number): number {
    if (!this.isIndented) {
      const open = this.seek(from, "{;");
      return this.bare[open] === "{" ? this.pastBracket(open) : open;
    }
    const indent = this.bare.slice(this.lineStart(from), from + 1).search(/\S/);
    const lines = /\n([ \t]*)[^\s)\]}]/g;
    lines.lastIndex = this.seek(from, "\n");
    for (let line = lines.exec(this.bare); line; line = lines.exec(this.bare))
      if ((line[1] ?? "").length <= indent) return line.index;
    return this.bare.length;
  }

  /** The comma-separated items inside the bracket at `open`. */
  items(open: number): Span[] {
    const spans: Span[] = [];
    for (let end = open; end === open || this.bare[end] === ","; ) {
      const from = end + 1;
      end = this.seek(from, ",");
      const offset = this.bare.slice(from, end).search(/\S/);
      if (offset >= 0) spans.push({ start: from + offset, end });
    }
    return spans;
  }

  tokens({ start, end }: Span): string[] {
    return tokensOf(this.code.slice(start, end));
  }
}

const TOKEN =
  /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`]*`|(?:(?<![\w)\]] ?)-)?\d[\d_]*(?:\.\d+)?(?:e-?\d+)?|[\p{L}\p{N}_$]+|[^\s,;()]/gu;

/** Leaves out what a formatter may change: spacing, commas, semicolons, parentheses and the kind of quotes. */
export function tokensOf(code: string): string[] {
  return (code.match(TOKEN) ?? []).map((token) => {
    if (/^["'`]./s.test(token)) return `"${token.slice(1, -1).replaceAll("\\", "")}"`;
    return /^-?\d/.test(token) ? String(Number(token.replaceAll("_", ""))) : token;
  });
}

export function isLiteral(token: string): boolean {
  return /^"|^-?\d|^(?:[Tt]rue|[Ff]alse|null|nil|None|undefined)$/.test(token);
}

/** From 0 to 1: the share of their tokens that two pieces of code have in common. */
export function similarity(one: readonly string[], other: readonly string[]): number {
  const [ones, others] = [new Set(one), new Set(other)];
  const shared = [...ones].filter((token) => others.has(token)).length;
  return shared / Math.max(1, ones.size + others.size - shared);
}
