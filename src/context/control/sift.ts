import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { Action } from "../../evidence/action.ts";
import { runsGrep } from "../../evidence/shell/walks.ts";
import { plural } from "../../text/words.ts";
import type { Bans } from "./bans.ts";

export const SIFTED_ENDING = "from files that the user banned left out.";
const MAX_PATH_CHARS = 400;
/** In `a-b.ts-12-text`, any of the first few dashes or colons may end the name. */
const MAX_NAME_ENDS = 8;
const DIFF_HEADER = /^diff (?:--git "?[a-z]\/(.+?)"? "?[a-z]\/(.+?)"?|--cc (.+)|-\S+ (\S+) (\S+))$/;
const DIFF_BODY = /^(?:[-+ @\\<>\d]|index |(?:new|deleted) file |(?:old|new) mode |similarity |rename |Binary |$)/;
/** A line under a heading that names its file: `12:text`, `12-text`, `*12|text`, or a gap. */
const NUMBERED = /^\s*(?:[*>]?\s*\d+[:|#-]|--$|\.\.\.$)/;
/** A recursive grep also finds our export, whose previews may date from before the ban. */
const EXPORT = /\.contexty\/(?:sessions\/[^/]+\/)?tool-parts\.json$/;

/** Bans, or a permission preset's denials. */
type Sieve = Pick<Bans, "patterns" | "covering" | "place">;

interface Sifted {
  readonly text: string;
  readonly ban: string;
}

/** A search's or a diff's output without the lines that come from banned files. Undefined when none does. */
export function sift(
  text: string,
  action: Action,
  bans: Sieve,
  root: string,
  ending = SIFTED_ENDING,
): Sifted | undefined {
  if (bans.patterns.length === 0) return undefined;
  const searches = action.kind === "search" || action.kind === "poll" || action.commands.some(runsGrep);
  if (!searches && !(action.kind !== "read" && text.includes("diff -"))) return undefined;
  // Tools print names from the folder that they search, and Git from its root.
  const folders = [
    ...action.commands.map(({ directory }) => directory),
    ...(action.kind === "search" ? action.reads : []),
  ];
  const banOf = lookUp(bans, [
    ...new Set([...folders, ...(folders.length === 0 || action.kind === "search" ? [bans.place.cwd] : [])]),
  ]);
  const banInDiff = lookUp(bans, [root, ...folders]);

  const headingOf = headings();
  const lines = text.split("\n");
  let ban: string | undefined;
  let section: { readonly ban: string; readonly body: RegExp } | undefined;
  let matched: { readonly name: string; readonly ban: string } | undefined;
  const banOfLine = (line: string): string | undefined => {
    if (section?.body.test(line)) return section.ban;
    const inDiff = DIFF_HEADER.exec(line)
      ?.slice(1)
      .map((name) => name && banInDiff(unquoted(name)))
      .find(Boolean);
    const heading = searches ? banOf(headingOf(line)) : undefined;
    section = inDiff ? { ban: inDiff, body: DIFF_BODY } : heading ? { ban: heading, body: NUMBERED } : undefined;
    // A name alone is no content.
    if (inDiff || heading || !searches) return inDiff || undefined;
    if (matched && line.startsWith(`${matched.name}:`)) return matched.ban;
    for (const name of leadingNames(line)) {
      const found = banOf(name, line[name.length] === "-");
      if (found) matched = { name, ban: found };
      if (found) return found;
    }
    return undefined;
  };
  const kept = lines.filter((line) => {
    const found = banOfLine(stripVTControlCharacters(line.slice(0, 2 * MAX_PATH_CHARS)).trimEnd());
    ban ??= found;
    return found === undefined;
  });
  if (ban === undefined) return undefined;
  const notice = `[jev] ${plural(lines.length - kept.length, "line")} ${ending}`;
  return { text: [...kept, notice].join("\n"), ban };
}

/** Reads each line as a heading. omp nests them, as in `# src/` and then `## a.ts#1F3C`. */
function headings(): (line: string) => string {
  const way: string[] = [];
  return (line) => {
    const [, marks, name = ""] = /^(#+) (.+?)(?:#\w+)?$/.exec(line) ?? [];
    if (marks === undefined) return line.replace(/^\[(.+)#\w+\]$|:$/, "$1");
    way.splice(marks.length - 1, way.length, name);
    return way.join("");
  };
}

/** A name that ends at a dash must be a file, since `dist-tools/a.ts:1:` is not a line of `dist`. */
function lookUp(bans: Sieve, folders: readonly string[]): (name: string, mustBeFile?: boolean) => string | undefined {
  const known = new Map<string, string | undefined>();
  return (name, mustBeFile = false) => {
    if (name === "" || name.length > MAX_PATH_CHARS || (name.includes(":") && !/^\w:[\\/][^:]*$/.test(name)))
      return undefined;
    if (EXPORT.test(name)) return bans.patterns[0];
    const paths = (): string[] => folders.map((folder) => resolve(folder, name));
    if (!known.has(name)) known.set(name, bans.covering(...paths()));
    const ban = known.get(name);
    return ban && mustBeFile && !paths().some((path) => existsSync(path) && !existsSync(`${path}/.`)) ? undefined : ban;
  };
}

/** What could be the file's name in `name:12:text`, `name-12-text` or Git's `HEAD:name:text`. */
function leadingNames(line: string): string[] {
  const found: string[] = [];
  for (const { index } of line.slice(0, MAX_PATH_CHARS).matchAll(/[:-]/g)) {
    found.push(line.slice(0, index));
    if ((line[index] === ":" && index > 1) || found.length >= MAX_NAME_ENDS) break;
  }
  const [, afterRevision] = /^(?:HEAD[~^\d]*|[0-9a-f]{7,40}):([^:]+):/.exec(line) ?? [];
  return [...found, line.slice(0, Math.max(0, line.indexOf(":"))), afterRevision ?? ""].map(unquoted);
}

/** Git writes a name that is not ASCII as quoted octal bytes. */
function unquoted(name: string): string {
  return name.replace(/^"|"$/g, "").replace(/(?:\\[0-7]{3})+/g, (bytes) =>
    String(
      Buffer.from(
        bytes
          .split("\\")
          .slice(1)
          .map((byte) => Number.parseInt(byte, 8)),
      ),
    ),
  );
}
