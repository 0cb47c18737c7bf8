import { relative, sep } from "node:path";
import type { Place } from "../../../lib/paths/place.ts";
import { isInside, resolvePath } from "../../../lib/paths/resolve.ts";
import { type Pin, pinId } from "./formats.ts";
import { fileKey, foundLines, type PinnedFile, subfolderId } from "./pinned-files.ts";

/** What the user takes out of the context. */
export interface Removal {
  /** Of parts or pins. */
  readonly ids: readonly string[];
  /** Absolute. Files that are created in one later stay out too. */
  readonly folders?: readonly string[];
}

/** `path` relative to `folder`, with forward slashes: empty for the folder itself, undefined if it is outside. */
export function nameWithin(folder: string, path: string): string | undefined {
  const [outer, inner] = [folder.normalize(), path.normalize()];
  return isInside(outer, inner) ? relative(outer, inner).replaceAll(sep, "/") : undefined;
}

/** The ids to blacklist so that no pin still sends what was removed. `files` are the files of `pins`. */
export async function idsToBlacklist(
  { ids, folders = [] }: Removal,
  pins: readonly Pin[],
  files: readonly PinnedFile[],
  place: Place,
): Promise<string[]> {
  const gone = new Set(ids);
  // Two pins of the same lines show as one row, so removing that row must remove both.
  const paths = new Set(files.filter(({ id }) => gone.has(id)).map(({ path }) => fileKey(path)));
  const placed: { id: string; key: string }[] = [];
  for (const file of files.filter(({ path }) => paths.has(fileKey(path))))
    placed.push({
      id: file.id,
      key: JSON.stringify([fileKey(file.path), (await foundLines(file)) ?? { lost: file.lines }]),
    });
  const places = new Set(placed.filter(({ id }) => gone.has(id)).map(({ key }) => key));
  for (const { id, key } of placed) if (places.has(key)) gone.add(id);

  const isInFolder = (path: string): boolean => folders.some((folder) => nameWithin(folder, path) !== undefined);
  const withFiles = new Set(files.map((file) => file.pinId));
  const withFilesLeft = new Set(
    files.flatMap((file) => (gone.has(file.id) || isInFolder(file.path) ? [] : file.pinId)),
  );
  for (const pin of pins) {
    const [id, path] = [pinId(pin), resolvePath(pin.path, place)];
    // A pinned folder with no file left goes too: it would be invisible, yet send any file created there.
    if (isInFolder(path) || (withFiles.has(id) && !withFilesLeft.has(id))) gone.add(id);
    else
      for (const name of folders.flatMap((folder) => nameWithin(path, folder) ?? [])) gone.add(subfolderId(id, name));
  }
  return [...gone];
}
