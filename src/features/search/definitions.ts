/** A definition is named early in its line, and a bound keeps the patterns quick on any input. */
const MAX_HEAD_CHARS = 160;

const NAME = String.raw`[A-Za-z_$\u00c0-\ud7ff][\w$\u00c0-\ud7ff]*`;
const MODIFIERS = String.raw`(?:(?:export|default|declare|pub(?:\([\w :]+\))?|public|private|protected|internal|static|final|abstract|sealed|open|override|async|unsafe|extern|inline|virtual|partial|data|case|suspend|local|readonly|const|typedef|enum) )*`;
const KEYWORD = String.raw`(?:function\*?|func|fun|fn|def(?:p|module|macrop?|protocol|n-?)?|sub|proc|class|interface|trait|struct|enum|union|record|object|protocol|module|namespace|type|newtype|data|message|service|macro_rules!)`;
const STATEMENT = String.raw`(?!(?:if|else|elif|for|foreach|while|switch|match|when|case|catch|return|throw|raise|new|await|yield|assert|do|try|with|using|go|defer|function|func|impl|import|not|and|or)\b)`;

/** `def name`, `pub struct Name`, `func (r *Receiver) Name`, `def self.name`. */
const BY_KEYWORD = new RegExp(
  String.raw`^\(?${MODIFIERS}${KEYWORD} +(?:\([^()]*\) *|<[^<>]*> *)?(?:\w+(?:\.|::?))*(${NAME})(?! +(?!extends|implements|struct|interface|func|do|where|map|u?int|string)[a-z]+ [a-z])`,
);
/** `const name = (a) =>`, `app.name = function`, `name: async function`. */
const ASSIGNED_FUNCTION = new RegExp(
  String.raw`^${MODIFIERS}(?:let |var )?(?:[\w$]+\.)*(${NAME}) *[=:] *(?:async )?(?:function\b|(?:\([^()]*\)|\w+)(?::[^=]+)? *=>)`,
);
/** `public List<T> name(...) {`, `name(...): Type {`, and a C function whose brace is on the next line. */
const SIGNATURE = new RegExp(
  String.raw`^${STATEMENT}((?:\w[\w<>\[\],.:?*&]* +[*&]*){0,6})(?:\w+::)*#?(${NAME})(?:<[^()]*>)?\((?:[^()"'\x60]*\)[^;=(){}]*(\{.*)?|[^()"'\x60=;{]*)$`,
);
/** A constant, a macro or an assignment; a Haskell signature or an R assignment. */
const TOP_LEVEL_VALUE = new RegExp(
  String.raw`^(?:${MODIFIERS}(?:const|let|var|val|static) +(${NAME}) *[:=](?! *require\()|#define +(\w+)|(\w+) *(?:(?::[^=]+)?=[^=]| :: |<- ))`,
);
const SQL_OBJECT =
  /^create (?:or replace )?(?:table|view|function|procedure|type) (?:if not exists )?(?:\w+\.)?["`]?(\w+)/i;

/** The name that a line of code defines. Patterns that many languages share stand in for a parser of each. */
export function nameDefinedBy(line: string, indent: number): string | undefined {
  const head = line.slice(indent, indent + MAX_HEAD_CHARS).trimEnd();
  const named = BY_KEYWORD.exec(head)?.[1] ?? SQL_OBJECT.exec(head)?.[1];
  if (named) return named;
  if (head.includes("=>") || head.includes("function")) {
    const assigned = ASSIGNED_FUNCTION.exec(head)?.[1];
    if (assigned) return assigned;
  }
  if (head.includes("(") && !head.endsWith(";")) {
    const [, type, name, body] = SIGNATURE.exec(head) ?? [];
    if (type || body) return name;
  }
  return indent === 0 ? TOP_LEVEL_VALUE.exec(head)?.slice(1).find(Boolean) : undefined;
}
