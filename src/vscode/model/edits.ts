import { Bans } from "../../context/control/bans.ts";
import { PinReader, placeText } from "../../context/control/pins.ts";
import { type ContextyFolder, prepareFolder } from "../../contexty/folder.ts";
import { type LineRange, type Pin, pinId } from "../../contexty/formats.ts";
import type { Part } from "../../contexty/parts.ts";
import { filesOf, type PinnedFile } from "../../contexty/pinned-files.ts";
import { ProjectFiles } from "../../contexty/project-files.ts";
import { isSamePlace, newPin, type SessionFiles } from "../../contexty/session-files.ts";
import { isInside, realPath, resolvePath } from "../../paths/resolve.ts";
import type { Snapshot } from "./project.ts";
import { pathKey, type Row } from "./tree.ts";

/** A file, a folder or a file's lines, by its absolute path. */
export interface Target {
  readonly path: string;
  readonly lines?: LineRange;
}

type Destination = Pick<Snapshot, "folder" | "parts"> & { readonly files: Pick<SessionFiles, "pin" | "remove"> };

/** Pins what the plugin would accept, as far as the files tell, and gives a reason for each file that it would not. */
export async function addTargets({ folder, files, parts }: Destination, targets: readonly Target[]): Promise<string[]> {
  const { place } = folder;
  const nameOf = ({ path = "", lines }: Partial<Target>): string => pathKey(placeText(path, lines, place));
  const pins = targets.map(({ path, lines }) => newPin(folder, realPath(path), lines));
  const added: PinnedFile[] = [];
  for (const pin of pins) added.push(...(await filesOf(pin, place)));

  const names = new Set(added.map(nameOf));
  const staying = parts.flatMap(({ id, path, lines, standing }) =>
    standing === "pinned" && path && !names.has(nameOf({ path, lines })) ? { id, pinId: id, path, lines } : [],
  );
  const bans = new Bans(await new ProjectFiles(folder).bans.refresh(), place, place);
  const all = await new PinReader().read([...staying, ...added], [], {
    contextWindow: undefined,
    refusal({ path }) {
      const ban = bans.covering(path);
      return ban && `it is banned by ${ban}`;
    },
  });
  const states = all.slice(staying.length);
  const taken = states.filter(({ problem }) => problem === undefined);
  const takenIds = new Set(taken.map((state) => state.pinId));
  if (taken.length > 0) await files.pin(pins.filter((pin) => takenIds.has(pinId(pin))));

  // The export lists a replaced pin until the agent's next request.
  const takenNames = new Set(taken.map(nameOf));
  const replaced = parts.filter((part) => isPin(part) && takenNames.has(nameOf(part)));
  if (replaced.length > 0) await files.remove(replaced.map(({ id }) => id));
  return states.flatMap((state) => (state.problem ? `${nameOf(state)}: ${state.problem}.` : []));
}

/** As `addTargets`, for every session of the project. `undo` is there if anything was pinned. */
export async function addToProject(
  folder: ContextyFolder,
  targets: readonly Target[],
): Promise<{ reasons: string[]; file: string; undo?: () => Promise<void> }> {
  const list = new ProjectFiles(folder).pins;
  const remove = (ids: readonly string[]): Promise<void> => list.edit({ drop: (pin) => ids.includes(pinId(pin)) });
  let undo: (() => Promise<void>) | undefined;
  async function pin(pins: readonly Pin[]): Promise<void> {
    await prepareFolder(folder);
    const old = await list.refresh();
    const add = pins.filter((one) => !old.some((other) => isSamePlace(one, other)));
    await list.edit({ add });
    undo = () => remove(add.map(pinId));
  }
  const reasons = await addTargets({ folder, parts: [], files: { pin, remove } }, targets);
  return { reasons, file: list.path, undo };
}

/** A folder's row takes its pins with it, or a file that is created there later would join the context. */
export async function removeRows({ folder, files }: Snapshot, rows: readonly Row[]): Promise<void> {
  const folders = rows.flatMap(({ kind, path }) => (kind === "folder" && path ? pathKey(path) : []));
  const isCovered = ({ path }: Pin): boolean =>
    folders.some((one) => isInside(one, pathKey(resolvePath(path, folder.place))));
  const pins = (await files.pins.refresh()).filter(isCovered);
  await files.remove([...rows.flatMap(({ parts }) => parts.map(({ id }) => id)), ...pins.map(pinId)]);
}

function isPin({ standing }: Part): boolean {
  return standing === "pinned" || standing === "withheld";
}
