import { isPin, isPresent, type Part, tokensOf } from "../../../features/pins/files/parts.ts";
import { rangesText } from "../../../features/pins/files/ranges.ts";
import { COVERED } from "../../../features/pins/pin-reader.ts";
import { groupBy } from "../../../lib/group-by.ts";
import type { Place } from "../../../lib/paths/place.ts";
import { resolvePath, shortPath } from "../../../lib/paths/resolve.ts";
import { inert, oneLine } from "../../../lib/text/terminal.ts";
import { roughTokens } from "../../../lib/text/tokens.ts";
import { plural } from "../../../lib/text/words.ts";

/** With more files than this, folders start closed: the editor asks for each open folder's rows one by one. */
const MAX_OPEN_FILES = 200;
const byName = new Intl.Collator(undefined, { numeric: true }).compare;

/** A row of the tree. Its texts are plain, and each is one line. */
export interface Row {
  readonly kind: "project" | "folder" | "file" | "part" | "others" | "hint";
  /** The same after a refresh, so that what is open stays open. */
  readonly id: string;
  readonly label: string;
  readonly description: string;
  /** A codicon. `file` and `folder` are drawn by the user's icon theme. */
  readonly icon: string;
  /** Absolute. */
  readonly path?: string;
  /** All that the row stands for, those of its children too. */
  readonly parts: readonly Part[];
  readonly startsOpen?: boolean;
  /** Worked out only for rows that are opened. Absent for a leaf. */
  readonly children?: () => Row[];
}

/** Shown when there are no files, since the editor accepts no drop on an empty view. */
const HINT: Row = {
  kind: "hint",
  id: "hint",
  icon: "add",
  label: "No files yet",
  description: "drop one here",
  parts: [],
};

interface File {
  readonly path: string;
  /** The folders down to it, then its own name. */
  readonly names: readonly string[];
  readonly parts: readonly Part[];
}

/** Parts in the context, and pins that were left out, so that the user sees why. */
export function isShown(part: Part): boolean {
  return isPresent(part) || part.standing === "withheld";
}

/** macOS stores Korean names decomposed, and a model spells them composed. */
export function pathKey(path: string): string {
  return path.normalize();
}

export function sizeText(parts: readonly Part[]): string {
  return roughTokens(tokensOf(parts.filter(isPresent)));
}

/** The top rows: folders, files, then the results that are no file's text. */
export function rowsOf(parts: readonly Part[], place: Place): Row[] {
  if (parts.length === 0) return [HINT];
  const files = Array.from(
    groupBy(parts, ({ path }) => path && pathKey(path)),
    ([key, group]): File => {
      const path = group[0]?.path ?? key;
      // A leading `/` stays with the first name, and so does the `./` that tells a folder named `~` from the home.
      const names = pathKey(shortPath(path, place))
        .replace(/^\.\/@/, "@")
        .split(/(?<!^\.?)\//);
      return { path, names, parts: group };
    },
  );
  const rows = rowsBelow(files, 0, place, files.length <= MAX_OPEN_FILES);
  const others = parts.filter(({ path }) => !path);
  if (others.length === 0) return rows;
  const description = `${plural(others.length, "result")} · ${sizeText(others)}`;
  const children = (): Row[] => others.map(partRow);
  const texts = { id: "others", icon: "output", label: "Other results", description };
  return [...rows, { kind: "others", ...texts, parts: others, children }];
}

function rowsBelow(files: readonly File[], depth: number, place: Place, startsOpen: boolean): Row[] {
  const folders = groupBy(files, ({ names }) => (names.length > depth + 1 ? names[depth] : undefined));
  const folderRows = Array.from(folders.values(), (within): Row => {
    const names = sharedFolders(within, depth + 1);
    const parts = within.flatMap((file) => file.parts);
    return {
      kind: "folder",
      id: `folder:${names.join("/")}`,
      label: inert(names.slice(depth).join("/")),
      description: sizeText(parts),
      icon: "folder",
      path: resolvePath(names.join("/").replace(/^@/, "./@"), place),
      parts,
      startsOpen,
      children: () => rowsBelow(within, names.length, place, startsOpen),
    };
  });
  const fileRows = files.filter(({ names }) => names.length === depth + 1).map(fileRow);
  return [folderRows, fileRows].flatMap((rows) => rows.sort((one, other) => byName(one.label, other.label)));
}

/** A chain of folders with nothing else in them is one row, as in the editor's own explorer. */
function sharedFolders(files: readonly File[], known: number): readonly string[] {
  const first = files[0]?.names ?? [];
  let count = known;
  while (files.every(({ names }) => names.length > count + 1 && names[count] === first[count])) count += 1;
  return first.slice(0, count);
}

function fileRow({ path, names, parts }: File): Row {
  const present = parts.filter(isPresent);
  const held = present.length > 0 ? [rangesText(present), sizeText(present)] : [];
  // A pin within another takes nothing from the file, so only its own row tells of it.
  const telling = parts.filter((part) => !isCovered(part));
  const inOrder = (): Part[] => parts.toSorted((one, other) => (one.lines?.from ?? 0) - (other.lines?.from ?? 0));
  return {
    kind: "file",
    id: `file:${pathKey(path)}`,
    label: inert(names.at(-1) ?? path),
    description: [...held, ...new Set(telling.flatMap(marks))].join(" · "),
    icon: pinIcon(telling) ?? "file",
    path,
    parts,
    ...(parts.length > 1 && { children: () => inOrder().map(partRow) }),
  };
}

function partRow(part: Part): Row {
  const origin = part.standing === "held" ? [inert(part.tool)] : marks(part);
  return {
    kind: "part",
    id: `part:${part.id}`,
    label: part.path ? rangesText([part]) : oneLine(part.title) || inert(part.tool),
    description: [...(isPresent(part) ? [sizeText([part])] : []), ...origin].join(" · "),
    icon: pinIcon([part]) ?? (part.path ? "eye" : "output"),
    path: part.path,
    parts: [part],
  };
}

/** The sidebar cuts a description off at its usual width, so the icon must tell what became of a pin. */
function pinIcon(parts: readonly Part[]): string | undefined {
  if (parts.some((part) => part.standing === "withheld" && !isCovered(part))) return "warning";
  return parts.some(isPin) ? "pinned" : undefined;
}

function isCovered({ standing, title }: Part): boolean {
  return standing === "withheld" && title === COVERED;
}

function marks({ standing, title }: Part): string[] {
  if (standing === "withheld") return [`left out: ${oneLine(title)}`];
  return standing === "pinned" ? ["pinned"] : [];
}
