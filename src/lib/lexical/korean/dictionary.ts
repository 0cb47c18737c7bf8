import type { WordKind } from "./endings.ts";
import { verbForms } from "./verb-forms.ts";
import { vocabulary } from "./vocabulary/index.ts";

export interface Entry {
  readonly kind: WordKind;
  /** None for a word that is only grammar or politeness. */
  readonly senses: readonly string[];
}

let entries: ReadonlyMap<string, readonly Entry[]> | undefined;

/** What a noun, or one of a verb's forms, can be. Nouns come first. */
export function lookUp(form: string): readonly Entry[] {
  entries ??= readVocabulary();
  return entries.get(form) ?? [];
}

function readVocabulary(): Map<string, Entry[]> {
  const { nouns, verbs } = vocabulary();
  const byForm = new Map<string, Entry[]>();
  const add = (text: string, kind: WordKind, formsOf: (spelling: string) => string[]): void => {
    for (const line of text.split(/[;\n]/)) {
      const [korean = "", english] = line.trim().split(": ");
      if (korean === "") continue;
      const entry = { kind, senses: english?.split(", ") ?? [] };
      for (const form of korean.split("/").flatMap(formsOf)) byForm.set(form, [...(byForm.get(form) ?? []), entry]);
    }
  };
  add(nouns, "noun", (spelling) => [...new Set([spelling, spelling.replaceAll(" ", "")])]);
  add(verbs, "verb", verbForms);
  return byForm;
}
