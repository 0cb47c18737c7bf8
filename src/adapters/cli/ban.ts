import type { Command } from "commander";
import { type ContextyFolder, findFolder, prepareFolder } from "../../config/contexty/folder.ts";
import { banPattern, bansNamed, projectBans, spellingNotes } from "../../features/permissions/ban-lists.ts";
import { HeldRules } from "../../features/permissions/held.ts";
import { banRelativeTo } from "../../features/permissions/rule-watch.ts";
import { parsePlace } from "../../features/pins/commands/targets.ts";
import type { Place } from "../../lib/paths/place.ts";
import { realPath, shortPath } from "../../lib/paths/resolve.ts";
import { patternProblem } from "../../lib/paths/rules.ts";
import { inert } from "../../lib/text/terminal.ts";
import { printWarnings } from "./output.ts";
import { here } from "./surroundings.ts";

export function addBanCommand(program: Command): void {
  const ban = program
    .command("ban")
    .summary("keep files out of the agent's context")
    .description("keep files, folders or globs out of the agent's context, in every session of this project")
    .usage("[paths...] | list | undo [paths...]")
    .argument("[paths...]", "quote a glob, and write ./list for a file of that name")
    .action((paths: string[]) => (paths.length > 0 ? addBans(paths) : listBans()));
  ban.command("list").description("list the project's bans").action(listBans);
  ban.command("undo").description("lift these bans, or the latest").argument("[paths...]").action(undoBans);
}

/** With links followed, as the project's root is. */
const workingPlace = (): Place => ({ ...here(), cwd: realPath(process.cwd()) });

async function addBans(targets: readonly string[]): Promise<void> {
  const place = workingPlace();
  const problem = targets.map(patternProblem).find(Boolean);
  if (problem) throw new Error(problem);
  const ranged = targets.find((target) => parsePlace(target, place).lines);
  if (ranged) throw new Error(`A ban covers whole files, so leave the lines out of ${ranged}.`);
  const folder = await findFolder(place);
  const file = projectBans(folder);
  const patterns = targets.map((target) => banPattern(target, place, folder.place));
  await prepareFolder(folder);
  await file.edit({ add: patterns });
  console.log(inert(`Banned ${patterns.join(", ")} for the project, in ${shortPath(file.path, folder.place)}.`));
  printWarnings(spellingNotes(patterns, folder.place).map(inert));
}

/** Those in the project's file, and those that still hold because an agent's call took them out of it. */
async function bansInForce(folder: ContextyFolder, held: HeldRules): Promise<string[]> {
  const file = projectBans(folder);
  await file.refresh();
  if (file.problem !== undefined) throw new Error(file.problem);
  const heldBans = (await held.read()).flatMap((rule) => banRelativeTo(folder.place, rule) ?? []);
  return [...new Set([...file.items, ...heldBans])];
}

async function listBans(): Promise<void> {
  const place = workingPlace();
  const patterns = await bansInForce(await findFolder(place), new HeldRules(place));
  if (patterns.length === 0) console.error("Nothing is banned for this project. `jev ban PATH` bans a file.");
  for (const pattern of patterns) console.log(inert(pattern));
}

async function undoBans(targets: readonly string[]): Promise<void> {
  const place = workingPlace();
  const folder = await findFolder(place);
  const held = new HeldRules(place);
  const lifted = bansNamed(targets, await bansInForce(folder, held), place, folder.place);
  if (lifted.length === 0) throw new Error("The project has no such ban. `jev ban list` shows those that it has.");
  const file = projectBans(folder);
  const isLifted = (pattern: string): boolean => lifted.includes(pattern);
  if ((await file.refresh()).some(isLifted)) await file.edit({ drop: isLifted });
  await held.release((rule) => isLifted(banRelativeTo(folder.place, rule) ?? ""));
  console.log(inert(`Lifted the ban on ${lifted.join(", ")} for the project.`));
}
