import { existsSync } from "node:fs";
import { prepareFolder } from "../../../config/contexty/folder.ts";
import { resolvePath } from "../../../lib/paths/resolve.ts";
import { splitGlob } from "../../../lib/paths/rules.ts";
import { plural } from "../../../lib/text/words.ts";
import { spelledFrom } from "../../permissions/rule-watch.ts";
import type { Control } from "../view-updater.ts";
import { banPattern, parsePlace, parseTargets } from "./targets.ts";

export async function listBans({ wishes }: Control): Promise<string[]> {
  await wishes.refresh();
  const { patterns } = wishes.bans;
  if (patterns.length === 0) return ["Nothing is banned. /ban @path bans a file, a folder or a glob."];
  const scope = (pattern: string): string =>
    wishes.sessionBans.includes(pattern) && !wishes.project.bans.items.includes(pattern) ? "this session" : "project";
  return ["Banned:", ...patterns.map((pattern) => `${pattern} (${scope(pattern)})`), "/ban undo @path lifts one."];
}

export async function addBans(control: Control, argument: string): Promise<string[]> {
  const { wishes, session } = control;
  const { folder } = wishes.project;
  const { targets, project } = parseTargets(argument, wishes.place);
  if (targets.length === 0 && project) throw new Error("Name what to ban: /ban @path --project.");
  if (targets.length === 0) return listBans(control);
  const ranged = targets.find((target) => parsePlace(target, wishes.place).lines);
  if (ranged) throw new Error(`A ban covers whole files. To drop only those lines, use /ctx remove ${ranged}.`);
  const patterns = targets.map((target) => banPattern(target, wishes.place, folder.place));
  if (project) {
    await prepareFolder(folder);
    await wishes.project.bans.edit({ add: patterns });
  } else wishes.save([...new Set([...wishes.sessionBans, ...patterns])]);
  const changed = await control.settle();

  const missing = patterns.filter((one) => !splitGlob(one).glob && !existsSync(resolvePath(one, folder.place)));
  const hasSummary = control.compactionSummary !== undefined || session.delivery.standing("summary").length > 0;
  const hasHistory = session.delivery.calls().turns.length > 0;
  return [
    `Banned ${patterns.join(", ")} for ${project ? "the project" : "this session"}; ${plural(changed, "result")} taken out.`,
    missing.length > 0 ? `There is no ${missing.join(" or ")} yet, so check the spelling.` : [],
    hasHistory
      ? `Prompts, replies${hasSummary ? ", earlier summaries" : ""} and your own ! commands keep whatever they quote of it.`
      : [],
  ].flat();
}

/** With no path, the latest ban. */
export async function undoBans(control: Control, argument: string): Promise<string[]> {
  const { wishes } = control;
  const { bans: shared, folder } = wishes.project;
  await wishes.refresh();
  const { patterns } = wishes.bans;
  const { targets } = parseTargets(argument, wishes.place);
  const named = targets.flatMap((target) => [target.replace(/^@/, ""), banPattern(target, wishes.place, folder.place)]);
  const lifted =
    targets.length === 0 ? patterns.slice(-1) : patterns.filter((one) => named.includes(one.replace(/\/$/, "")));
  if (lifted.length === 0)
    return [...(targets.length > 0 ? ["There is no such ban."] : []), ...(await listBans(control))];
  const isLifted = (pattern: string): boolean => lifted.includes(pattern);
  const inProject = shared.items.some(isLifted);
  if (inProject) await shared.edit({ drop: isLifted });
  await control.session.ruleWatch.release((rule) => isLifted(spelledFrom(folder.place, rule) ?? ""));
  if (wishes.sessionBans.some(isLifted)) wishes.save(wishes.sessionBans.filter((one) => !isLifted(one)));
  await control.settle();
  return [`Lifted the ban on ${lifted.join(", ")}${inProject ? " for the project" : ""}.`];
}
