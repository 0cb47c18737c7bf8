import { LAUNCHER_NAMES, TOOLS, WORD_ROLES, type WordRole } from "./word-roles.ts";

export interface Word {
  readonly role: WordRole;
  readonly text: string;
}

const QUOTED = /`([^`]*)`|"[^"]*"|“[^“”]*”|「[^「」]*」|(?<!\w)'[^']*'(?!\w)/g;
const TEST_NAME = /(?:^|[/._])(?:tests?|specs?)[/._]|^test[A-Z_]/;
/** Korean joins clauses with a verb's ending, where the other languages have a word. */
const KOREAN_AND = /(?<=[가-힣](?:[했하었았였됐되있없렸쳤리치않]고|며|해서|어서|하여))(?= (?!있|싶))/g;
const KOREAN_BUT = /(?<=[가-힣](?:지만|는데|으나|므로))(?=[ ,])/g;

/** With no object these verbs are a check and its result in one. */
const BUILDS = /(?<=\b(?:it|now|still|project|code|everything) (?:builds|compiles))(?=[.,;]| again| now| and |$)/gi;

/** Tried before the vocabulary, so that no word is found inside a path, an option or a number. */
const SHAPES: readonly (readonly [WordRole, string])[] = [
  ["filler", "(?<![^ ])(?:--?[a-z][\\w=-]*|--|\\./\\.\\.\\.|\\./(?=gradlew|mvnw))|\\d[\\d.]* ?m?s\\b"],
  [
    "count",
    "(?:\\d+ ?(?:/|of|out of|개 중) ?(?:the )?\\d+|[1-9]\\d*(?:,\\d{3})*%?)(?!\\w|\\.\\d)(?: ?[개건个個项項条條])?",
  ],
  ["count", "\\b(?:one|two|three|four|five|six|seven|eight|nine|ten)\\b|[一两兩三四五][个個项項]"],
  ["name", "§|\\w[\\w-]*(?:(?:[._]|::|/(?!(?:lint|build|tests?|typecheck)\\b))[\\w-]+)+"],
];
const UNKNOWN = "\\w[\\w'’-]*|[가-힣]+?(?=[와과](?![가-힣]))|[가-힣]+|\\p{L}";

interface Reader {
  readonly pattern: RegExp;
  /** The role of each group in `pattern`. */
  readonly roles: readonly WordRole[];
  readonly command: RegExp;
}
let reader: Reader | undefined;

function buildReader(): Reader {
  const known = WORD_ROLES.map(([role, english, others]): readonly [WordRole, string] => [
    role,
    [english && `\\b(?:${english})(?![\\w-]|['’]\\w)`, others].filter(Boolean).join("|"),
  ]);
  const groups = [...SHAPES, ...known, ["other", UNKNOWN] as const];
  return {
    pattern: new RegExp(groups.map(([, source]) => `(${source})`).join("|"), "gu"),
    roles: groups.map(([role]) => role),
    command: new RegExp(
      `^(?:\\w+=\\S+ )*(?:\\./)?(?:${LAUNCHER_NAMES}|${Object.values(TOOLS).join("|")}|lint|build|typecheck|\\d+)(?: |$)`,
    ),
  };
}

/** The words of a sentence by their roles. What it quotes is a mere name, unless that is a command or its counts. */
export function wordsOf(sentence: string): Word[] {
  reader ??= buildReader();
  const { pattern, roles, command } = reader;
  const plain = sentence
    .replace(QUOTED, (_, code: string = "") => {
      if (command.test(code)) return ` ${code} `;
      return TEST_NAME.test(code) ? " § test " : " § ";
    })
    .replace(BUILDS, " successfully")
    .replace(KOREAN_AND, ",")
    .replace(KOREAN_BUT, ";")
    .toLowerCase();
  return Array.from(plain.matchAll(pattern), (match) => ({
    role: roles[match.indexOf(match[0], 1) - 1] ?? "other",
    text: match[0],
  }));
}
