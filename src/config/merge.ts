import type * as z from "zod";
import type { Entry } from "./layer.ts";
import type { Problem } from "./problem.ts";
import { type Config, configSchema, type DecisionKey } from "./schema.ts";

const EXCLUDED_BY_CODE_SEARCH: DecisionKey[] = ["toolActivation", "modelRouting", "thinkingLevel"];

export function merge(entries: Entry[]): Config {
  return mergeAs(configSchema, entries);
}

/** Later entries replace earlier ones key by key, except in lists that add up. */
export function mergeAs<Values extends object>(schema: z.ZodType<Values>, entries: Entry[]): Values {
  const written = {};
  const sums = new Map<string, unknown[]>();
  for (const { setting, value } of entries) {
    if (setting.project === "adds") sums.set(setting.key, [...new Set([sums.get(setting.key) ?? [], value].flat())]);
    else assign(written, setting.key, value);
  }
  // Compiling a parser costs more than the one or two parses of a start.
  const config = schema.parse(written, { jitless: true });
  // Set after parsing, because a list's length limit is for one file.
  for (const [key, items] of sums) assign(config, key, items);
  return config;
}

/** The decisions that are on, and cannot be combined with code search. */
export function excludedByCodeSearch({ decisions }: Config): DecisionKey[] {
  return EXCLUDED_BY_CODE_SEARCH.filter((decision) => decisions[decision]);
}

/** Values that are valid alone but not together. */
export function conflicts(config: Config, entries: Entry[]): Problem[] {
  if (!config.experimentalCodeSearch) return [];
  return excludedByCodeSearch(config).flatMap((decision) => {
    const key = `decisions.${decision}`;
    const last = entries.findLast(({ setting }) => setting.key === key || setting.key === "experimentalCodeSearch");
    const message = `"experimentalCodeSearch" cannot be combined with "${key}"; turn one off`;
    return last ? { file: last.file, line: last.line, key, message } : [];
  });
}

export function valueAt(config: object, key: string): unknown {
  return key.split(".").reduce<unknown>((section, name) => Reflect.get(Object(section), name), config);
}

/** `key` always comes from the schema, never from a file, so it cannot name a prototype. */
function assign(section: object, key: string, value: unknown): void {
  const [name = key, ...rest] = key.split(".");
  if (rest.length === 0) Reflect.set(section, name, value);
  else {
    if (!(name in section)) Reflect.set(section, name, {});
    assign(Reflect.get(section, name), rest.join("."), value);
  }
}
