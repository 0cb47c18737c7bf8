import { has } from "./clauses.ts";
import { wordsOf } from "./words.ts";

export interface Sentence {
  /** Without its list marker and emphasis. */
  readonly sentence: string;
  /** It asks, or stands under a heading or lead-in such as "Next steps" or "Before". */
  readonly isHypothetical: boolean;
}

/** Nobody states a result in a longer sentence, and the limit bounds the work on each. */
const SENTENCE_CHARS = 600;
/** Of a longer reply only the end is read, where its results are. */
const PROSE_CHARS = 20_000;
const FENCE = /^(?:`{3,}(?!.*`)|~{3,})/;
const MARKER = /^(?:[-*+•]|\d{1,3}[.)]) +/;
const HEADING = /^#{1,6} |^\*\*[^*]+\*\*$|[:：]\**$/;
/** A quotation, or a box that is not ticked. */
const NOT_STATED = /^>|^\[ \]/;
/** What stands under such a heading is yet to be done. */
const PLANS =
  /\b(?:plan|proposal|roadmap|definition of done|done when|acceptance)\b|계획|제안|(?:완료|성공|인수|수용|검증) ?(?:조건|기준)|[计計][划劃]|(?:[验驗]收|完成|成功)(?:[标標][准準]|[条條]件)/i;
const CARRIED_OUT = /\b(?:(?:implement|complet|finish|follow|execut|appli)ed|carried out|met|per)\b|대로|했|按|已/i;
const SENTENCE_END = /(?<=[.!?])(?<!\b(?:e\.g|i\.e|vs)\.) +|(?<=[。！？])/;

/** The last lines outside code. Each block of code leaves a bare quotation mark in its place. */
function proseLines(reply: string): string[] {
  const lines: string[] = [];
  let fence: string | undefined;
  for (const raw of reply.split("\n")) {
    const line = raw.trim();
    const marker = FENCE.exec(line.slice(0, SENTENCE_CHARS))?.[0];
    if (fence === undefined) {
      fence = marker;
      lines.push(marker === undefined ? line : ">");
    } else if (marker?.startsWith(fence)) fence = undefined;
  }
  const prose = lines.join("\n");
  // A cut may take an "if" from its sentence, so the line that it falls in goes too.
  return prose.length > PROSE_CHARS ? prose.slice(-PROSE_CHARS).split("\n").slice(1) : lines;
}

/** The sentences that a Markdown reply says in its own voice. */
export function* sentencesOf(reply: string): Generator<Sentence> {
  // A heading covers its section, and a lead-in only the list or line that follows it.
  let isSectionHypothetical = false;
  let isHypothetical = false;
  let followsLeadIn = false;
  for (const line of proseLines(reply)) {
    if (line === "") continue;
    const content = line.replace(MARKER, "");
    const isItem = content !== line || line.startsWith("|");
    const isHeading = line.startsWith("#");
    if (isHeading) isHypothetical = false;
    else if (!isItem && !followsLeadIn) isHypothetical = isSectionHypothetical;
    const texts = (NOT_STATED.test(content) ? "" : content)
      .replace(/^#+ |^\[[xX]\] |\*\*/g, "")
      .split(SENTENCE_END)
      .filter((text) => text !== "" && text.length <= SENTENCE_CHARS);
    for (const text of texts) yield { sentence: text.trim(), isHypothetical: isHypothetical || /[?？]$/.test(text) };
    followsLeadIn = !isItem && HEADING.test(line);
    const leadIn = texts.at(-1) ?? "";
    if (followsLeadIn)
      isHypothetical ||=
        (PLANS.test(leadIn) && !CARRIED_OUT.test(leadIn)) || has(wordsOf(leadIn), "condition", "doubt", "past");
    if (isHeading) isSectionHypothetical = isHypothetical;
  }
}
