import type { Surroundings } from "../../lib/surroundings.ts";
import type { SavedSession, SessionArchive } from "../../runtime/archive.ts";

export async function holdsPrompt({ history }: SavedSession): Promise<boolean> {
  for await (const { kind } of history()) if (kind === "prompt") return true;
  return false;
}

/** The newest session in which something was asked. Rejects, with a message for the user, when there is none. */
export async function latestSession(archive: SessionArchive, around: Surroundings): Promise<SavedSession> {
  for (const path of await archive.find(around)) {
    const session = await archive.open(path);
    if (await holdsPrompt(session)) return session;
  }
  throw new Error(
    `No ${archive.name} session was found for ${around.cwd}. Run this in the folder where the agent was started, or name a session file.`,
  );
}
