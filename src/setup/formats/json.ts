import { getNodeValue } from "jsonc-parser";
import { lineAt, parseJsonc } from "../../lib/files/jsonc.ts";
import { removeKey, setValue } from "../../lib/files/jsonc-edit.ts";
import { type Format, syntaxFault } from "./format.ts";

/** JSON, with or without comments and trailing commas. */
export const json: Format = {
  parse(text) {
    const { root, error } = parseJsonc(text);
    if (error) throw syntaxFault(lineAt(text, error.offset), error.message);
    return root && getNodeValue(root);
  },
  set: setValue,
  remove: removeKey,
};
