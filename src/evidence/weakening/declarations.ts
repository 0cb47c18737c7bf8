import type { Language, SourceText, Span } from "./source.ts";

/** A test, or a group of them. It starts at its first decorator, annotation or attribute. */
export interface Declaration extends Span {
  readonly name: string;
  readonly isGroup: boolean;
  /** Where its name is, and where what follows its name begins. */
  readonly at: number;
  readonly body: number;
}

const JS_CALL =
  /(?<![\w.$])(?:t\.|Deno\.)?[xf]?(it|test|specify|describe|context|suite)((?:\s*\.(?:skip|only|todo|fails|failing|fail|fixme|each|for|skipIf|runIf|if|concurrent|sequential|serial|describe|ignore))*)(?=[(`<"])/g;
const GO_SUBTEST = /\b\w+\.(Run)()(?=\(")/g;
const RUBY_CALL =
  /(?<=^[ \t]{0,40})(?:RSpec\.)?[xf]?(it|specify|scenario|example|test|describe|context|feature)\b(?=[ (]+["{A-Z:]| do\b)/gm;
const DEFINITION: Record<Exclude<Language, "js">, RegExp> = {
  python: /\b(?:async )?(def|class) (\w+)/g,
  ruby: /\b(def|class) (\w+)/g,
  go: /^(func) (?:\([^)\n]{0,80}\) )?(\w+)/gm,
  rust: /\b(?:pub )?(?:async )?(fn|mod) (\w+)/g,
  java: /\b(?:(?:public|private|protected|static|final) ){0,3}(void|fun|class) (\w+)/g,
};
const GROUP_WORD = /describe|context|suite|feature|class|mod/;
/** Each level rereads its text, and fragments with unclosed brackets can nest without end. */
const MAX_DEPTH = 12;

function nameIn(source: SourceText, { start, end }: Span): string {
  return source.code
    .slice(start, end)
    .trim()
    .replace(/^(["'`])(.*)\1$/s, "$2");
}

/** `it("name", …)`, also after `.each(rows)` or `.skipIf(condition)`. */
function calls(source: SourceText, pattern: RegExp): Declaration[] {
  return [...source.bare.matchAll(pattern)].flatMap(({ 0: callee, 1: word = "", 2: chain = "", index }) => {
    let open = index + callee.length;
    if (/(?:each|for|[iI]f)$/.test(chain)) {
      const first = source.seek(open, "(");
      open = source.bare[open] === '"' ? first : source.pastBracket(first);
    }
    const [title, next] = source.bare[open] === "(" ? source.items(open) : [];
    const isTitled = title && (source.bare[title.start] === '"' || (next && source.bare[next.start] !== '"'));
    if (!isTitled) return [];
    const [name, isGroup] = [nameIn(source, title), GROUP_WORD.test(word + chain)];
    return [{ name, isGroup, start: index, at: index, body: title.end, end: source.pastBracket(open) }];
  });
}

function rubyCalls(source: SourceText): Declaration[] {
  return [...source.bare.matchAll(RUBY_CALL)].map(({ 0: callee, 1: word = "", index }) => {
    const from = index + callee.length;
    const body = from + (/^[ (]+(?:" *"|[\w:]+)/.exec(source.bare.slice(from, from + 400))?.[0].length ?? 0);
    const name = nameIn(source, { start: Math.min(from + 1, body), end: body });
    return { name, isGroup: GROUP_WORD.test(word), start: index, at: index, body, end: source.blockEnd(index) };
  });
}

/** For the offset that follows a run of decorators, annotations or attributes, where the run starts. */
function decorated(source: SourceText): Map<number, number> {
  const starts = new Map<number, number>();
  const space = /\s*/y;
  for (const { 0: opening, index } of source.bare.matchAll(/@[\w.]+\(?|#\[/g)) {
    const past = index + opening.length;
    space.lastIndex = /[([]$/.test(opening) ? source.pastBracket(past - 1) : past;
    space.test(source.bare);
    starts.set(space.lastIndex, starts.get(index) ?? index);
  }
  return starts;
}

function isTest(language: Language, name: string, heading: string): boolean {
  if (language === "go") return /^(?:Test(?!Main$)|Example|Fuzz)/.test(name);
  if (language === "rust") return /#\[(?:\w+::)*(?:test|rstest|test_case)\b/.test(heading);
  if (language === "java") return /@(?:[\w.]*Test|TestFactory)\b/.test(heading) && !/\bprivate /.test(heading);
  return name.startsWith("test") && !heading.includes("fixture");
}

function definitions(source: SourceText, pattern: RegExp): Declaration[] {
  const { language, bare } = source;
  const starts = decorated(source);
  const found: Declaration[] = [];
  let uncollectedEnd = 0;
  for (const { 0: opening, 1: word = "", 2: name = "", index } of bare.matchAll(pattern)) {
    const [start, body, isGroup] = [starts.get(index) ?? index, index + opening.length, GROUP_WORD.test(word)];
    if (index < uncollectedEnd || !(isGroup || isTest(language, name, bare.slice(start, body - name.length)))) continue;
    const end = source.blockEnd(index);
    // pytest collects a class by its name, and unittest by its base.
    if (
      language === "python" &&
      isGroup &&
      !/^Test|Mixin|Base/.test(name) &&
      !/^\((?!object|\))/.test(bare.slice(body, body + 7))
    )
      uncollectedEnd = end;
    else found.push({ name, isGroup, start, at: index, body, end });
  }
  return found;
}

function find(source: SourceText): Declaration[] {
  const { language } = source;
  if (language === "js") return calls(source, JS_CALL);
  const defined = definitions(source, DEFINITION[language]);
  if (language === "go") return [...defined, ...calls(source, GO_SUBTEST)];
  return language === "ruby" ? [...defined, ...rubyCalls(source)] : defined;
}

/** In order, each with the declaration that holds it. */
export function declarationsOf(source: SourceText): Map<Declaration, Declaration | undefined> {
  const parents = new Map<Declaration, Declaration | undefined>();
  let open: Declaration[] = [];
  for (const declaration of find(source).sort((one, other) => one.start - other.start)) {
    open = open.filter(({ end }) => end > declaration.start);
    if (open.length >= MAX_DEPTH) continue;
    parents.set(declaration, open.at(-1));
    open.push(declaration);
  }
  return parents;
}
