import { stat } from "node:fs/promises";
import { undefinedIfAbsent } from "../../lib/files/read.ts";
import type { Surroundings } from "../../lib/surroundings.ts";
import { errorMessage } from "../../lib/text/error.ts";
import { oneLine } from "../../lib/text/terminal.ts";
import { newestFirst, type SessionArchive } from "../../runtime/archive.ts";
import { FormatArchive, fileOf, filesUnder } from "../../runtime/saved/format.ts";
import { requireFile } from "../../runtime/saved/lines.ts";
import { HERMES_SESSIONS } from "../hermes/sessions/format.ts";
import { CLAUDE_SESSIONS } from "../hooks/claude/sessions/format.ts";
import { CODEX_SESSIONS } from "../hooks/codex/sessions/format.ts";
import { OPENCODE_SESSIONS } from "../opencode/sessions/format.ts";
import { piArchive } from "../pi/sessions/archive.ts";

const FORMATS = [CODEX_SESSIONS, CLAUDE_SESSIONS, OPENCODE_SESSIONS, HERMES_SESSIONS];
const OTHER_NAMES = "Claude Code, Codex, OpenCode or Hermes";
const MAY_HOLD_SESSIONS = /\.(?:jsonl?|db)$/;

/** The sessions of every harness. A file is known by its content. `warn` gets one line that is safe to print. */
export function everyArchive(around: Surroundings, warn: (message: string) => void): SessionArchive {
  const tell = (message: string): void => warn(oneLine(message));
  const pi = piArchive();
  const archives = [pi, ...FORMATS.map((format) => new FormatArchive(format, around, tell))];
  const owners = new Map<string, SessionArchive>();

  async function findOwner(path: string): Promise<SessionArchive | undefined> {
    await requireFile(await fileOf(path));
    for (const archive of archives) if (await archive.recognises(path)) return archive;
    return undefined;
  }

  async function ownerOf(path: string): Promise<SessionArchive> {
    const owner = owners.get(path) ?? (await findOwner(path));
    if (owner) return owner;
    throw new Error(
      `${path} is not a senpi, OmO or pi session, nor one of ${OTHER_NAMES}. Name a session's UTF-8 .jsonl file, an export or a database, or name none to take this project's.`,
    );
  }

  function ownedBy(owner: SessionArchive, paths: string[]): string[] {
    for (const path of paths) owners.set(path, owner);
    return paths;
  }

  return {
    name: pi.name,
    otherNames: OTHER_NAMES,
    recognises: async (path) => (await findOwner(path)) !== undefined,
    async open(path) {
      const owner = await ownerOf(path);
      return { ...(await owner.open(path)), harness: owner.name };
    },
    async find(place) {
      const found = await Promise.all(
        archives.map(async (archive) => {
          const sessions = await archive.find(place);
          for (const { path } of sessions) owners.set(path, archive);
          return sessions;
        }),
      );
      return newestFirst(found.flat());
    },
    async sessionsAt(path) {
      const isFolder = (await stat(path).catch(undefinedIfAbsent))?.isDirectory();
      const found: string[][] = [];
      for (const file of isFolder ? await filesUnder(path, MAY_HOLD_SESSIONS) : [path]) {
        const owner = await (isFolder ? findOwner(file).catch((error) => tell(errorMessage(error))) : ownerOf(file));
        if (owner) found.push(ownedBy(owner, await owner.sessionsAt(file)));
      }
      return found.flat();
    },
    async subagentsOf(paths, cwd) {
      const children: string[][] = [];
      for (const archive of archives) {
        const own = paths.filter((path) => owners.get(path) === archive);
        children.push(ownedBy(archive, await archive.subagentsOf(own, cwd)));
      }
      return children.flat();
    },
    installedSkills: (place, harness) => (archives.find(({ name }) => name === harness) ?? pi).installedSkills(place),
  };
}
