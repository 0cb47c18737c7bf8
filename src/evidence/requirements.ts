import { anyOfIgnoringCase } from "../lib/text/match.ts";
import { isTask } from "./asking.ts";

const ORDINAL = "(?:[\\d０-９]{1,3}|[一二三四五六七八九十]{1,3})";
const MARKERS = [
  `(?:[-*+•·]|\\d{1,3}[.)]|[a-h가나다라마바사][.)])[ \\t]+`,
  // Korean and Chinese put no space after a marker.
  `(?:[-•·]|\\d{1,3}[.)])(?=[\\p{Script=Han}\\p{Script=Hangul}])`,
  `(?:[(（]${ORDINAL}[)）]|${ORDINAL}(?:[、）]|．(?![\\d０-９]))|[①-⑳ㆍ・●])[ \\t]*`,
];
const LIST_ITEM = new RegExp(`^[ \\t]*(?:${MARKERS.join("|")})(?:\\[[ xX]\\] )?(\\S.*)`, "u");
const RULER = /^[-*\s]+$/;
const FENCE = /^[ \t]*(`{3,}|~{3,}|"{3})/;
const INDENTED = /^[ \t]+\S/;

/** A diff, a comment or a quotation pasted without a fence: how it opens, and how its lines go on. */
const UNFENCED_CODE: readonly (readonly [RegExp, RegExp])[] = [
  [/^@@ -\d/, /^[-+ \\]/],
  [/^\s*\/\*\*?\s*$/, /^\s*\*/],
  [/^\s*>/, /^\s*>/],
];

/** A line is judged by this much of it. */
const LINE_CHARS = 300;
const THIS = "(?:this|these|the following|(?:the )?below)";

/** Hands over text to insert or to work on, which may run for many paragraphs and may itself give orders. */
const OFFERS_TEXT = anyOfIgnoringCase(
  `\\b(?:say|read|contain|replace .* with)(?: exactly)?(?: ${THIS})?:$`,
  `\\b(?:add|insert|put|paste|append|write|use|translate|proofread|summari[sz]e|reword|format|explain) ${THIS}(?::| (?:to|in|into|at|as|under|after|before|verbatim)\\b)`,
  `\\b(?:${THIS}|here(?:['’]s| is| are)(?: \\w+){1,2}) (?:text|content|wording|copy|lines|bullets|bullet points|paragraph|section|snippet|template|changelog|release notes)\\b.*:$`,
  "\\b(?:text|wording|content|message|description|readme)\\b.* (?:to|with|be)(?: this| the following)?:$",
  "(?:다음|아래|이) ?(?:내용|문구|텍스트|글|문장|목록)(?:으?로 |.*(?:넣|붙여|번역|요약|추가))|문구.*(?:다음|아래|이렇게)",
  "(?:改|[换換]|[写寫])[成为為](?:[以如]下.{0,4}|[这這][样樣])?[:：]$|(?:[以如]下|下面|[这這]段)的?(?:[内內]容|文[字本案]).*(?:加|插|[写寫]|放|翻[译譯])|(?:加|插入|翻[译譯]|[总總][结結]).*(?:[以如]下|下面|[这這]段)的?(?:[内內]容|文[字本案])",
);
/** Introduces an account of what is or was: output, a log, a part of an issue template or of a changelog. */
const OFFERS_REPORT = anyOfIgnoringCase(
  `\\b(?:says|said|prints|printed|shows|reports|outputs|get|got|getting|see|tried|did|done|fails with)(?: ${THIS})?(?: \\w+)?:$`,
  "(?:^\\W*|\\b(?:the|this|my|full|error) )(?:output|logs?|stack ?trace|traceback|error)(?: is| was)?\\W*$",
  "^\\W*(?:(?:steps |how )?to reproduce|repro\\w*(?: steps)?|(?:actual|current) \\w+|environment|system info\\w*|versions?|additional context|context|background|fyi|for (?:context|reference))\\W*$",
  "^#+ *(?:checklist|prerequisites|type of change|change ?log|added|changed|fixed|removed|\\[?unreleased|\\[?v?\\d+\\.\\d+)",
  "(?:로그|출력|재현 ?(?:방법|절차|단계)|환경|참고|日[志誌]|[输輸]出|[报報][错錯]|[复復重][现現]步[骤驟]|[环環]境|背景)(?:[은는]? 다음과 같.*|입니다|이?야|如下|信息)?[:：]?$",
);
/** The user's own voice again, after text that was handed over. */
const RESUMES =
  /^(?:(?:and )?(?:then|also|after that|afterwards)\b|그리고|그 ?다음|추가로|然[后後]|另外).*[:：]$|^(?:requirements|tasks|to-?do|요구 ?사항|要求)[:：]$/i;
const OFFERS_TASKS =
  /\b(?:requirements?|tasks?|to-?dos?|criteria|please|things|changes|i (?:want|need))\b|요구|할 ?일|작업|조건|要求|需求|任[务務]|待[办辦]/i;
/** An item that records or asks something: a log line, a stack frame, a changelog entry, a template's pledge. */
const RECORD = anyOfIgnoringCase(
  "^\\[?(?:\\d{4}-\\d\\d-\\d\\d|\\d\\d:\\d\\d|v?\\d+\\.\\d+\\.\\d)|^\\[?(?:error|warn|warning|info|debug)[\\]:]",
  "^at \\S+ \\(|^\\S+:\\d+(?::\\d+)?\\)?$|\\(#\\d+\\)$|^(?=[a-f]*\\d)[\\da-f]{7,40} ",
  "^(?:added|fixed|changed|removed|updated|improved|bumped|deprecated) |^(?:i have|i['’]ve|i searched|my code) ",
  "^(?:what|why|how|where|which|is|are|does)\\b.*\\?$",
);

/** Each line, or undefined for one of code. */
function proseLines(text: string): (string | undefined)[] {
  let fence: string | undefined;
  let pasted: RegExp | undefined;
  return text.split(/\r?\n/).map((line) => {
    const marker = FENCE.exec(line)?.[1];
    if (fence !== undefined) {
      if (marker?.startsWith(fence)) fence = undefined;
      return undefined;
    }
    if (marker !== undefined && !line.trim().slice(marker.length).includes(marker)) fence = marker;
    if (!pasted?.test(line)) pasted = UNFENCED_CODE.find(([opening]) => opening.test(line))?.[1];
    if (fence !== undefined || pasted !== undefined) return undefined;
    return RULER.test(line) ? "" : line;
  });
}

interface List {
  /** The paragraph that runs into it, or the last line of the one before. */
  readonly lead: readonly string[];
  readonly items: string[];
}

/** The lists outside code and outside text that is handed over. */
function listsOf(lines: readonly (string | undefined)[]): List[] {
  const lists: List[] = [];
  let lead: string[] = [];
  let list: List | undefined;
  let previous: "item" | "prose" | "gap" = "gap";
  let isHandedOver = false;
  for (const line of lines) {
    const item = LIST_ITEM.exec(line ?? "")?.[1];
    if (line === undefined || line.trim() === "") {
      // Code straight after a lead-in is what it offered, and a list after that is the user's own.
      const offer = line === undefined && list === undefined ? (lead.at(-1) ?? "") : "";
      if (OFFERS_TEXT.test(offer)) isHandedOver = false;
      if (OFFERS_TEXT.test(offer) || OFFERS_REPORT.test(offer)) lead = [];
      previous = "gap";
    } else if (item !== undefined) {
      list ??= { lead: previous === "gap" ? lead.slice(-1) : lead, items: [] };
      if (list.items.push(item.trim()) === 1 && !isHandedOver) lists.push(list);
      previous = "item";
    } else if (previous === "item" && INDENTED.test(line)) {
      list?.items.push(`${list.items.pop()} ${line.trim()}`);
    } else {
      const words = line.trim().slice(-LINE_CHARS);
      if (previous !== "prose") lead = [];
      if (OFFERS_TEXT.test(words)) isHandedOver = true;
      else if (previous !== "prose" && RESUMES.test(words)) isHandedOver = false;
      lead.push(words);
      list = undefined;
      previous = "prose";
    }
  }
  return lists;
}

function most(items: readonly string[], matches: (item: string) => boolean): boolean {
  return items.filter((item) => matches(item.slice(0, LINE_CHARS))).length * 2 >= items.length;
}

function isToDo({ lead, items }: List, isAlone: boolean): boolean {
  const last = lead.at(-1) ?? "";
  if (most(items, (item) => RECORD.test(item))) return false;
  if (OFFERS_TASKS.test(last) && !OFFERS_REPORT.test(last)) return true;
  if (lead.some((line) => OFFERS_REPORT.test(line))) return false;
  return isAlone || isTask(last) || most(items, isTask);
}

/** The items of the user's lists of things to do. Pasted text has bullets too, and gives none. */
export function listedItems(text: string): string[] {
  const lines = proseLines(text);
  const isAlone = lines.every((line) => !line || LIST_ITEM.test(line) || INDENTED.test(line));
  return listsOf(lines).flatMap((list) => (isToDo(list, isAlone) ? list.items : []));
}
