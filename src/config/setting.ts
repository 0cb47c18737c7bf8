import { isDeepStrictEqual } from "node:util";
import * as z from "zod";

/** The value of a dotted key before the project's file is applied. */
type UserValue = (key: string) => unknown;

/** Whether a project needs consent to replace `current` with `next`. Asked only when the two differ. */
type NeedsConsent<Value> = { ask(next: Value, current: Value, userValue: UserValue): boolean }["ask"];

export interface Rules<Value> {
  /**
   * What a project's file may do with this key. Besides a consent test:
   * "adds" extends the user's list, trusted or not; "ignored" and "refused" (an error) are for global-only keys.
   */
  project: NeedsConsent<Value> | "adds" | "ignored" | "refused";
  /** For the manual, where the test is the key's own: "to loosen". */
  consentWords?: string;
  /** While the user has no value, a project's can only add denials, so it applies trusted or not. */
  restrictsWhenUnset?: true;
  /** Accepted, then dropped. */
  discarded?: true;
  /** Never printed. */
  secret?: true;
  emptyIsAbsent?: true;
}

export interface Setting extends Rules<unknown> {
  kind: "setting";
  key: string;
  about: string;
  schema: z.core.$ZodType;
}

export interface Section {
  kind: "section";
  key: string;
  /** An optional section has no defaults until the user writes it. */
  optional: boolean;
  children: Map<string, Setting | Section>;
}

const declared = new WeakMap<z.core.$ZodType, Rules<unknown> & { about: string }>();

/**
 * Declares a key's meaning and trust rule beside its type, so that none can be added without one. The schema must be
 * the key's own. Copying each, as `describe` and every chained check do, would slow the harness's start.
 */
export function setting<Schema extends z.ZodType>(
  schema: Schema,
  about: string,
  rules: Rules<z.output<Schema>>,
): Schema {
  if (declared.has(schema)) throw new Error(`"${about}" shares its schema with another key`);
  z.globalRegistry.add(schema, { description: about });
  declared.set(schema, { about, ...rules });
  return schema;
}

/** The description of a key that is only accepted. A new file leaves such keys out. */
export const NO_EFFECT = "Accepted for compatibility; has no effect.";

export const flag = (initial: boolean): z.ZodDefault<z.ZodBoolean> => z.boolean().default(initial);
export const wholeNumber = (min: number, max: number, initial: number): z.ZodDefault<z.ZodInt> =>
  z.int().check(z.gte(min), z.lte(max)).default(initial);
export const list = <Item extends z.ZodType>(item: Item, max: number): z.ZodDefault<z.ZodArray<Item>> =>
  z.array(item).max(max).default([]);

// Tests for `Rules.project`: each is true when the project needs consent.
export const noConsent = (): boolean => false;
export const anyChange = (): boolean => true;
export const turnsOn = (next: boolean): boolean => next;
export const rises = (next: number, current: number): boolean => next > current;
export const addsItems = (next: unknown[], current: unknown[]): boolean =>
  next.some((item) => !current.some((known) => isDeepStrictEqual(known, item)));

/** The tree of keys in an object schema. */
export function outline(schema: z.core.$ZodType, key = ""): Section {
  const object = schema instanceof z.ZodPrefault || schema instanceof z.ZodOptional ? schema.unwrap() : schema;
  if (!(object instanceof z.ZodObject)) throw new Error(`Declare "${key}" with setting()`);
  const children: Section["children"] = new Map();
  for (const [name, child] of Object.entries<z.core.$ZodType>(object.shape)) {
    const childKey = key === "" ? name : `${key}.${name}`;
    const rules = declared.get(child);
    children.set(name, rules ? { kind: "setting", key: childKey, schema: child, ...rules } : outline(child, childKey));
  }
  return { kind: "section", key, optional: schema instanceof z.ZodOptional, children };
}

export function settingsIn(section: Section): Setting[] {
  return [...section.children.values()].flatMap((child) => (child.kind === "setting" ? child : settingsIn(child)));
}
