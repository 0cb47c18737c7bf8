import { mapJson } from "../lib/json-walk.ts";
import { SECRET_PLACEHOLDER } from "../lib/redaction/redact.ts";
import { isSecretName } from "../lib/redaction/secret-names.ts";
import { cut } from "../lib/text/cut.ts";
import type { ChoiceQuestion, NoulQuestion, Option, Question, Questions, ScoreQuestion, State } from "./judge.ts";

/** The label of the "none of these" option, which every choice offers. */
export const NONE = "__none__";

/** A catalogue comes again with every prompt, so its cleared texts are kept, up to this many characters. */
const CACHE_CHARS = 2_000_000;

/** `name` and `description` stay on this machine, for shortlisting. `label` and `text` may be sent. */
export interface ClearedOption extends Option {
  readonly label: string;
  readonly text: string;
  /** False when redaction gave several options this label. It is still sent, or the judge would pick a worse one. */
  readonly pickable: boolean;
}

export interface ClearedChoice extends ChoiceQuestion {
  readonly options: readonly ClearedOption[];
}

export type ClearedQuestion = NoulQuestion | ScoreQuestion | ClearedChoice;

/** A state and questions that have passed the gate. A request can be built from nothing else. */
export interface Cleared {
  readonly state: State;
  readonly questions: ReadonlyMap<string, ClearedQuestion>;
}

type Clear = (text: string) => string;

/** The outbound gate for one text: redact, then cut, then repair. It throws when redaction fails. */
export function createClear(redact: Clear, maxChars: number): Clear {
  // The SDK takes `<image:…>` for a reference to an attachment, and refuses to send it.
  return (text) =>
    cut(redact(text), maxChars)
      .toWellFormed()
      .replace(/<image:(?=[0-9a-f]{32}>)/g, "<image ");
}

/** The same gate for a whole request to a judge. */
export function createGate(redact: Clear, maxChars: number): (state: State, questions: Questions) => Cleared {
  const clear = createClear(redact, maxChars);
  const clearRepeated = cached(clear);
  return (state, questions) => ({
    state: mapTexts(state, clear),
    questions: new Map(Object.entries(questions).map(([id, asked]) => [id, clearQuestion(asked, clearRepeated)])),
  });
}

/** Rewrites every field name and text in a state, and blanks the text under a name such as `password`. */
export function mapTexts(state: State, rewrite: Clear): State {
  const replace = (value: unknown, names: readonly string[]): string | undefined => {
    if (typeof value !== "string") return undefined;
    return names.some(isSecretName) ? SECRET_PLACEHOLDER : rewrite(value);
  };
  return mapJson(state, { replace, rename: rewrite }) as State;
}

function clearQuestion(question: Question, clear: Clear): ClearedQuestion {
  const instructions = clear(question.instructions);
  switch (question.type) {
    case "noul": {
      const criteria = { true: clear(question.criteria.true), false: clear(question.criteria.false) };
      return { type: "noul", instructions, criteria };
    }
    case "score":
      return { type: "score", instructions, levels: question.levels.map(clear) };
    case "choice": {
      const byLabel = new Map<string, ClearedOption>();
      for (const { name, description } of question.options) {
        const label = clear(name);
        byLabel.set(label, { name, description, label, text: clear(description), pickable: !byLabel.has(label) });
      }
      byLabel.delete(NONE);
      const fitInstructions = clear(question.fitInstructions);
      const { query, descriptionChars } = question;
      return { type: "choice", instructions, fitInstructions, query, descriptionChars, options: [...byLabel.values()] };
    }
  }
}

/** Remembers what `clear` gave for texts that come again and again. */
export function cached(clear: Clear): Clear {
  const known = new Map<string, string>();
  let chars = 0;
  return (text) => {
    const found = known.get(text);
    if (found !== undefined) return found;
    chars += text.length;
    if (chars > CACHE_CHARS) {
      known.clear();
      chars = text.length;
    }
    const cleared = clear(text);
    known.set(text, cleared);
    return cleared;
  };
}
