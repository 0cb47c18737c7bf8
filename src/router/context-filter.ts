import type { FilterMode } from "../config/routing-file.ts";
import type { State } from "../judge/judge.ts";
import { isRecord } from "../lib/files/parse.ts";
import type { Redact } from "../lib/redaction/redact.ts";
import { type PinReason, pinReasons } from "./context-pins.ts";
import { fitFields, fitItems, fitValue, jsonBytes } from "./fit.ts";
import { sanitise } from "./sanitise.ts";

/** The fields that hold a conversation, oldest item first. Version 1 fixes these names and the count below. */
const LISTS = new Set(["messages", "events", "logs", "tool_results", "history", "transcript"]);
const RECENT_ITEMS = 8;
/** A model reads the report, so it must not grow with the context. */
const MAX_POSITIONS_LISTED = 32;

type Context = Readonly<Record<string, unknown>>;

/** Counts are of list items. In `shadow` they say what `conservative` would do. */
export interface FilterReport {
  readonly mode: FilterMode;
  /** Whether the context returned differs from the one given. */
  readonly changed: boolean;
  readonly considered: number;
  readonly kept: number;
  readonly dropped: number;
  readonly pinned: number;
  readonly pinned_reasons: Partial<Record<PinReason, number>>;
  /** The positions of the newest dropped items, by list. */
  readonly dropped_items: Record<string, number[]>;
  /** Whether anything was shortened or dropped for size. */
  readonly trimmed: boolean;
  readonly bytes_before: number;
  readonly bytes_after: number;
}

interface Item {
  readonly position: number;
  readonly value: unknown;
  readonly pins: readonly PinReason[];
  /** False when the filter finds it old and not pinned. */
  readonly wanted: boolean;
}

/** Lists stay whole here, so that the filter can keep their newest and pinned items. */
export function redactedContext(context: unknown, redact: Redact): State {
  const given = context ?? {};
  const fields = isRecord(given) ? given : { value: given };
  return sanitise(fields, redact, { maxItems: Number.POSITIVE_INFINITY }) as State;
}

export function listsIn(context: Context): [name: string, items: unknown[]][] {
  return Object.entries(context).flatMap(([name, value]) =>
    LISTS.has(name) && Array.isArray(value) ? [[name, value]] : [],
  );
}

/** Pure. In every mode the result is at most `maxBytes` of JSON. Redact first: half a secret is not recognised. */
export function filterContext(
  context: Context,
  mode: FilterMode,
  maxBytes: number,
): { context: Context; report: FilterReport } {
  const lists = new Map(listsIn(context).map(([name, list]) => [name, itemsOf(list, mode)]));
  const passing = new Map([...lists].map(([name, all]) => [name, all.filter((it) => it.wanted || mode === "shadow")]));
  const filtered = { ...context, ...Object.fromEntries([...passing].map(([name, items]) => [name, valuesOf(items)])) };

  const trimmed = jsonBytes(filtered) > maxBytes;
  const fitting = new Map<string, ReadonlyMap<number, unknown>>();
  const fitField = (value: unknown, room: number, name: string): unknown => {
    const items = passing.get(name);
    if (!items) return fitValue(value, room);
    const kept = fitItems(byPreference(items), room);
    fitting.set(name, kept);
    return kept.size > 0 ? [...kept.values()] : undefined;
  };
  const result = trimmed ? fitFields(filtered, maxBytes, fitField) : filtered;

  const droppedItems = [...lists].flatMap(([name, items]) => {
    const gone = items.filter(({ wanted, position }) => !wanted || (trimmed && !fitting.get(name)?.has(position)));
    return gone.length > 0 ? [[name, gone.map(({ position }) => position)] as const] : [];
  });
  const all = [...lists.values()].flat();
  const dropped = droppedItems.reduce((sum, [, positions]) => sum + positions.length, 0);
  const reasons: FilterReport["pinned_reasons"] = {};
  for (const reason of all.flatMap(({ pins }) => pins)) reasons[reason] = (reasons[reason] ?? 0) + 1;
  return {
    context: result,
    report: {
      mode,
      changed: trimmed || (mode === "conservative" && dropped > 0),
      considered: all.length,
      kept: all.length - dropped,
      dropped,
      pinned: all.filter(({ pins }) => pins.length > 0).length,
      pinned_reasons: reasons,
      dropped_items: Object.fromEntries(droppedItems.map(([name, gone]) => [name, gone.slice(-MAX_POSITIONS_LISTED)])),
      trimmed,
      bytes_before: jsonBytes(context),
      bytes_after: jsonBytes(result),
    },
  };
}

function itemsOf(list: readonly unknown[], mode: FilterMode): Item[] {
  return list.map((value, position) => {
    const pins = pinReasons(value);
    const wanted = mode === "off" || pins.length > 0 || position >= list.length - RECENT_ITEMS;
    return { position, value, pins, wanted };
  });
}

function valuesOf(items: readonly Item[]): unknown[] {
  return items.map(({ value }) => value);
}

/** The last item, then what the harness marked, requirements, other pins and the rest; each newest first. */
function byPreference(items: readonly Item[]): [number, unknown][] {
  const rank = (item: Item): number => {
    if (item === items.at(-1)) return 0;
    if (item.pins.includes("marked")) return 1;
    if (item.pins.includes("requirement")) return 2;
    return item.pins.length > 0 ? 3 : 4;
  };
  return items
    .toSorted((a, b) => rank(a) - rank(b) || b.position - a.position)
    .map(({ position, value }) => [position, value]);
}
