export type LanguageName = "js" | "python" | "go" | "rust" | "java" | "c" | "json" | "jsonc";

export interface Language {
  readonly name: LanguageName;
  /** Sticky. Its groups are spaces, a comment, a string, and a word or number. What matches no group is an operator. */
  readonly token: RegExp;
  readonly hasJsx?: true;
}

const SLASH_COMMENT = /\/\/[^\n]*|\/\*[\s\S]*?(?:\*\/|$)/;
const QUOTED = /"(?:[^"\\\n]|\\[\s\S])*"|'(?:[^'\\\n]|\\[\s\S])*'/;
const TRIPLE_QUOTED = /"""(?:[^\\]|\\[\s\S])*?(?:"""|$)|'''(?:[^\\]|\\[\s\S])*?(?:'''|$)/;
const WORD =
  /0[xX]\w+|(?:\d[\d_]*(?:\.(?![.a-df-zA-DF-Z_])[\d_]*)?|\.\d[\d_]*)(?:[eE][+-]?\d+)?\w*|[\w$\u0080-\uffff]+/;
/** `>>` is left as two, since a line break can part the ends of two type argument lists. */
const OPERATOR = /\.\.[.=]?|[=!]==?|[=-]>|::|\+\+|--|\?\.(?!\d)|(?:\*\*|&&|\|\||\?\?|<<|[-+*/%&|^<>])=?|[\s\S]/;

function language(name: LanguageName, comment: RegExp, strings: RegExp[], operator = OPERATOR): Language {
  const string = strings.map(({ source }) => source).join("|");
  const spaces = name === "python" ? String.raw`[ \t\f\n]+|\\\n` : String.raw`[ \t\f\n]+`;
  return {
    name,
    token: new RegExp(`(${spaces})|(${comment.source})|(${string})|(${WORD.source})|${operator.source}`, "y"),
  };
}

const JS = language("js", SLASH_COMMENT, [QUOTED, /^#![^\n]*/]);
const PYTHON = language(
  "python",
  /#[^\n]*/,
  [new RegExp(`[rRbBuUfFtT]{0,2}(?:${TRIPLE_QUOTED.source}|${QUOTED.source})`)],
  new RegExp(`:=|//=?|${OPERATOR.source.replace(String.raw`::|\+\+|--|`, "")}`),
);
const GO = language("go", SLASH_COMMENT, [QUOTED, /`[^`]*`/], new RegExp(`:=|<-|${OPERATOR.source}`));
/** A lifetime is kept whole as if it were a string. */
const RUST = language("rust", SLASH_COMMENT, [
  /[bc]?r(?<hashes>#{0,255})"[\s\S]*?(?:"\k<hashes>|$)/,
  /[bc]?"(?:[^"\\]|\\[\s\S])*"/,
  /b?'(?:[^'\\]|[\ud800-\udbff].|\\.[\w{}]{0,8})'|'\w+/,
]);
const JAVA = language("java", SLASH_COMMENT, [TRIPLE_QUOTED, QUOTED]);
/** So is a line for the preprocessor, in which spaces and the line's end count. */
const C = language("c", SLASH_COMMENT, [
  /(?:u8|[uUL])?R"(?<tag>[^\s()]{0,16})\([\s\S]*?(?:\)\k<tag>"|$)/,
  QUOTED,
  /#(?:[^\n\\/]|\\[\s\S]|\/(?![/*]))*(?<! )/,
]);

const EXTENSIONS: [string, Language][] = [
  ["ts mts cts", JS],
  ["js mjs cjs jsx tsx", { ...JS, hasJsx: true }],
  ["py pyi", PYTHON],
  ["go", GO],
  ["rs", RUST],
  ["java", JAVA],
  ["c h cc cpp cxx hh hpp", C],
  ["json", language("json", SLASH_COMMENT, [QUOTED])],
  ["jsonc json5", language("jsonc", SLASH_COMMENT, [QUOTED])],
];

/** By file extension. */
export const LANGUAGES: ReadonlyMap<string, Language> = new Map(
  EXTENSIONS.flatMap(([extensions, language]) =>
    extensions.split(" ").map((extension) => [extension, language] as const),
  ),
);

export function setOf(words: string): ReadonlySet<string> {
  return new Set(words.split(" "));
}

/** The `)` that ends the head of an `if` or a loop in JavaScript. A statement follows it, not an operator. */
export const HEAD_END = ") ";
/** They carry on a statement after its block. */
export const JS_CLAUSES = setOf("else catch finally");
export const OPENERS = setOf("( [ {");
export const CLOSERS: ReadonlySet<string> = new Set([")", "]", "}", HEAD_END]);

/** Words that an operand follows. Taking a name for one only makes a version stricter. */
const BEFORE_OPERAND = {
  js: setOf(
    "return throw case else do in of instanceof typeof void delete new await yield extends implements as satisfies keyof default const let var import export function class",
  ),
  python: setOf(
    "return yield raise assert del if elif else while for in is not and or lambda await with as except from import case match",
  ),
  rust: setOf("return break if else while for in match let mut const as move dyn impl where"),
};

/** A word, a number or a string. Every string's token starts with a double quote. */
export function isOperand(token: string): boolean {
  return /^[\w$"\u0080-\uffff]/.test(token);
}

/** Whether a bracket after this token is a call or an index, and an operator after it has two sides. */
export function endsValue(language: LanguageName, token = ""): boolean {
  if (!isOperand(token)) return token === ")" || token === "]" || token === "}";
  return !(language === "js" || language === "python" || language === "rust") || !BEFORE_OPERAND[language].has(token);
}
