import { existsSync } from "node:fs";
import { prepareFolder } from "../../../config/contexty/folder.ts";
import { resolvePath } from "../../../lib/paths/resolve.ts";
import { splitGlob } from "../../../lib/paths/rules.ts";
import { plural } from "../../../lib/text/words.ts";
import { banPattern } from "../../permissions/ban-lists.ts";
import { banRelativeTo } from "../../permissions/rule-watch.ts";
import { ruleWatch } from "../../permissions/rule-watch-feature.ts";
import type { Part } from "../files/parts.ts";
import type { ViewUpdater } from "../view-updater.ts";
import { parsePlace, parseTargets } from "./targets.ts";

export async function listBans({ pinsAndBans }: ViewUpdater): Promise<string[]> {
  await pinsAndBans.refresh();
  const { patterns } = pinsAndBans.bans;
  if (patterns.length === 0) return ["Nothing is banned. /jev ban @path bans a file, a folder or a glob."];
  const scope = (pattern: string): string =>
    pinsAndBans.sessionBans.includes(pattern) && !pinsAndBans.project.bans.items.includes(pattern)
      ? "this session"
      : "project";
  return ["Banned:", ...patterns.map((pattern) => `${pattern} (${scope(pattern)})`), "/jev ban undo @path lifts one."];
}

export async function addBans(updater: ViewUpdater, argument: string): Promise<string[]> {
  const { pinsAndBans, session } = updater;
  const { folder } = pinsAndBans.project;
  const { targets, project } = parseTargets(argument, pinsAndBans.place);
  if (targets.length === 0 && project) throw new Error("Name what to ban: /jev ban @path --project.");
  if (targets.length === 0) return listBans(updater);
  const ranged = targets.find((target) => parsePlace(target, pinsAndBans.place).lines);
  if (ranged) throw new Error(`A ban covers whole files. To drop only those lines, use /jev context remove ${ranged}.`);
  const patterns = targets.map((target) => banPattern(target, pinsAndBans.place, folder.place));
  // What other bans and removals have yet to take out is not this ban's doing.
  const before = session.harness.transcript ? await updater.updateStubs().then(() => updater.parts()) : [];
  if (project) {
    await prepareFolder(folder);
    await pinsAndBans.project.bans.edit({ add: patterns });
  } else pinsAndBans.save([...new Set([...pinsAndBans.sessionBans, ...patterns])]);
  await updater.applyAndExport();

  const missing = patterns.filter((one) => !splitGlob(one).glob && !existsSync(resolvePath(one, folder.place)));
  const banned = `Banned ${patterns.join(", ")} for ${project ? "the project" : "this session"}`;
  const spelling = missing.length > 0 ? [`There is no ${missing.join(" or ")} yet, so check the spelling.`] : [];
  const { transcript, name } = session.harness;
  if (!transcript)
    return [
      `${banned}, from the next call on.`,
      ...spelling,
      `In ${name}, what the model has already read stays with it.`,
    ];
  const { turns, compactionSummary } = session.edits.conversation();
  const hasSummary = compactionSummary !== undefined || session.edits.ofKind("summary").length > 0;
  const hasHistory = turns.length > 0;
  return [
    `${banned}; ${takenOutText(before, updater.parts())}.`,
    spelling,
    hasHistory
      ? `Prompts, replies${hasSummary ? ", earlier summaries" : ""} and your own ! commands keep whatever they quote of it.`
      : [],
  ].flat();
}

/** Counts only results that the model held: not those that were already pruned, removed, banned or compacted away. */
function takenOutText(before: readonly Part[], after: readonly Part[]): string {
  const held = new Map(before.flatMap(({ id, standing, preview }) => (standing === "held" ? [[id, preview]] : [])));
  const affected = after.filter(({ id }) => held.has(id));
  const whole = affected.filter(({ standing }) => standing === "banned").length;
  const partly = affected.filter(({ id, standing, preview }) => standing === "held" && preview !== held.get(id)).length;
  if (partly === 0) return `${plural(whole, "result")} taken out`;
  if (whole === 0) return `its lines taken out of ${plural(partly, "result")}`;
  return `${plural(whole, "result")} taken out, and its lines from ${partly} more`;
}

/** With no path, the latest ban. */
export async function undoBans(updater: ViewUpdater, argument: string): Promise<string[]> {
  const { pinsAndBans } = updater;
  const { bans: shared, folder } = pinsAndBans.project;
  await pinsAndBans.refresh();
  const { patterns } = pinsAndBans.bans;
  const { targets } = parseTargets(argument, pinsAndBans.place);
  const named = targets.flatMap((target) => [
    target.replace(/^@/, ""),
    banPattern(target, pinsAndBans.place, folder.place),
  ]);
  const lifted =
    targets.length === 0 ? patterns.slice(-1) : patterns.filter((one) => named.includes(one.replace(/\/$/, "")));
  if (lifted.length === 0)
    return [...(targets.length > 0 ? ["There is no such ban."] : []), ...(await listBans(updater))];
  const isLifted = (pattern: string): boolean => lifted.includes(pattern);
  const inProject = shared.items.some(isLifted);
  if (inProject) await shared.edit({ drop: isLifted });
  await updater.session.features
    .stateOf(ruleWatch)
    .release((rule) => isLifted(banRelativeTo(folder.place, rule) ?? ""));
  if (pinsAndBans.sessionBans.some(isLifted)) pinsAndBans.save(pinsAndBans.sessionBans.filter((one) => !isLifted(one)));
  await updater.applyAndExport();
  return [`Lifted the ban on ${lifted.join(", ")}${inProject ? " for the project" : ""}.`];
}
