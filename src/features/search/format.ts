import { inert } from "../../lib/text/terminal.ts";
import { plural } from "../../lib/text/words.ts";
import type { Excerpt, SearchResult } from "./result.ts";

/** About 3,000 tokens of an agent's context. */
const MAX_ANSWER_CHARS = 12_000;

const RANKINGS: Readonly<Record<SearchResult["ranking"], string>> = {
  local: "local, by words",
  judge: "reranked by the judge",
  outline: "chosen by the judge from paths and symbol outlines",
};

/** What was searched and how, and anything that the reader should do next. */
export function summaryOf({ results, ranking, files, skippedForSize, notes }: SearchResult): string {
  const count = results.length === 0 ? "Nothing fits" : plural(results.length, "result");
  const skipped = skippedForSize > 0 ? ` ${plural(skippedForSize, "file")} skipped for size.` : "";
  const heading = `${count} in ${plural(files, "file")} searched. Ranking: ${RANKINGS[ranking]}.${skipped}`;
  return [heading, ...notes].map(inert).join("\n");
}

export function placeOf({ path, startLine, endLine }: Excerpt): string {
  return `${inert(path)}:${startLine}-${endLine}`;
}

/** Numbered lines under their place. Control characters other than tabs are blanked. */
function excerptText(found: Excerpt): string {
  const { startLine, excerpt } = found;
  const lines = excerpt
    .split(/\r?\n/)
    .map((line, at) => `${startLine + at}: ${line.split("\t").map(inert).join("\t")}`);
  return [placeOf(found), ...lines].join("\n");
}

/** For a model. Results past the size limit give only their place. */
export function answerText(result: SearchResult): string {
  let room = MAX_ANSWER_CHARS;
  const blocks = result.results.map((found) => {
    const text = excerptText(found);
    room -= text.length;
    return room >= 0 ? text : `${placeOf(found)} (excerpt left out for length)`;
  });
  return [summaryOf(result), ...blocks].join("\n\n");
}

export function progressText(done: number, total: number): string {
  return `Indexing: ${done} of ${plural(total, "file")}`;
}
