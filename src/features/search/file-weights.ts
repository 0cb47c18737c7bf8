import { wordTerms } from "./code-terms.ts";
import { kindOf } from "./coverage.ts";
import type { SourceFile } from "./source-file.ts";

/** Files that repeat the words of the code that people look for. `asked` is a query that wants them after all. */
const SECONDARY_FILES = [
  {
    path: /(?:^|[/_.-])(?:tests?|specs?|testing|testdata|fixtures?|mocks?|e2e|conftest)(?:[/_.-]|$)|[a-z](?:Tests?|Spec)(?:\.\w+$|\/)/,
    asked: /\b(?:tests?|testing|specs?|fixtures?|mocks?)\b|테스트/i,
    share: 0.35,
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
  {
    path: /(?:^|\/)(?:change(?:s|log)|history|news|release[_-]?notes)(?:\/.*)?\.(?:mdx?|rst|adoc|txt)$/i,
    asked: /\b(?:change(?:s|d|log)|history|releases?)\b/i,
    share: 0.4,
  },
] as const;
/** Prose and data use the words of a question more than the code that answers it does. */
const TEXT_SHARE = 0.4;
const TEXT_ASKED = /\b(?:readme|docs?|documentation|changelog|json|ya?ml|toml|xml|html|css|markdown)\b/i;
/** A change belongs in the generator, and not in its output. */
const GENERATED_SHARE = 0.5;
/** `v1/` beside `v2/` is kept for old callers, like a `legacy` folder. */
const OLD_VERSION_SHARE = 0.6;
/** Code that defines nothing only gathers or re-exports what other files define. */
const NO_DEFINITION_SHARE = 0.6;
const VERSION_FOLDER = /(?<=^|\/)v(\d+)\//;
/** These take their meaning from their folder. */
const FOLDER_FILE = /^(?:index|mod|__init__|init|main|lib)$/;

export interface PathFacts {
  readonly name: readonly string[];
  readonly folders: readonly string[];
  readonly secondaryKinds: readonly (typeof SECONDARY_FILES)[number][];
  readonly isText: boolean;
  /** For `api/v2/user.ts`: `api/` and 2. */
  readonly version: { readonly of: string; readonly number: number } | undefined;
}

const known = new WeakMap<SourceFile, PathFacts>();

export function pathFacts(file: SourceFile): PathFacts {
  const facts = known.get(file);
  if (facts) return facts;
  const folders = file.path.replace(/\.[^./]+$/, "").split("/");
  const stem = folders.pop() ?? "";
  const version = VERSION_FOLDER.exec(file.path);
  const made = {
    version: version ? { of: file.path.slice(0, version.index), number: Number(version[1]) } : undefined,
    name: wordTerms(FOLDER_FILE.test(stem) ? (folders.at(-1) ?? stem) : stem),
    folders: folders.flatMap(wordTerms),
    secondaryKinds: SECONDARY_FILES.filter(({ path }) => path.test(file.path)),
    isText: kindOf(file.path) === "text",
  };
  known.set(file, made);
  return made;
}

/** Code that is not a test, an example, a copy or the like. */
export function isOwnCode(path: string): boolean {
  return kindOf(path) === "code" && !SECONDARY_FILES.some((kind) => kind.path.test(path));
}

/** For a query, the share of its score that each file keeps: 1 for the project's own current code. */
export function fileWeightsFor(query: string, newest?: ReadonlyMap<string, number>): (file: SourceFile) => number {
  const wanted = new Set(SECONDARY_FILES.filter(({ asked }) => asked.test(query)));
  const textShare = TEXT_ASKED.test(query) ? 1 : TEXT_SHARE;
  const generatedShare = /\bgenerated\b/i.test(query) ? 1 : GENERATED_SHARE;
  const askedVersion = Number(/\bv(?:ersion )?(\d+)\b/i.exec(query)?.[1]) || undefined;
  return (file) => {
    const { secondaryKinds, isText, version } = pathFacts(file);
    let share = (isText ? textShare : 1) * (file.generated ? generatedShare : 1);
    for (const kind of secondaryKinds) if (!wanted.has(kind)) share *= kind.share;
    if (version && version.number !== (askedVersion ?? newest?.get(version.of) ?? version.number))
      share *= OLD_VERSION_SHARE;
    return isText || file.symbols ? share : share * NO_DEFINITION_SHARE;
  };
}
