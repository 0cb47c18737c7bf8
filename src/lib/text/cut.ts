/** Shortens text to `maxChars` UTF-16 units, ellipsis included, and never splits a surrogate pair. */
export function cut(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text;
  if (maxChars < 1) return "";
  const end = maxChars - 1;
  const splitsPair = (text.codePointAt(end - 1) ?? 0) > 0xffff;
  return `${text.slice(0, splitsPair ? end - 1 : end)}…`;
}

/** For text that is shortened before it is redacted: half a secret would no longer be recognised. */
export function cutAtWord(text: string, maxChars: number): string {
  return text.length <= maxChars ? text : `${text.slice(0, text.lastIndexOf(" ", maxChars - 2) + 1)}…`;
}

/** Like `cut`, but keeps both ends: a tool states its error first, and a shell command last. */
export function cutMiddle(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text;
  const head = cut(text, Math.ceil(maxChars / 2));
  return head + text.slice(text.length - (maxChars - head.length)).replace(/^[\udc00-\udfff]/, "");
}
