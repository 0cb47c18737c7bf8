import { stat } from "node:fs/promises";
import type { Place } from "../../../lib/paths/place.ts";
import { resolvePath } from "../../../lib/paths/resolve.ts";
import { PathRules } from "../../../lib/paths/rules.ts";
import { type Pin, pinId } from "../files/formats.ts";
import { fileOf, filesOf, linesNow } from "../files/pinned-files.ts";
import { isSameRange, type LineRange } from "../files/ranges.ts";
import { nameWithin } from "../files/removal.ts";
import { placeText } from "../pin-reader.ts";
import type { ViewUpdater } from "../view-updater.ts";
import { USAGE } from "./ctx-command.ts";
import { parsePlace, parseTargets } from "./targets.ts";

const WHOLE_FOLDER = /(?<=.)\/\*\*$/;

export async function removeParts(updater: ViewUpdater, argument: string): Promise<string[]> {
  const { targets, project } = parseTargets(argument, updater.pinsAndBans.place);
  if (targets.length === 0) throw new Error(USAGE);
  await updater.applyAndExport();
  const report: string[] = [];
  for (const target of targets) report.push(await removeTarget(updater, target, project));
  await updater.applyAndExport();
  return report;
}

async function removeTarget(updater: ViewUpdater, target: string, project: boolean): Promise<string> {
  const { own, removed, place, project: shared } = updater.pinsAndBans;
  const root = shared.folder.place;
  const named = await namedBy(target, place);
  const parts = updater
    .parts()
    .filter((part) => part.standing !== "removed" && (named.has(part) || part.id === target));
  const pins = [...own.pins.pins, ...shared.allPins].filter((pin) => !removed.has(pinId(pin)));
  const ids = [...parts.map(({ id }) => id), ...(await namedPins(pins, named, root)).map(pinId)];
  const isInSession = ids.length > 0 || pins.some((pin) => namesBelow(pin, named.folders, root).length > 0);
  if (isInSession) await own.remove(ids, named.folders);

  const narrowed = await narrowedPins(shared.pins.items, named, root);
  const changed = new Set([...(await namedPins(shared.pins.pins, named, root)), ...narrowed].map(pinId));
  const isShared = changed.size > 0;
  if (project && isShared) await shared.pins.edit({ add: narrowed, drop: (pin) => changed.has(pinId(pin)) });

  const name = placeText(named.path, named.lines, place);
  if (!isInSession && !(project && isShared)) return `${name} is not in the context. /jev context shows what is.`;
  return `Removed ${name}.${isShared && !project ? " New sessions still pin it; add --project to end that." : ""}`;
}

/** What a target of `/jev context remove` stands for. */
interface Named {
  readonly path: string;
  readonly lines?: LineRange;
  /** The path, if it is a folder. */
  readonly folders: readonly string[];
  has(part: { path?: string; lines?: LineRange }): boolean;
}

async function namedBy(target: string, place: Place): Promise<Named> {
  const { path, lines } = parsePlace(target.replace(WHOLE_FOLDER, ""), place);
  const rules = new PathRules([{ path: lines ? path : target }], place);
  return {
    path,
    lines,
    folders: !lines && (await stat(path).catch(() => undefined))?.isDirectory() ? [path] : [],
    has: (part) =>
      part.path !== undefined && rules.matches(part.path).length > 0 && (!lines || isSameRange(lines, part.lines)),
  };
}

/** A range goes by the numbers that `/jev context` shows, which need not be those that it was pinned at. */
async function namedPins(pins: readonly Pin[], named: Named, root: Place): Promise<Pin[]> {
  const found: Pin[] = [];
  for (const pin of pins) {
    const file = fileOf(pin, root);
    if (named.has({ path: file.path, lines: named.lines && (await linesNow(file)) })) found.push(pin);
  }
  return found;
}

/** The folders' pins that give something named, each with that as an exception. */
async function narrowedPins(pins: readonly Pin[], named: Named, root: Place): Promise<Pin[]> {
  const narrowed: Pin[] = [];
  for (const pin of pins.filter((one) => !named.has(fileOf(one, root)))) {
    const { except = [] } = pin;
    const files = (await filesOf(pin, root)).filter(named.has).map(({ path }) => path);
    const names = namesBelow(pin, named.folders.length > 0 ? named.folders : files, root);
    if (names.some((name) => !except.includes(name)))
      narrowed.push({ ...pin, except: [...new Set([...except, ...names])] });
  }
  return narrowed;
}

/** Those of `paths` that lie below a pinned folder, by their names within it. */
function namesBelow(pin: Pin, paths: readonly string[], root: Place): string[] {
  return paths.flatMap((path) => nameWithin(resolvePath(pin.path, root), path) || []);
}
