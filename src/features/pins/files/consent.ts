import * as z from "zod";
import { type ContextyFolder, findFolder } from "../../../config/contexty/folder.ts";
import { hasConsent } from "../../../config/grants.ts";
import type { Entry } from "../../../config/layer.ts";
import { type Project, projectId } from "../../../config/project.ts";
import type { Setting } from "../../../config/setting.ts";
import type { Place } from "../../../lib/paths/place.ts";
import { type Pin, pinId } from "./formats.ts";
import { ProjectFiles } from "./project-files.ts";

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

/** The project's pins, less those that Git tracks until the user has confirmed them. */
export async function consentedPins(project: ProjectFiles): Promise<Pin[]> {
  const { folder, allPins } = project;
  const tracked = await project.trackedPins();
  const asking = await pinsAsProject(folder, tracked);
  if (await hasConsent(folder.place.home, asking, asking.layer.entries)) return allPins;
  const waiting = new Set(tracked.map(pinId));
  return allPins.filter((pin) => !waiting.has(pinId(pin)));
}

/** Undefined when Git tracks none. Never rejects. */
export async function findTrackedPins(place: Place): Promise<Project | undefined> {
  const files = new ProjectFiles(await findFolder(place));
  await files.refresh();
  const tracked = await files.trackedPins();
  return tracked.length > 0 ? pinsAsProject(files.folder, tracked) : undefined;
}
