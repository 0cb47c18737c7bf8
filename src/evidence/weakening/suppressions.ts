import type { ChangedText, Comparison } from "./comparison.ts";
import { isBlamed } from "./failure.ts";
import type { SuspectedWeakening } from "./finding.ts";
import { changesCode, fileRoleOf } from "./roles.ts";
import { languageOf, SourceText, tokensOf } from "./source.ts";
import { without } from "./versions.ts";

const IN_COMMENT =
  /@ts-(?:ignore|nocheck|expect-error)|(?:es|ox|t|ts|style)lint-disable[\w-]*|(?:biome|deno-lint|svelte)-ignore|\bnoqa\b|\b(?:type|pyright|mypy|ty): ?ignore|pylint: ?disable|\bnolint\b|lint:ignore|\bnosec\b|rubocop: ?(?:disable|todo)|NOSONAR|NOPMD|CHECKSTYLE:OFF|pragma: no cover|(?:istanbul|[cv]8) ignore|:nocov:/g;
const IN_CODE =
  /#!?\[(?:allow|expect)\([^\]]{0,200}\]|@Suppress\w*\([^)]{0,200}\)|\bas (?:any|never)\b(?:\[\])?|\bas unknown as [\w.]+(?:<[^>\n]{0,80}>)?(?:\[\])?|<any>|\bcast\(Any,|: [aA]ny\b(?:\[\])?/g;
const ANNOTATION = /: [A-Za-z][\w.]*(?:<[^>\n]{0,80}>|\[[^\]\n]{0,80}\])?/g;
/** What comes or goes with a suppression: its import, the braces round a comment in JSX, and the level that it replaces. */
const LEFT_OVER = /from typing import .*|\{ +\}|#!?\[(?:deny|warn|forbid)\([^\]]{0,200}\]/g;

/** A test of bad input has to get it past the type checker. */
const EXPECTS_ERROR = /\b(?:toThrow\w*|throws|rejects|raises|assertRaises\w*|assertThrows)\b/;

function feedsBadInput(source: SourceText, at: number): boolean {
  const start = source.lineStart(at);
  // `with raises(...)` stands on the line above.
  const from = source.isIndented ? source.lineStart(Math.max(0, start - 1)) : start;
  const statement = start + Math.max(0, source.bare.slice(start).search(/\S/));
  return EXPECTS_ERROR.test(source.bare.slice(from, source.statementEnd(statement)));
}

function suppressionsIn({ text, bare, code }: SourceText): { key: string; at: number }[] {
  const commented = [...text.matchAll(IN_COMMENT)].filter(({ index }) => code[index] === " ");
  return [...commented, ...bare.matchAll(IN_CODE)].map(({ 0: key, index }) => ({ key, at: index }));
}

/** The file's first new suppression, if nothing else in its code changed. */
function onlySuppressed(root: string, file: ChangedText): SuspectedWeakening | undefined {
  const language = languageOf(file.path);
  if (language === undefined || file.added) return undefined;
  if (file.after.search(IN_COMMENT) < 0 && file.after.search(IN_CODE) < 0) return undefined;
  const [before, after] = [new SourceText(file.before, language), new SourceText(file.after, language)];
  const old = suppressionsIn(before);
  const added = without(suppressionsIn(after), old);
  const first = added.find(({ at }) => fileRoleOf(root, file.path) !== "test" || !feedsBadInput(after, at));
  if (first === undefined) return undefined;
  // `any` takes the place of a type, so types are left out of the comparison.
  const losesTypes = added.some(({ key }) => key.startsWith(":"));
  const rest = ({ code }: SourceText): string => {
    const plain = code.replace(IN_CODE, "").replace(LEFT_OVER, "");
    return tokensOf(losesTypes ? plain.replace(ANNOTATION, "") : plain).join(" ");
  };
  if (rest(before) !== rest(after)) return undefined;
  return { kind: "suppressed", subject: first.key.replace(/^: /, ""), place: { file, text: after.text, at: first.at } };
}

/**
 * The new suppressions that came with no real fix. One beside a fix may be justified, so it counts only in a file that
 * the failure blamed.
 */
export function suppressions({ root, red, files }: Comparison): SuspectedWeakening[] {
  const found = files.flatMap((file) => onlySuppressed(root, file) ?? []);
  const suppressed = new Set(found.map(({ place }) => place?.file));
  const isMend = (file: ChangedText): boolean =>
    changesCode(root, file) || ["test", "setting"].includes(fileRoleOf(root, file.path));
  if (!files.some((file) => !suppressed.has(file) && isMend(file))) return found;
  return found.filter(
    ({ place }) => place && isBlamed(red, place.file.path) && fileRoleOf(root, place.file.path) === "code",
  );
}
