const ORDINAL = "(?:[\\d０-９]{1,3}|[一二三四五六七八九十]{1,3})";
const MARKERS = [
  `(?:[-*+•·]|\\d{1,3}[.)]|[a-h가나다라마바사][.)])[ \\t]+`,
  // Korean and Chinese put no space after a marker.
  `(?:[-•·]|\\d{1,3}[.)])(?=[\\p{Script=Han}\\p{Script=Hangul}])`,
  `(?:[(（]${ORDINAL}[)）]|${ORDINAL}(?:[、）]|．(?![\\d０-９]))|[①-⑳ㆍ・●])[ \\t]*`,
];
const LIST_ITEM = new RegExp(`^[ \\t]*(?:${MARKERS.join("|")})(?:\\[[ xX]\\] )?(\\S.*)`, "u");
const RULER = /^[-*\s]+$/;
const FENCE = /^[ \t]*(`{3,}|~{3,})/;
const INDENTED = /^[ \t]+\S/;

/** Code pasted without a fence whose lines look like bullets: how it opens, and how its lines go on. */
const UNFENCED_CODE: readonly (readonly [RegExp, RegExp])[] = [
  [/^@@ -\d/, /^[-+ \\]/],
  [/^\s*\/\*\*?\s*$/, /^\s*\*/],
];

/** Code is left as empty lines, so that it still ends an item. */
function proseLines(text: string): string[] {
  let fence: string | undefined;
  let pasted: RegExp | undefined;
  return text.split(/\r?\n/).map((line) => {
    const marker = FENCE.exec(line)?.[1];
    if (fence !== undefined) {
      if (marker?.startsWith(fence)) fence = undefined;
      return "";
    }
    if (marker !== undefined && !line.trim().slice(marker.length).includes(marker)) fence = marker;
    if (!pasted?.test(line)) pasted = UNFENCED_CODE.find(([opening]) => opening.test(line))?.[1];
    return fence !== undefined || pasted !== undefined || RULER.test(line) ? "" : line;
  });
}

/** The numbered or bulleted items outside code. */
export function listedItems(text: string): string[] {
  const items: string[][] = [];
  let open: string[] | undefined;
  for (const line of proseLines(text)) {
    const item = LIST_ITEM.exec(line)?.[1];
    if (item !== undefined) {
      open = [item.trim()];
      items.push(open);
    } else if (INDENTED.test(line)) open?.push(line.trim());
    else open = undefined;
  }
  return items.map((lines) => lines.join(" "));
}
