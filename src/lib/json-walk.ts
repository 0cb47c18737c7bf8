import { isRecord } from "./files/parse.ts";

/** Deeper than any data that we build, and far from filling the stack. */
const MAX_DEPTH = 64;

export interface JsonWalk {
  /**
   * What takes a value's place; undefined keeps it, and enters it if it is a list or an object.
   * `names` are those of the fields that lead to it, outermost first.
   */
  readonly replace: (value: unknown, names: readonly string[]) => unknown;
  readonly rename?: (name: string) => string;
  /** A list or an object that lies inside more than this many others becomes `tooDeep`. */
  readonly maxDepth?: number;
  readonly tooDeep?: unknown;
  /** Later items of a list, and later fields of an object, are dropped. */
  readonly maxItems?: number;
  readonly maxFields?: number;
}

/** A changed and bounded copy of data of any shape. Values are visited in the order in which JSON prints them. */
export function mapJson(data: unknown, walk: JsonWalk): unknown {
  const { replace, rename = (name) => name, maxDepth = MAX_DEPTH, tooDeep, maxItems, maxFields } = walk;
  const visit = (value: unknown, names: readonly string[], depth: number): unknown => {
    const replaced = replace(value, names);
    if (replaced !== undefined) return replaced;
    if (!Array.isArray(value) && !isRecord(value)) return value;
    if (depth > maxDepth) return tooDeep;
    if (Array.isArray(value)) return value.slice(0, maxItems).map((item) => visit(item, names, depth + 1));
    const fields = Object.entries(value).slice(0, maxFields);
    return Object.fromEntries(fields.map(([name, item]) => [rename(name), visit(item, [...names, name], depth + 1)]));
  };
  return visit(data, [], 0);
}
