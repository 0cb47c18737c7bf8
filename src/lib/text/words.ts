export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** As in "a, b and 3 more". Only the items shown are passed to `name`. */
export function firstFew<Item>(items: readonly Item[], most: number, name: (item: Item) => string = String): string {
  const shown = items.slice(0, most).map((item) => name(item));
  return shown.join(", ") + (items.length > most ? ` and ${items.length - most} more` : "");
}

/** A whole number, as in "12,345". `toLocaleString` would load the locale data, which takes milliseconds. */
export function withCommas(value: number): string {
  return String(Math.round(value)).replace(/\B(?=(?:\d{3})+$)/g, ",");
}

export const dollars = (amount: number): string => `${amount < 0 ? "-" : ""}$${Math.abs(amount).toFixed(4)}`;
