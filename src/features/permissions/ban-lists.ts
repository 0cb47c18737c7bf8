// Where bans are kept: the project's in its file, and a session's in its entries.
import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import type { ContextyFolder } from "../../config/contexty/folder.ts";
import { ListFile, type ListFormat } from "../../config/contexty/list-file.ts";
import type { Place } from "../../lib/paths/place.ts";
import { resolvePath, shortPath } from "../../lib/paths/resolve.ts";
import { patternProblem, splitGlob } from "../../lib/paths/rules.ts";
import { dataOf, type History } from "../../transcript/history.ts";

const MAX_BANS = 1000;

export const pathPattern = z.string().refine((path) => patternProblem(path) === undefined);

export const BANS: ListFormat<string> = {
  key: "bans",
  item: pathPattern,
  expected: "a path or a glob in quotes",
  maxItems: MAX_BANS,
};

export function projectBans(folder: ContextyFolder): ListFile<string> {
  return new ListFile(join(folder.path, "bans.json"), BANS);
}

/** The session's own bans, and its id, by which a fork finds the files to start from. */
export const SESSION_BANS_ENTRY = "jev:context";
const sessionBansSchema = z.object({ sessionId: z.string(), bans: z.array(BANS.item) });

export function savedBans(history: History): z.output<typeof sessionBansSchema> | undefined {
  return dataOf(history, SESSION_BANS_ENTRY, sessionBansSchema).at(-1);
}

/** A ban as it is kept: relative to the project's root, wherever in it the user typed it. */
export function banPattern(target: string, place: Place, root: Place): string {
  const { base, glob } = splitGlob(target);
  const plain = resolvePath(target, place);
  if (glob === undefined || existsSync(plain)) return shortPath(plain, root);
  const folder = shortPath(resolvePath(base, place), root);
  if (folder !== ".") return `${folder.replace(/\/$/, "")}/${glob}`;
  return target.includes("/") ? `${glob.includes("/") ? "" : "./"}${glob}` : target.replace(/^@/, "");
}

/** The bans that the user names, as listed or by their paths. With no name, the latest. */
export function bansNamed(targets: readonly string[], bans: readonly string[], place: Place, root: Place): string[] {
  const named = targets.flatMap((target) => [target.replace(/^@/, ""), banPattern(target, place, root)]);
  return targets.length === 0 ? bans.slice(-1) : bans.filter((ban) => named.includes(ban.replace(/\/$/, "")));
}

/** A ban on a misspelt path protects nothing. */
export function spellingNotes(bans: readonly string[], root: Place): string[] {
  const missing = bans.filter((ban) => !splitGlob(ban).glob && !existsSync(resolvePath(ban, root)));
  return missing.length > 0 ? [`There is no ${missing.join(" or ")} yet, so check the spelling.`] : [];
}
