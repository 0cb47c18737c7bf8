import { isRecord } from "../lib/files/parse.ts";
import { cut } from "../lib/text/cut.ts";

/** A smaller piece of a text or an item would say nothing. */
const LEAST_BYTES = 48;
/** One long item may take this share of its list's room, so that it does not push out all the others. */
const ITEM_SHARE = 1 / 4;
const CLOSING_BYTES = Buffer.byteLength('"…"');

export function jsonBytes(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value) ?? "");
}

/** Splits `room` evenly, and passes what a small field leaves over to the larger ones. Keeps the fields' order. */
export function fitFields(
  fields: object,
  room: number,
  fitField: (value: unknown, room: number, name: string) => unknown = fitValue,
): Record<string, unknown> {
  const entries: [string, unknown][] = Object.entries(fields);
  const bySize = entries
    .map(([name, value]) => ({ name, value, label: jsonBytes(name) + ":,".length, size: jsonBytes(value) }))
    .sort((a, b) => a.size - b.size);
  const kept = new Map<string, unknown>();
  let left = room - "{}".length;
  for (const [place, { name, value, label }] of bySize.entries()) {
    const share = Math.max(Math.floor(left / (bySize.length - place)) - label, LEAST_BYTES);
    const fitted = fitField(value, Math.min(share, left - label), name);
    if (fitted === undefined) continue;
    kept.set(name, fitted);
    left -= label + jsonBytes(fitted);
  }
  return Object.fromEntries(entries.filter(([name]) => kept.has(name)).map(([name]) => [name, kept.get(name)]));
}

/** Takes `[position, item]` pairs in order of preference, and returns those that fit, in order of position. */
export function fitItems(preferred: readonly (readonly [number, unknown])[], room: number): Map<number, unknown> {
  const kept: [number, unknown][] = [];
  let left = room - "[]".length;
  for (const [place, [position, item]] of preferred.entries()) {
    const share = Math.floor(Math.max(room * ITEM_SHARE, left / (preferred.length - place), LEAST_BYTES));
    const fitted = fitValue(item, Math.min(share, left) - ",".length);
    if (fitted === undefined) continue;
    kept.push([position, fitted]);
    left -= jsonBytes(fitted) + ",".length;
  }
  return new Map(kept.sort(([a], [b]) => a - b));
}

/** As much of a JSON value as `room` bytes hold, or undefined. A list keeps its last items, a text its start. */
export function fitValue(value: unknown, room: number): unknown {
  if (jsonBytes(value) <= room) return value;
  if (room < LEAST_BYTES / 2) return undefined;
  if (typeof value === "string") return fitText(value, room);
  if (Array.isArray(value)) return [...fitItems([...value.entries()].reverse(), room).values()];
  return isRecord(value) ? fitFields(value, room) : undefined;
}

function fitText(text: string, room: number): string {
  let start = "";
  let left = room - CLOSING_BYTES;
  for (const character of cut(text, room)) {
    left -= jsonBytes(character) - '""'.length;
    if (left < 0) break;
    start += character;
  }
  return `${start}…`;
}
