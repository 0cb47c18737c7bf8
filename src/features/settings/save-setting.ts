import { CONTEXTY_FILE } from "../../config/contexty/file.ts";
import { configFileIn } from "../../config/global.ts";
import { valueAt } from "../../config/merge.ts";
import { findProject } from "../../config/project.ts";
import { saveInGlobal } from "../../config/save.ts";
import { shortPath } from "../../lib/paths/resolve.ts";
import type { Session } from "../../runtime/session.ts";
import { readSettings } from "../../runtime/settings.ts";

interface Saved {
  /** Where it was saved, and what outranks it. */
  readonly lines: string[];
  /** This project's next session will have another value. */
  readonly isOutranked: boolean;
}

async function projectFileWith(key: string, { place }: Session): Promise<string> {
  const { cwd, home } = place;
  const projects = await Promise.all([findProject(cwd, home), findProject(cwd, home, CONTEXTY_FILE)]);
  const project = projects.find((one) => one?.layer.entries.some(({ setting }) => setting.key === key));
  return project ? shortPath(project.layer.file, place) : "Another settings file";
}

/** Saves one key in the user's own file. A project's file is shared with a team, so it is only named. */
export async function saveSetting(session: Session, key: string, value: string | boolean): Promise<Saved> {
  const { harness, place, loaded } = session;
  // The file may be faulty, or the earlier plugin's, which must stay as it is.
  if (!loaded.valid) throw new Error("Nothing is saved while Jev is not running. /jev status says why.");
  await saveInGlobal(place.home, { [key]: value });
  const saved = `Saved in ${configFileIn("~")}.`;
  const next = valueAt((await readSettings(harness, { maintain: false })).config, key);
  if (next === value) return { lines: [saved], isOutranked: false };
  const file = await projectFileWith(key, session);
  const outranked = `${file} outranks it: this project starts with "${key}" set to ${JSON.stringify(next)}. Change it there.`;
  return { lines: [saved, outranked], isOutranked: true };
}
