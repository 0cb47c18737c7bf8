import type { Vocabulary } from "../../../evidence/vocabulary.ts";

/** The text of a protected file, or of its versions in Git. */
export interface ProtectedText {
  /** Absolute. */
  readonly path: string;
  /** The pattern that protects it. */
  readonly rule: string;
  /** As `lettersOf` gives them, between line breaks. Its secrets follow, each after `SECRET_MARK`. */
  readonly letters: string;
}

/** A protected file or folder whose text is not known, and so cannot be looked for. */
export interface UnreadFile extends Omit<ProtectedText, "letters"> {
  readonly kind: "text" | "binary" | "folder";
  /** Where Git holds it, if it is a version. */
  readonly blob?: { readonly root: string; readonly id: string };
}

export type ProtectedFile = Pick<UnreadFile, "path" | "rule"> & Partial<Pick<UnreadFile, "kind">>;

/** The paths that may not be read. */
export interface ProtectedPaths {
  /** Each denied pattern, as the absolute folder or file that it starts at and the glob below that. */
  readonly deniedPatterns: readonly { readonly rule: string; readonly base: string; readonly glob?: string }[];
  /** The pattern that covers an absolute path as it is spelled. Touches no file. */
  ruleFor(path: string): string | undefined;
}

/**
 * How much protected text is kept of files on disk, and as much again of versions in Git. Comparing a result with it
 * all takes a few tenths of a second.
 */
export const MAX_TEXT_BYTES = 8 * 1024 * 1024;

const OWN_OUTPUT_FILES = /[/\\]\.contexty[/\\]sessions[/\\]|tool-parts\.json$/;

/** Where the harness or this plugin keeps what calls have printed. */
export function isOutputLog(path: string, { outputFiles }: Vocabulary): boolean {
  return OWN_OUTPUT_FILES.test(path) || outputFiles?.test(path) === true;
}

/** A log repeats text from elsewhere, so it does not make that text allowed. */
export function isLog(path: string, vocabulary: Vocabulary): boolean {
  return path.endsWith(".log") || isOutputLog(path, vocabulary);
}
