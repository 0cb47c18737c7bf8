import { compilePattern, type Span } from "../text/pattern.ts";
import { boundValue } from "./secret-assignments.ts";
import { mentionedValues } from "./secret-mentions.ts";
import { secretNames } from "./secret-names.ts";
import { findSecretShapes } from "./secret-shapes.ts";

/** Stands for whatever was redacted with no setting. The user's own entries are numbered. */
export const SECRET_PLACEHOLDER = "__JEV_REDACTED_SECRET__";

/** A value may have swallowed the name of the next secret, so names this near its end are still read. */
const OVERLAP = 80;

type Finder = (text: string) => Span[];

/** Throws when a user's pattern is too costly on a text. That text must then not be sent or stored. */
export type Redact = (text: string) => string;

interface KnownSecrets {
  readonly values: readonly string[];
  readonly patterns: readonly string[];
  readonly keys: readonly string[];
}

/** Redacts the known secrets, and whatever else looks like one. */
export function redactorFor({ values, patterns, keys }: KnownSecrets): Redact {
  const usersOwn = [...values.map(literal), ...patterns.map(compilePattern)];
  const builtIn = [...keys.map(literal), findSecretShapes, findNamedSecrets];
  const rules = [
    ...usersOwn.map((find, index) => ({ find, placeholder: `__JEV_REDACTED_${index}__` })),
    ...builtIn.map((find) => ({ find, placeholder: SECRET_PLACEHOLDER })),
  ];

  return (text) => {
    // Every rule reads the original text: replacing one match first could hide the rest of another.
    const matches = rules
      .flatMap(({ find, placeholder }) => find(text).map(({ start, end }) => ({ start, end, placeholder })))
      .sort((a, b) => a.start - b.start || b.end - a.end);
    let redacted = "";
    let done = 0;
    for (const { start, end, placeholder } of matches) {
      if (start >= done) redacted += text.slice(done, start) + placeholder;
      done = Math.max(done, end);
    }
    return redacted + text.slice(done);
  };
}

/** The values that stand near a telling name, in any syntax or in prose. */
export function findNamedSecrets(text: string): Span[] {
  const spans: Span[] = [];
  let done = 0;
  for (const name of secretNames(text)) {
    if (name.start < done - OVERLAP) continue;
    const bound = boundValue(text, name);
    for (const span of bound ? [bound] : mentionedValues(text, name)) {
      spans.push(span);
      done = Math.max(done, span.end);
    }
  }
  return spans;
}

/** Finds a value as written, and as it appears inside JSON or a URL. */
function literal(value: string): Finder {
  const escaped = (text: string): string => JSON.stringify(text).slice(1, -1);
  const forms = new Set([value, escaped(value), escaped(escaped(value)), encodeURIComponent(value.toWellFormed())]);
  return (text) => {
    const spans: Span[] = [];
    for (const form of forms) {
      for (let at = text.indexOf(form); at >= 0; at = text.indexOf(form, at + 1)) {
        spans.push({ start: at, end: at + form.length });
      }
    }
    return spans;
  };
}
