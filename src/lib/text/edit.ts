/** The line ending that a text uses. */
export function newlineOf(text: string): string {
  return /\r\n|\r|\n/.exec(text)?.[0] ?? "\n";
}

export function splice(text: string, start: number, end: number, content: string): string {
  return text.slice(0, start) + content + text.slice(end);
}

/** What goes between the end of `text` and a new block. */
export function gapAfter(text: string): string {
  if (text.trim() === "") return "";
  return newlineOf(text).repeat(/[\r\n]$/.test(text) ? 1 : 2);
}
