import { CLOSERS, endsValue, HEAD_END, isOperand, type Language, OPENERS, setOf } from "./languages.ts";
import { normalJsxText, normalNumber, normalString } from "./literals.ts";

/** Deeper than code is written. It bounds the recursion here, and the work of later steps. */
const MAX_DEPTH = 200;
const HEADS = setOf("if for while with");
const REGEX = /\/(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\])+\/\w*/y;
const TEMPLATE_TEXT = /(?:[^`\\$]|\\[\s\S]|\$(?!\{))*(?:`|\$\{)/y;
/** Not `<T,>`, `<T extends U>` or `<T>(value: T)`, which are type parameters. */
const JSX_START = /<(?:>|(?!\w+\s*(?:,|=|extends\s)|[A-Z]\w*>\((?:\)|\w+\??:))[A-Za-z_$])/y;
const JSX_TAG_PART = /\s+|\/\/[^\n]*|\/\*[\s\S]*?(?:\*\/|$)|"[^"]*"|'[^']*'|[\w$.:-]+|\/>|[={>]/y;
const JSX_TEXT = /[^<{]*/y;
const JSX_SPACE = /\{(?:" "|' ')\}/y;
const JSX_END = /<\/[\w$.:\s-]*>/y;

export interface Source {
  /** A line break is a token too: a newline, and then the indentation that follows it. */
  tokens: string[];
  /** Their words, and how many operands precede each run of them. Formatters move punctuation across a comment. */
  comments: string[];
}

/** Undefined where strings or brackets do not close, since code could then be taken for text, or text for code. */
export function tokenize(language: Language, text: string): Source | undefined {
  const tokenizer = new Tokenizer(language, text);
  return tokenizer.readCode("", 0) ? tokenizer : undefined;
}

/** Each `read` method gives false on a text that it cannot follow. */
class Tokenizer implements Source {
  readonly tokens: string[] = [];
  readonly comments: string[] = [];
  readonly #language: Language;
  readonly #text: string;
  #at = 0;
  #last = "";
  #isProperty = false;
  #lineBreak = "";
  #operands = 0;
  #commentPlace = "";
  /** How many operands precede the end of the latest `do` block. */
  #afterDo = -1;

  constructor(language: Language, text: string) {
    this.#language = language;
    this.#text = text;
  }

  /** Up to and including `closer`, which is empty for the end of the text. */
  readCode(closer: string, depth: number): boolean {
    const { name, token: pattern, hasJsx } = this.#language;
    if (depth > MAX_DEPTH) return false;
    for (let match = this.#take(pattern); match; match = this.#take(pattern)) {
      const [token, spaces, comment, string] = match;
      if (spaces) {
        const startsLine = (token.includes("\n") && token[0] !== "\\") || match.index === 0;
        if (startsLine) this.#lineBreak = `\n${token.slice(token.lastIndexOf("\n") + 1)}`;
      } else if (comment) {
        if (!this.#readComment(comment)) return false;
      } else if (string) {
        const normal = normalString(name, string, depth === 0 && (this.#last === "" || this.#lineBreak !== ""));
        if (normal === undefined) return false;
        this.#push(normal);
      } else if (OPENERS.has(token)) {
        const isHead = name === "js" && this.#isAtHead();
        const isDo = this.#last === "do";
        this.#push(token);
        if (!this.readCode(token === "{" ? "}" : token === "[" ? "]" : isHead ? HEAD_END : ")", depth + 1))
          return false;
        if (isDo) this.#afterDo = this.#operands;
      } else if (CLOSERS.has(token)) {
        this.#push(closer);
        return token === closer[0];
      } else if (name === "js" && token === "`") {
        if (!this.#readTemplate(depth)) return false;
      } else if (name === "js" && token[0] === "/" && this.#expectsOperand()) {
        this.#at = match.index;
        const regex = this.#take(REGEX);
        if (!regex) return false;
        this.#push(`"\n${regex[0]}`);
      } else if (hasJsx && token === "<" && this.#expectsOperand() && this.#isAt(JSX_START, match.index)) {
        if (!this.#readElement(depth + 1)) return false;
      } else if (token === '"' || token === "'") return false;
      else this.#push(/^\.?\d/.test(token) ? normalNumber(name, token) : token);
    }
    return closer === "" && this.#at === this.#text.length;
  }

  #readComment(comment: string): boolean {
    const isBlock = comment.startsWith("/*");
    // Rust's block comments nest.
    if (isBlock && (!comment.endsWith("*/") || (this.#language.name === "rust" && comment.includes("/*", 2))))
      return false;
    if (isBlock && comment.includes("\n")) this.#lineBreak ||= "\n";
    const marker = /^(?:\/\/go:|\/[/*][/*!]?|#!?)/.exec(comment)?.[0] ?? "";
    const place = `\0${this.#operands}${marker}`;
    if (place !== this.#commentPlace) this.comments.push(place);
    this.#commentPlace = place;
    const body = comment.slice(marker.length, isBlock ? -2 : undefined);
    for (const word of body.split(/\s+/)) if (word && !(isBlock && word === "*")) this.comments.push(word);
    return true;
  }

  #readTemplate(depth: number): boolean {
    for (let text = this.#take(TEMPLATE_TEXT)?.[0]; text; text = this.#take(TEMPLATE_TEXT)?.[0]) {
      this.#push(`"\n\`${text}`);
      if (text.endsWith("`")) return true;
      if (!this.#readBraces(depth)) return false;
    }
    return false;
  }

  /** From after its `<`. */
  #readElement(depth: number): boolean {
    if (depth > MAX_DEPTH) return false;
    this.#push('"\n<');
    for (let part = this.#take(JSX_TAG_PART)?.[0]; part; part = this.#take(JSX_TAG_PART)?.[0]) {
      if (part === "{") {
        if (!this.#readBraces(depth)) return false;
      } else if (/^\/[/*]/.test(part)) this.#readComment(part);
      else if (part.trim()) this.#push(/^["']/.test(part) ? `"${part.slice(1, -1)}` : `"\n${part}`);
      if (part === "/>") return true;
      if (part === ">") return this.#readChildren(depth);
    }
    return false;
  }

  #readChildren(depth: number): boolean {
    for (;;) {
      let text = normalJsxText(this.#take(JSX_TEXT)?.[0] ?? "");
      while (this.#take(JSX_SPACE)) text += ` ${normalJsxText(this.#take(JSX_TEXT)?.[0] ?? "")}`;
      if (text) this.#push(`"${text}`);
      const end = this.#take(JSX_END)?.[0];
      if (end) {
        this.#push(`"\n${end.replace(/\s/g, "")}`);
        return true;
      }
      const next = this.#text[this.#at++];
      if (!(next === "{" ? this.#readBraces(depth) : next === "<" && this.#readElement(depth + 1))) return false;
    }
  }

  #readBraces(depth: number): boolean {
    this.#push("{");
    return this.readCode("}", depth + 1);
  }

  #isAtHead(): boolean {
    if (this.#last === "await") return this.tokens.at(-2) === "for";
    return (
      HEADS.has(this.#last) &&
      !this.#isProperty &&
      !(this.#last === "while" && this.#operands === this.#afterDo + 1 && this.#afterDo > 0)
    );
  }

  #expectsOperand(): boolean {
    if (this.#last === "}") return this.#lineBreak !== "";
    return !endsValue("js", this.#last) && !this.#isProperty && this.#last !== "++" && this.#last !== "--";
  }

  #push(token: string): void {
    if (this.#lineBreak) this.tokens.push(this.#lineBreak);
    this.#lineBreak = "";
    this.tokens.push(token);
    this.#isProperty = this.#last === ".";
    this.#last = token;
    if (isOperand(token)) this.#operands++;
  }

  #isAt(pattern: RegExp, at: number): boolean {
    pattern.lastIndex = at;
    return pattern.test(this.#text);
  }

  #take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.#at;
    const match = pattern.exec(this.#text);
    if (match) this.#at = pattern.lastIndex;
    return match;
  }
}
