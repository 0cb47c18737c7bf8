import { isLiteral, type SourceText, type Span } from "./source.ts";

/** How much an assertion demands: nothing, any value, a value of some range or shape, or one value. */
export const DEMAND = { nothing: 0, something: 1, range: 2, exact: 3 } as const;

/** An assertion, or one of the values that assertions are run on: a table's row, or a variable such as `expected`. */
export interface Assertion extends Span {
  readonly tokens: readonly string[];
  /** The same for two assertions that differ only in layout. */
  readonly key: string;
  readonly demand: number;
  readonly tolerance: number;
  readonly role: "assertion" | "row" | "value";
}

const OPENING =
  /(?<![\w$.])(?:(?:self|Assert|Assertions|chai|Mockito)\.)?(?:expect(?:\.soft|\.poll|TypeOf)?(?= ?[({<])|is_expected|to(?:Be|Equal|Strict|Have|Match|Contain|Throw)\w*(?=\()|(?:assert(?!All\b|ions)|refute)\w*(?=[ (!.])(?! ?[=}]| from\b)|require\.[A-Z]\w+|verify(?=\()|pytest\.(?:raises|warns)|t\.(?:is|not|true|false|truthy|ok|equal|deepEqual|same|throws\w*|assert)\b)|\.(?:should|must_\w+|wont_\w+|andExpect)\b|\.expect(?=\(\d)/g;
/** Go has no assertions: it has conditions that fail the test. */
const GO_CONDITION = /\bif [^\n]{1,400}\{(?=\s*\w+\.(?:Error|Fatal|Fail)\w*\()/g;
const TABLE =
  /(?:\.(?:each|for)\(|parametrize\(\s*(?:" *"|[[(][" ,]*[\])]),|Source\((?:\w+ =)?|\b\w{0,40}(?:[cC]ases|CASES|[tT]ests|table|examples)(?:: [^=\n]{1,80})? :?=(?: vec!)?|\bfor [^\n]{1,80}? (?:in|of))\s*[[{](?!\])|\]struct ?\{[^{}]{0,2000}\}\{|\b(?:\w{0,40}[cC]ases|tests) := \[\]\w+\{/g;
/** A variable that holds what is expected, or the result of a call on a fixed input. Builders of fixtures are set-up. */
const VALUE =
  /\b(?:expected\w*|EXPECTED\w*|want\w*) :?= |\b\w+(?:, err)? :?= (?:await )?(?!make|create|build|[nN]ew|mock|setup|require|open)\w+\((?=[[{"\d-])/g;

const RANGE =
  /close_?to|almost|approx|within|delta|epsilon|isclose|allclose|offset|greater|less|least|most|above|below|between|contain|include|match(?!(?:inline)?snapshot|es!|_array)|regex|(?:starts?|ends?)_?with|has(?:pre|suf)fix|assert_?(?:not)?in\b|one_?of|subset|not_?equal|assert_ne|\.any(?:thing)?\b/i;
const SOMETHING =
  /defined|truthy|falsy|not[._]?(?:to)?[._ ]?(?:be)?[._ ]?(?:null|nil|none|empty|throw)|refute_(?:nil|empty)|instance|typeof|be_an?\b|kind_of|is_(?:ok|some|err)|!==? ?(?:null|undefined|None)/i;
const EQUALITY = /==|equal|_eq\b|\beql?\b|\.toBe\(|same|\bis\b|snapshot|length|times|with\b|matches!/i;
const TRUTH = /^(?:self\.|Assert\w*\.)?(?:assert(?:\.ok|\.?True|!)?|require\.True|t\.(?:ok|true))[ (]/;
const ANY_ERROR =
  /(?:Throw(?:Error)?\(\)|raise_error$|\((?:Base)?Exception[).]|\(Throwable|\.(?:throws|rejects)\((?!.*[)}], ))/;
const ALWAYS = /(?:\|\||\bor) [tT]rue\b|&& false\b|\bif false\b|(?:length|len\(.{1,80}\)|size\(\)) >= 0\b/;
const MATCHER_WORD =
  /^(?:approx|be_\w+|include|match(?:es)?|typeof|instanceof|isinstance|in|or|is|not|eql?|null|undefined|(?:start|end)_with|delta|closeTo|within|containsString|notNullValue)$/;
const FRAME_WORD = /^(?:expect|assert\w*|require|self|t|to|to[A-Z]\w*|be|eq|ok|is|\w*[eE]quals?|\W)$/;

function isTautology(tokens: readonly string[], bare: string): boolean {
  const operands = tokens.filter((token) => !FRAME_WORD.test(token));
  const half = operands.length / 2;
  // A fragment may begin at the matcher.
  if (half > 0 && !/^to[A-Z]/.test(bare) && operands.every(isLiteral)) return true;
  const isMirrored = half >= 1 && operands.slice(0, half).join() === operands.slice(half).join();
  return ALWAYS.test(bare) || (isMirrored && EQUALITY.test(bare));
}

/** Go states when the test fails, so its comparisons read the other way round. */
function goDemand(condition: string): number {
  if (/== (?:nil|0|" *") ?\{/.test(condition) && !condition.includes("!=")) return DEMAND.something;
  return /[<>]|Contains|Has(?:Pre|Suf)fix|Match|&&/.test(condition) ? DEMAND.range : DEMAND.exact;
}

function demandOf(tokens: readonly string[], bare: string): number {
  if (isTautology(tokens, bare)) return DEMAND.nothing;
  if (bare.startsWith("if ")) return goDemand(bare);
  // Only the words of the assertion count, not the name of the function under test.
  const called = bare
    .replace(/^(expect|assertThat)\(.*?\)(?=\s*\.(?:to|not|is|has|contains|resolves|rejects))/, "$1()")
    .replace(/(?<=[ (])[a-z]\w*/g, (word) => (MATCHER_WORD.test(word) ? word : "x"));
  if (SOMETHING.test(called) || ANY_ERROR.test(bare)) return DEMAND.something;
  if (RANGE.test(called) || / [<>]=? |!=|\|\|| (?:in|or) |\.not(?:\.|_to )/.test(called)) return DEMAND.range;
  return TRUTH.test(bare) && !EQUALITY.test(called) ? DEMAND.something : DEMAND.exact;
}

const NUMBER = String.raw`(-?\d[\d.]*(?:e-?\d+)?)`;

/** How far from the expected value a result may be. Digits of precision count down. */
function toleranceOf(bare: string): number {
  const digits = new RegExp(String.raw`toBeCloseTo\([^,]*, ?${NUMBER}|places ?= ?${NUMBER}`).exec(bare);
  if (digits) return 10 ** -Number(digits[1] ?? digits[2]);
  if (bare.includes("toBeCloseTo")) return 0.01;
  const margin = String.raw`(?:\b(?:abs|rel|delta|[ar]tol|\w+_tol|epsilon) ?= ?|(?:within|offset)\(|[aA]bs\(.*\) [<>]=? |(?:[dD]elta|closeTo|assertEquals)\b.*,.*, ?)`;
  return Number(new RegExp(margin + NUMBER).exec(bare)?.[1] ?? 0);
}

/** What an assertion says when it fails is no part of what it demands. */
function messageStart(source: SourceText, { start, end }: Span): number {
  const bare = source.bare.slice(start, end);
  if (source.language === "python" && bare.startsWith("assert ")) return source.seek(start, ",", end);
  const callee = /^(?:\w+\.)?(?:assert|require)[\w.]*!?\(/.exec(bare)?.[0];
  if (callee === undefined) return end;
  const operands = (TRUTH.test(bare) ? 1 : 2) + (source.language === "go" ? 1 : 0);
  const message = source.items(start + callee.length - 1)[operands];
  return message && source.bare[message.start] === '"' && source.language !== "java" ? message.start : end;
}

/** Where an assertion stands, before it is read. */
export type AssertionSite = Span & Pick<Assertion, "role">;

export function readAssertion(source: SourceText, site: AssertionSite): Assertion {
  const { start, role } = site;
  const end = role === "assertion" ? messageStart(source, site) : site.end;
  const tokens = source.tokens({ start, end });
  const bare = source.bare.slice(start, end).replace(/\s+/g, " ").replaceAll("( ", "(").trim();
  const [demand, tolerance] = role === "assertion" ? [demandOf(tokens, bare), toleranceOf(bare)] : [DEMAND.exact, 0];
  return { start, end, tokens, key: tokens.join(" "), demand, tolerance, role };
}

/** In the order of the text. */
export function assertionSites(source: SourceText): AssertionSite[] {
  const { bare } = source;
  const found: AssertionSite[] = [];
  const add = ({ start, end }: Span, role: Assertion["role"]): number => found.push({ start, end, role });
  let past = 0;
  for (const { 0: opening, index } of bare.matchAll(OPENING)) {
    if (index < past) continue;
    const start = opening.startsWith(".") ? Math.max(past, source.lineStart(index)) : index;
    past = source.statementEnd(index);
    if (!/\b(?:import|use) [^;\n]*$/.test(bare.slice(Math.max(0, index - 80), index)))
      add({ start, end: past }, "assertion");
  }
  if (source.language === "go")
    for (const { 0: condition, index } of bare.matchAll(GO_CONDITION))
      add({ start: index, end: index + condition.length }, "assertion");
  past = 0;
  for (const { 0: opening, index } of bare.matchAll(TABLE)) {
    if (index < past) continue;
    past = source.pastBracket(index + opening.length - 1);
    for (const row of source.items(index + opening.length - 1)) add(row, "row");
  }
  past = 0;
  for (const { index } of bare.matchAll(VALUE)) {
    if (index < past) continue;
    past = source.statementEnd(index);
    add({ start: index, end: past }, "value");
  }
  return found.sort((one, other) => one.start - other.start);
}
