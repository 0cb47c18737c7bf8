import { isDeepStrictEqual } from "node:util";
import { closest } from "fastest-levenshtein";
import { findNodeAtLocation, getNodeValue, type Node } from "jsonc-parser";
import * as z from "zod";
// Any use of `z.core` as a value would bundle all of zod's translations.
import { toDotPath } from "zod/v4/core";
import { lineAt, type Property, parseJsonc, propertiesOf } from "../lib/files/jsonc.ts";
import { readSmallFile } from "../lib/files/read.ts";
import { errorMessage } from "../lib/text/error.ts";
import { legacyDestination, legacyLayout } from "./legacy.ts";
import type { Problem } from "./problem.ts";
import { configSchema } from "./schema.ts";
import { outline, type Section, type Setting, settingsIn } from "./setting.ts";

/** A file with this many faults is not a config file, so reading stops. */
const MAX_PROBLEMS = 50;
/** Just past the longest list allowed: a longer one is still reported, without checking every item. */
const MAX_ITEMS = 256;

export interface Entry {
  setting: Setting;
  value: unknown;
  file: string;
  line: number;
}

/** One file's valid values and its faults. Keys are checked one by one, so a bad value costs only itself. */
export interface ConfigLayer {
  file: string;
  entries: Entry[];
  problems: Problem[];
  hasLegacyKeys: boolean;
}

type Scope = "global" | "project";

/** Never rejects. Undefined when there is no such file. */
export async function readLayer(
  file: string,
  scope: Scope,
  schema: z.ZodType = configSchema,
): Promise<ConfigLayer | undefined> {
  try {
    const text = await readSmallFile(file);
    return text === undefined ? undefined : parseLayer(text, file, scope, schema);
  } catch (error) {
    const message = `cannot be read: ${errorMessage(error)}`;
    return { file, entries: [], problems: [{ file, message }], hasLegacyKeys: false };
  }
}

export function parseLayer(text: string, file: string, scope: Scope, schema: z.ZodType = configSchema): ConfigLayer {
  const top = outline(schema);
  const known = settingsIn(top);
  const written = new Map<string, unknown>();
  const problems: Problem[] = [];
  let entries: Entry[] = [];

  function report(node: Node, key: string | undefined, message: string): void {
    if (problems.length < MAX_PROBLEMS) problems.push({ file, line: lineAt(text, node.offset), key, message });
  }

  function readSection(section: Section, properties: Property[]): void {
    for (const property of properties) {
      if (problems.length >= MAX_PROBLEMS) return;
      const child = section.children.get(property.name);
      if (child === undefined) {
        const nearest = nearestKey(property.name, section, known);
        report(property.node, nearest, `unknown key ${quoteKey(section, property.name)}; did you mean "${nearest}"?`);
      } else if (child.kind === "setting") readSetting(child, property);
      else if (property.value.type !== "object") report(property.node, child.key, `"${child.key}": expected an object`);
      else {
        readSection(child, propertiesOf(property.value));
        if (child.optional) dropIfIncomplete(child, property.node);
      }
    }
  }

  function dropIfIncomplete(section: Section, node: Node): void {
    const members = settingsIn(section);
    const required = members.filter(({ schema }) => !z.safeParse(schema, undefined).success);
    const missing = required.filter(({ key }) => !entries.some(({ setting }) => setting.key === key));
    for (const { key } of missing) if (!written.has(key)) report(node, key, `"${key}" is required`);
    if (missing.length > 0) entries = entries.filter(({ setting }) => !members.includes(setting));
  }

  function readSetting(setting: Setting, { node, value: valueNode }: Property, label = setting.key): void {
    const { key } = setting;
    if (scope === "project" && setting.project === "refused") {
      report(node, key, `"${key}" can be set only in the global file; remove it here`);
      return;
    }
    const whole: unknown = getNodeValue(valueNode);
    if (written.has(key)) {
      if (isDeepStrictEqual(written.get(key), whole)) return;
      report(node, key, `"${key}" is set twice, to different values; keep one`);
    }
    written.set(key, whole);

    const keep = (value: unknown): void => {
      if (setting.discarded || (setting.emptyIsAbsent && value === "")) return;
      entries.push({ setting, value, file, line: lineAt(text, node.offset) });
    };
    const raw = Array.isArray(whole) ? whole.slice(0, MAX_ITEMS) : whole;
    const result = z.safeParse(setting.schema, raw, { error: withoutUserText, jitless: true });
    if (result.success) {
      keep(result.data);
      return;
    }
    for (const issue of result.error.issues) {
      const path = issue.path.filter((step) => typeof step !== "symbol");
      const place = findNodeAtLocation(valueNode, path) ?? findNodeAtLocation(valueNode, path.slice(0, 1)) ?? node;
      report(place, key, `"${label}${toDotPath(path)}": ${issue.message}`);
    }
    // One bad redaction must not release the others.
    if (setting.project === "adds" && Array.isArray(raw)) {
      keep(raw.filter((item) => z.safeParse(setting.schema, [item]).success));
    }
  }

  const { root, error } = parseJsonc(text);
  const mayBeLegacy = scope === "global" && schema === configSchema;
  const legacy = root?.type === "object" && mayBeLegacy ? legacyLayout(root) : undefined;
  if (root?.type === "object") {
    readSection(
      top,
      propertiesOf(root).filter(({ name }) => !(legacy && legacyDestination(name))),
    );
  } else if (root) report(root, undefined, "expected an object, { ... }");

  for (const setting of known) {
    if (legacy && setting.key === "provider.selected") entries.push({ setting, value: legacy.selected, file, line: 1 });
    for (const { property, judge, name } of legacy?.moves ?? []) {
      if (setting.key === `provider.${judge}.${name}`) readSetting(setting, property, property.name);
    }
  }
  return {
    file,
    entries,
    // After a syntax error, most other problems only follow from it.
    problems: error ? [{ file, line: lineAt(text, error.offset), message: error.message }] : problems,
    hasLegacyKeys: legacy !== undefined,
  };
}

/** Zod quotes unknown keys, and a key pasted in the wrong place must not reach the screen. */
function withoutUserText(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code !== "unrecognized_keys" || !(issue.inst instanceof z.ZodObject)) return undefined;
  return `unknown key; the valid keys are ${Object.keys(issue.inst.shape).join(", ")}`;
}

/** Names are short words; anything else could be a credential. */
const LOOKS_LIKE_A_NAME = /^[\p{L}_$. -]{0,32}\d{0,2}$/u;

function quoteKey(section: Section, name: string): string {
  if (!LOOKS_LIKE_A_NAME.test(name)) return "(not shown, in case it is a secret)";
  return section.key === "" ? `"${name}"` : `"${section.key}.${name}"`;
}

/** Prefers a real key in the wrong section, such as a top-level `timeoutMs`, to the closest spelling in this one. */
function nearestKey(name: string, section: Section, known: Setting[]): string {
  const moved = section.key === "" ? legacyDestination(name) : undefined;
  const destination = moved && `provider.${moved.judge}.${moved.name}`;
  if (destination && known.some(({ key }) => key === destination)) return destination;
  const depth = (key: string): number => key.split(".").length;
  const [misplaced] = known
    .map(({ key }) => key)
    .filter((key) => `.${key}`.endsWith(`.${name}`))
    .sort((a, b) => depth(a) - depth(b));
  const siblings = [...section.children.values()].map(({ key }) => key);
  return misplaced ?? closest(`${section.key && `${section.key}.`}${name.slice(0, 64)}`, siblings);
}
