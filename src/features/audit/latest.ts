import type { Surroundings } from "../../lib/surroundings.ts";
import type { SavedSession, SessionArchive } from "../../runtime/archive.ts";

export async function holdsPrompt({ history }: SavedSession): Promise<boolean> {
  for await (const { kind } of history()) if (kind === "prompt") return true;
  return false;
}

/** The newest session in which something was asked. Rejects, with a message for the user, when there is none. */
export async function latestSession(archive: SessionArchive, around: Surroundings): Promise<SavedSession> {
  for (const { path } of await archive.find(around)) {
    const session = await archive.open(path);
    if (await holdsPrompt(session)) return session;
  }
  throw noSessionError(archive, around.cwd);
}

export function noSessionError({ name, otherNames }: SessionArchive, folder: string): Error {
  const others = otherNames ? `, nor one of ${otherNames}` : "";
  return new Error(
    `No ${name} session was found for ${folder}${others}. Run this in the folder where the agent was started, or name a session file.`,
  );
}
