import { CODE } from "./code.ts";
import { DATA } from "./data.ts";
import { EVERYDAY } from "./everyday.ts";
import { GRAMMAR_VERBS, GRAMMAR_WORDS } from "./grammar.ts";
import { NAMES } from "./names.ts";
import { OFFICE } from "./office.ts";
import { SYSTEMS } from "./systems.ts";
import { VERBS } from "./verbs.ts";

/**
 * Written from general usage, not from any evaluation set. The build keeps this in a bundle of its own.
 *
 * An entry is `spelling/spelling: likeliest sense, other sense`, and ends at a `;` or with its line. A noun is listed
 * bare, without 하다, and matches with or without its spaces. A verb or an adjective is listed in its 다 form.
 */
export function vocabulary(): { nouns: string; verbs: string } {
  return {
    nouns: [GRAMMAR_WORDS, CODE, SYSTEMS, DATA, OFFICE, EVERYDAY, NAMES].join("\n"),
    verbs: [GRAMMAR_VERBS, VERBS].join("\n"),
  };
}
