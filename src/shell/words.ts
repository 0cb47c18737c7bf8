import type { Word, WordPart } from "unbash";
import type { Deciders, Origin } from "./command.ts";

/** What a shell knows at one point of a line. A subshell works on a copy. */
export interface Scope {
  directory: string;
  previousDirectory: string;
  lost: boolean;
  origin: Origin;
  errexit: boolean;
  pipefail: boolean;
  /** An earlier `exit 0` may have ended this shell. */
  mayHaveExited: boolean;
  readonly variables: Map<string, string>;
  /** The names that the line has exported. */
  exported: readonly string[];
  /** The variables that hold exit statuses. */
  statuses: Readonly<Record<string, readonly Deciders[]>>;
  /** Words read, characters that variables have added, and those of substitutions, in the whole line. Subshells share it. */
  readonly spent: { words: number; chars: number; reread: number };
}

export interface Expanded {
  readonly value: string;
  /** False when part of `value` is still source text, such as `$(date)` or `*.ts`. */
  readonly known: boolean;
}

/** Linux's PATH_MAX. It also stops `a=$a$a` from doubling without end. */
const MAX_VARIABLE_CHARS = 4096;
/** Each subshell copies them. Further ones stay unresolved. */
export const MAX_VARIABLES = 200;
const MAX_EXPANSION_CHARS = 1_000_000;
const MKTEMP = /^\$\(mktemp( -[dq]+| --suffix[= ][\w.]+| -d?t [\w.-]+| \/tmp\/[\w.-]+)*\)$/;
/** Wherever it is, it holds no file of the project. */
const TEMP_FOLDER = /^\$(TMPDIR|\{TMPDIR(:-\/tmp)?\})$/;

export function assign(scope: Scope, name: string, value: Expanded | undefined): void {
  scope.variables.delete(name);
  const fits = value?.known && value.value.length <= MAX_VARIABLE_CHARS && scope.variables.size < MAX_VARIABLES;
  if (fits) scope.variables.set(name, value.value);
}

/** A word's value, as far as quotes, `~` and variables set in the same line tell. */
export function expand(word: Word, scope: Scope): Expanded {
  const expanded = word.parts === undefined ? { value: word.value, known: true } : join(word.parts, scope);
  if (!word.text.startsWith("~")) return expanded;
  const home = scope.variables.get("HOME");
  if (home === undefined || !/^~(\/|$)/.test(word.text)) return { ...expanded, known: false };
  return { ...expanded, value: home + expanded.value.slice(1) };
}

/** Like `expand`, but an unquoted `$COMMAND` becomes the several words that it holds. */
export function expandFields(word: Word, scope: Scope): Expanded[] {
  const expanded = expand(word, scope);
  if (!expanded.known || !/^\$\{?\w+\}?$/.test(word.text)) return [expanded];
  return (expanded.value.match(/\S+/g) ?? []).map((value) => ({ value, known: true }));
}

function join(parts: readonly WordPart[], scope: Scope): Expanded {
  const pieces = parts.map((part) => expandPart(part, scope));
  return { value: pieces.map((piece) => piece.value).join(""), known: pieces.every((piece) => piece.known) };
}

function expandPart(part: WordPart, scope: Scope): Expanded {
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
      return { value: part.value, known: true };
    case "DoubleQuoted":
    case "LocaleString":
      return join(part.parts, scope);
    default: {
      // Its name is random, but its place is known.
      if (MKTEMP.test(part.text)) return { value: `/tmp/tmp.${part.pos}`, known: true };
      if (TEMP_FOLDER.test(part.text) && !scope.variables.has("TMPDIR")) return { value: "/tmp/", known: true };
      const name = part.text === "$(pwd)" ? "PWD" : /^\$\{?(\w+)\}?$/.exec(part.text)?.[1];
      const value = name === "PWD" && !scope.lost ? scope.directory : scope.variables.get(name ?? "");
      scope.spent.chars += value?.length ?? 0;
      if (scope.spent.chars > MAX_EXPANSION_CHARS)
        throw new RangeError(`variables that expand to over ${MAX_EXPANSION_CHARS} characters`);
      return { value: value ?? part.text, known: value !== undefined };
    }
  }
}
