import { isInside, realPath } from "../../../lib/paths/resolve.ts";
import { estimateTokens, roughTokens } from "../../../lib/text/tokens.ts";
import { plural } from "../../../lib/text/words.ts";
import { breakLines } from "../../../runtime/cache-break.ts";
import { PINS } from "../files/formats.ts";
import { withFingerprint } from "../files/pin-list.ts";
import { filesOf } from "../files/pinned-files.ts";
import { newPin } from "../files/session-files.ts";
import { isGiven, placeText, tryPins } from "../pin-reader.ts";
import type { ViewUpdater } from "../view-updater.ts";
import { overviewLines } from "./overview.ts";
import { parsePlace, parseTargets } from "./targets.ts";

export const USAGE =
  "Use /jev context, /jev context all, /jev context add @path[:from-to] [--project], or /jev context remove @path[:from-to] [--project].";
const MAX_REASONS = 5;

export async function showContext(updater: ViewUpdater, argument: string): Promise<string[]> {
  if (!["", "all"].includes(argument)) throw new Error(USAGE);
  await updater.applyAndExport();
  const window = updater.session.edits.window();
  const summaries = [...new Set(window.covers.values())].map(({ text }) => text);
  const sizes = [
    ...window.turns.filter((turn) => window.shows(turn)).map(({ tokens }) => tokens),
    ...[...summaries, updater.session.edits.conversation().compactionSummary ?? ""].map(estimateTokens),
  ];
  const overview = overviewLines({
    parts: updater.parts(),
    conversationTokens: sizes.reduce((total, size) => total + size, 0),
    bans: updater.pinsAndBans.bans.patterns,
    place: updater.pinsAndBans.place,
    all: argument === "all",
  });
  const unpinned = updater.pinsAndBans.project.unpinnedOldParts;
  const oldParts = `Not pinned: ${plural(unpinned, "part")} of the old .contexty/tool-parts.json. Only its first ${PINS.maxItems} reads of files are.`;
  return [...overview, ...(unpinned > 0 ? [oldParts] : []), ...breakLines(updater.session.history())];
}

export async function addPins(updater: ViewUpdater, argument: string): Promise<string[]> {
  const { pinsAndBans } = updater;
  const { folder } = pinsAndBans.project;
  const { targets, project } = parseTargets(argument, pinsAndBans.place);
  if (targets.length === 0) throw new Error(USAGE);
  await pinsAndBans.refresh();
  const report: string[] = [];
  for (const target of targets) {
    const { path, lines } = parsePlace(target, pinsAndBans.place);
    const name = placeText(path, lines, pinsAndBans.place);
    if (project && !isInside(folder.place.cwd, realPath(path))) {
      report.push(`Not pinned: ${name} is outside the project. Pin it without --project.`);
      continue;
    }
    const pin = await withFingerprint(newPin(folder, path, lines), folder);
    const sent = (await updater.pins(true)).filter(({ problem }) => problem === undefined);
    const states = await tryPins(await filesOf(pin, folder.place), sent, updater.limits);
    const taken = states.filter(isGiven);
    const reasons = states
      .filter((state) => !isGiven(state))
      .map((state) => `Not pinned: ${placeText(state.path, state.lines, pinsAndBans.place)}: ${state.problem}.`);
    if (taken.length > 0) {
      // In the session too, where it needs no consent.
      await pinsAndBans.own.pin([pin]);
      if (project) await pinsAndBans.project.pin([pin]);
      await pinsAndBans.refresh();
      const tokens = roughTokens(taken.reduce((total, state) => total + state.tokens, 0));
      const size =
        taken[0]?.path === path ? (taken[0].problem ?? tokens) : `${plural(taken.length, "file")}, ${tokens}`;
      report.push(
        `Pinned ${placeText(path, taken[0]?.lines, pinsAndBans.place)} (${size})${project ? " for the project" : ""}.`,
      );
    }
    report.push(
      ...reasons.slice(0, MAX_REASONS),
      ...(reasons.length > MAX_REASONS ? [`… and ${reasons.length - MAX_REASONS} more.`] : []),
    );
  }
  await updater.applyAndExport();
  return report;
}
