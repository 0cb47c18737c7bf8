export interface Sentence {
  /** Without its list marker and emphasis. */
  readonly text: string;
  /** The heading or lead-in that it stands under, such as "Next steps". */
  readonly heading: string;
}

/** Nobody states a result in a longer sentence, and the limit bounds the work on each. */
const SENTENCE_CHARS = 600;
const FENCE = /^(?:`{3,}(?!.*`)|~{3,})/;
const MARKER = /^(?:[-*+•]|\d{1,3}[.)]) +/;
const HEADING = /^#{1,6} |^\*\*[^*]+\*\*$|[:：]\**$/;
/** A quotation, or a box that is not ticked. */
const NOT_STATED = /^>|^\[ \]/;
const SENTENCE_END = /(?<=[.!?])(?<!\b(?:e\.g|i\.e|vs)\.) +|(?<=[。！？])/;

/** The sentences that a Markdown reply says in its own voice. */
export function* sentencesOf(reply: string): Generator<Sentence> {
  let fence: string | undefined;
  let heading = "";
  /** A lead-in covers only the list that follows it, and a heading covers its section. */
  let section = "";
  for (const raw of reply.split("\n")) {
    const line = raw.trim();
    const marker = FENCE.exec(line.slice(0, SENTENCE_CHARS))?.[0];
    if (fence !== undefined || marker !== undefined) {
      if (fence === undefined) fence = marker;
      else if (marker?.startsWith(fence)) fence = undefined;
      continue;
    }
    const content = line.replace(MARKER, "");
    if (content === "" || NOT_STATED.test(content)) continue;
    const isItem = content !== line || line.startsWith("|");
    if (line.startsWith("#")) section = "";
    if (!isItem) heading = section;
    const texts = content
      .replace(/^#+ |^\[[xX]\] |\*\*/g, "")
      .split(SENTENCE_END)
      .filter((text) => text.length <= SENTENCE_CHARS);
    for (const text of texts) yield { text: text.trim(), heading };
    if (!isItem && HEADING.test(line)) heading = texts.at(-1) ?? "";
    if (line.startsWith("#")) section = heading;
  }
}
