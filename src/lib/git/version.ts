import { digest } from "../text/digest.ts";
import { sortImports } from "./normalize/imports.ts";
import { LANGUAGES, type Language } from "./normalize/languages.ts";
import { normalizeCss, normalizeLines, normalizeYaml } from "./normalize/lines.ts";
import { dropParentheses } from "./normalize/parentheses.ts";
import { dropOptionalPunctuation } from "./normalize/punctuation.ts";
import { endStatements } from "./normalize/statements.ts";
import { tokenize } from "./normalize/tokens.ts";

/** Languages in which indentation means nothing, but whose strings cannot be told from code without a parser. */
const BY_LINES =
  /^(?:rb|rake|sh|bash|zsh|php|lua|kts?|swift|cs|dart|exs?|zig|sql|toml|tf|gradle|groovy|html|vue|svelte)$/;

/**
 * A short digest of a file's text that a formatter does not change, and a real edit does. Where the two conflict, the
 * edit wins: in a file of an unknown kind, or with broken syntax, only line endings and a byte-order mark are ignored.
 */
export function versionOf(path: string, text: string): string {
  const extension = /\.(\w+)$/.exec(path)?.[1]?.toLowerCase() ?? "";
  const plain = text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
  const normal = plain.includes("\0") ? undefined : normalize(extension, plain);
  return digest(normal === undefined ? `exact ${plain}` : `normal ${normal}`);
}

function normalize(extension: string, text: string): string | undefined {
  const language = LANGUAGES.get(extension);
  if (language) return normalizeCode(language, text);
  if (/^ya?ml$/.test(extension)) return normalizeYaml(text);
  if (/^(?:css|scss|less)$/.test(extension)) return normalizeCss(text);
  return BY_LINES.test(extension) ? normalizeLines(text) : undefined;
}

function normalizeCode(language: Language, text: string): string | undefined {
  const source = tokenize(language, text);
  if (!source) return undefined;
  const steps = [endStatements, dropOptionalPunctuation, sortImports, dropParentheses];
  const tokens = steps.reduce((tokens, step) => step(language.name, tokens), source.tokens);
  return `${tokens.join("\0")}\0\0${source.comments.join(" ")}`;
}
