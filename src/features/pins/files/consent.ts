import * as z from "zod";
import { type ContextyFolder, findFolder } from "../../../config/contexty/folder.ts";
import { grantFor, hasConsent } from "../../../config/grants.ts";
import type { Entry } from "../../../config/layer.ts";
import { type Project, projectId } from "../../../config/project.ts";
import type { Setting } from "../../../config/setting.ts";
import type { Place } from "../../../lib/paths/place.ts";
import { type Pin, pinId } from "./formats.ts";
import { ProjectFiles } from "./project-files.ts";

export const UNTRUSTED = "the host does not trust this project";
export const UNCONFIRMED = "it came with the repository; confirm it with /jev trust";

const PIN: Setting = {
  kind: "setting",
  key: "pin",
  about: "A file that every session gives to the model.",
  schema: z.string(),
  project: () => true,
};

/** Git-tracked pins as a project's settings, so that they are reviewed and granted like any other. */
async function pinsAsProject(folder: ContextyFolder, tracked: readonly Pin[]): Promise<Project> {
  const { path: file, place } = folder;
  const entries = tracked.map(
    ({ path, lines, except }): Entry => ({
      setting: PIN,
      value: (lines ? `${path}:${lines.from}-${lines.to}` : path) + (except ? ` except ${except.join(", ")}` : ""),
      file,
      line: 1,
    }),
  );
  return {
    folder: place.cwd,
    id: await projectId(place.cwd),
    layer: { file, entries, problems: [], hasLegacyKeys: false },
  };
}

/** Why each of the project's pins that may not be sent yet must wait, by its id. `watched` gains the record of consent. */
export async function waitingPins(
  project: ProjectFiles,
  isTrusted: boolean,
  watched?: Set<string>,
): Promise<Map<string, string>> {
  if (!isTrusted) return new Map(project.allPins.map((pin) => [pinId(pin), UNTRUSTED]));
  const tracked = await project.trackedPins();
  if (tracked.length === 0) return new Map();
  const { home } = project.folder.place;
  const asking = await pinsAsProject(project.folder, tracked);
  watched?.add(grantFor(home, asking, []).recordFile);
  const isConfirmed = await hasConsent(home, asking, asking.layer.entries);
  return new Map(isConfirmed ? [] : tracked.map((pin) => [pinId(pin), UNCONFIRMED]));
}

/** Undefined when Git tracks none. Never rejects. */
export async function findTrackedPins(place: Place): Promise<Project | undefined> {
  const files = new ProjectFiles(await findFolder(place));
  await files.refresh();
  const tracked = await files.trackedPins();
  return tracked.length > 0 ? pinsAsProject(files.folder, tracked) : undefined;
}
