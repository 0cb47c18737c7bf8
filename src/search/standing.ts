import { wordTerms } from "./code-terms.ts";
import { kindOf } from "./coverage.ts";
import type { SourceFile } from "./source-file.ts";

const K = (name: string, value: number): number => Number(process.env[name] ?? value);

/** Files that repeat the words of the code that people look for. `asked` is a query that wants them after all. */
const SIDE_FILES = [
  {
    path: /(?:^|[/_.-])(?:tests?|specs?|testing|testdata|fixtures?|mocks?|e2e|conftest)(?:[/_.-]|$)|[a-z](?:Tests?|Spec)(?:\.\w+$|\/)/,
    asked: /\b(?:tests?|testing|specs?|fixtures?|mocks?)\b|테스트/i,
    share: K("TEST", 0.35),
  },
  {
    path: /(?:^|\/)_?(?:examples?|samples?|demos?|bench(?:es|marks?)?|playground|docs?(?:_src)?)\//i,
    asked: /\b(?:examples?|samples?|demos?|bench(?:marks?)?|docs?|documentation)\b|예제/i,
    share: 0.45,
  },
  {
    path: /(?:^|\/)(?:vendor(?:ed)?|third[_-]?party|deps|dist|generated)\/|[._](?:pb2?|gen|generated|d)\.\w+$/i,
    asked: /\b(?:vendor(?:ed)?|third.party|generated|declarations?)\b/i,
    share: 0.5,
  },
  {
    path: /(?:^|[/_.-])(?:legacy|deprecated|compat|obsolete|old)[/_.-]/i,
    asked: /\b(?:legacy|deprecated|compat\w*|obsolete|old)\b/i,
    share: 0.6,
  },
] as const;
const TEXT_SHARE = 0.4;
const TEXT_ASKED = /\b(?:readme|docs?|documentation|changelog|json|ya?ml|toml|xml|html|css|markdown)\b/i;
const GENERATED_SHARE = 0.5;
/** These take their meaning from their folder. */
const FOLDER_FILE = /^(?:index|mod|__init__|init|main|lib)$/;

interface PathFacts {
  readonly name: readonly string[];
  readonly folders: readonly string[];
  readonly sides: readonly (typeof SIDE_FILES)[number][];
  readonly isText: boolean;
}

const known = new WeakMap<SourceFile, PathFacts>();

export function pathFacts(file: SourceFile): PathFacts {
  const facts = known.get(file);
  if (facts) return facts;
  const folders = file.path.replace(/\.[^./]+$/, "").split("/");
  const stem = folders.pop() ?? "";
  const made = {
    name: wordTerms(FOLDER_FILE.test(stem) ? (folders.at(-1) ?? stem) : stem),
    folders: folders.flatMap(wordTerms),
    sides: SIDE_FILES.filter(({ path }) => path.test(file.path)),
    isText: kindOf(file.path) === "text",
  };
  known.set(file, made);
  return made;
}

/** For a query, the share of its score that each file keeps: 1 for the project's own living code. */
export function standingFor(query: string): (file: SourceFile) => number {
  const wanted = new Set(SIDE_FILES.filter(({ asked }) => asked.test(query)));
  const textShare = TEXT_ASKED.test(query) ? 1 : TEXT_SHARE;
  const generatedShare = /\bgenerated\b/i.test(query) ? 1 : GENERATED_SHARE;
  return (file) => {
    const { sides, isText } = pathFacts(file);
    let share = (isText ? textShare : 1) * (file.generated ? generatedShare : 1);
    for (const side of sides) if (!wanted.has(side)) share *= side.share;
    return share;
  };
}
