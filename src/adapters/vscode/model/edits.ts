import type { ContextyFolder } from "../../../config/contexty/folder.ts";
import { fingerprintOf } from "../../../features/pins/files/fingerprint.ts";
import { type Pin, pinId } from "../../../features/pins/files/formats.ts";
import { limitsOf } from "../../../features/pins/files/next-parts.ts";
import { NO_EXPORT } from "../../../features/pins/files/parts.ts";
import { withFingerprint } from "../../../features/pins/files/pin-list.ts";
import { filesOf, type PinnedFile, splitLines } from "../../../features/pins/files/pinned-files.ts";
import { ProjectFiles } from "../../../features/pins/files/project-files.ts";
import type { LineRange } from "../../../features/pins/files/ranges.ts";
import { newPin, type SessionFiles } from "../../../features/pins/files/session-files.ts";
import { isGiven, type PinLimits, placeText, tryPins } from "../../../features/pins/pin-reader.ts";
import { realPath } from "../../../lib/paths/resolve.ts";
import type { SessionSnapshot } from "./project.ts";
import { pathKey, type Row } from "./tree.ts";

/** A file, a folder or a file's lines, by its absolute path. */
export interface PinTarget {
  readonly path: string;
  readonly lines?: LineRange;
  /** The document in which `lines` were selected. The file may have changed since the editor loaded it. */
  readonly text?: string;
}

type Destination = Pick<SessionSnapshot, "folder" | "parts"> & { readonly files: Pick<SessionFiles, "pin" | "limits"> };

/** Pins what the plugin would accept, as far as the files tell, and gives a reason for each file that it would not. */
export async function addTargets(
  { folder, files, parts }: Destination,
  targets: readonly PinTarget[],
): Promise<string[]> {
  const { place } = folder;
  const pins = await Promise.all(targets.map((target) => pinOf(folder, target)));
  const added: PinnedFile[] = [];
  for (const pin of pins) added.push(...(await filesOf(pin, place)));

  const sent = parts.flatMap(({ id, path, lines, standing }) =>
    standing === "pinned" && path ? { id, pinId: id, path, lines } : [],
  );
  const states = await tryPins(added, sent, await files.limits());
  const taken = new Set(states.filter(isGiven).map((state) => state.pinId));
  if (taken.size > 0) await files.pin(pins.filter((pin) => taken.has(pinId(pin))));
  return states
    .filter((state) => !isGiven(state))
    .map(({ path, lines, problem }) => `${pathKey(placeText(path, lines, place))}: ${problem}.`);
}

async function pinOf(folder: ContextyFolder, { path, lines, text }: PinTarget): Promise<Pin> {
  const pin = newPin(folder, realPath(path), lines);
  const all = text === undefined ? [] : splitLines(text);
  return lines && lines.from <= all.length
    ? { ...pin, fingerprint: fingerprintOf(all, lines) }
    : withFingerprint(pin, folder);
}

/** As `addTargets`, for every session of the project. `undo` is there if anything was pinned. */
export async function addToProject(
  folder: ContextyFolder,
  targets: readonly PinTarget[],
): Promise<{ reasons: string[]; file: string; undo?: () => Promise<void> }> {
  const project = new ProjectFiles(folder);
  await project.refresh();
  const list = project.pins;
  let undo: (() => Promise<void>) | undefined;
  async function pin(pins: readonly Pin[]): Promise<void> {
    const replaced = new Set((await list.samePlaceAs(pins)).map(pinId));
    const [before, ids] = [list.items.filter((old) => replaced.has(pinId(old))), new Set(pins.map(pinId))];
    await project.pin(pins);
    undo = () => list.edit({ add: before, drop: (one) => ids.has(pinId(one)) });
  }
  const limits = async (): Promise<PinLimits> => limitsOf(NO_EXPORT.terms, project);
  const reasons = await addTargets({ folder, parts: [], files: { pin, limits } }, targets);
  return { reasons, file: list.path, undo };
}

/** Only rows that have a × count. A folder's row also keeps out the files that are created there later. */
export async function removeRows({ files }: SessionSnapshot, rows: readonly Row[]): Promise<void> {
  const removable = rows.filter(({ kind }) => kind === "folder" || kind === "file" || kind === "part");
  if (removable.length === 0) return;
  await files.remove(
    removable.flatMap(({ parts }) => parts.map(({ id }) => id)),
    removable.flatMap(({ kind, path }) => (kind === "folder" && path ? path : [])),
  );
}
