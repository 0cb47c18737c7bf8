import { lineAt } from "../../lib/files/jsonc.ts";
import { cutAtWord } from "../../lib/text/cut.ts";
import type { ChangedText } from "./comparison.ts";
import type { Test } from "./tests.ts";
import type { Weakening, WeakeningKind } from "./weakening.ts";

/** A weakening that the user may yet turn out to have asked for. */
export interface SuspectedWeakening {
  readonly kind: WeakeningKind;
  readonly subject?: string | undefined;
  readonly place?: { readonly file: ChangedText; readonly text?: string; readonly at?: number };
  /** The names and code that a request for this change would have words in common with. */
  readonly topic?: string;
  /** The values that a test expects now, and did not before. */
  readonly values?: readonly string[];
  /** A new test of the same code stands where this one was. */
  readonly isReplaced?: boolean;
}

/** Enough for any test's name, and little to save in a session. */
const MAX_SUBJECT_CHARS = 160;
/** A test's first lines say what it is about. */
const MAX_TOPIC_TOKENS = 300;

export function inTest(kind: WeakeningKind, test: Test, at = test.at): SuspectedWeakening {
  const { file, source, name, groups, tokens } = test;
  const topic = [...groups, name, ...tokens.slice(0, MAX_TOPIC_TOKENS)].join(" ");
  return { kind, subject: name || undefined, place: { file, text: source.text, at }, topic };
}

export function toWeakening({ kind, subject, place }: SuspectedWeakening): Weakening {
  const hasLine = place?.text !== undefined && place.at !== undefined && !place.file.partial;
  return {
    kind,
    ...(place && { path: place.file.path }),
    ...(hasLine && { line: lineAt(place.text, place.at) }),
    ...(subject && { subject: cutAtWord(subject.replace(/\s+/g, " ").trim(), MAX_SUBJECT_CHARS) }),
  };
}
