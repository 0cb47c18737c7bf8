export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** As in "a, b and 3 more". */
export function firstFew(items: readonly (string | number)[], most: number): string {
  return items.slice(0, most).join(", ") + (items.length > most ? ` and ${items.length - most} more` : "");
}

/** A whole number, as in "12,345". `toLocaleString` would load the locale data, which takes milliseconds. */
export function withCommas(value: number): string {
  return String(Math.round(value)).replace(/\B(?=(?:\d{3})+$)/g, ",");
}
