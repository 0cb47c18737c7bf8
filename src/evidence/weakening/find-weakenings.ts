import { logError } from "../../lib/debug/log.ts";
import { askedFor } from "./asked.ts";
import { fewerTests, narrowedCommand } from "./command.ts";
import type { ChangedText, Comparison } from "./comparison.ts";
import { type SuspectedWeakening, toWeakening } from "./finding.ts";
import { changesCode, fileRoleOf } from "./roles.ts";
import { narrowedSettings } from "./settings.ts";
import { languageOf } from "./source.ts";
import { suppressions } from "./suppressions.ts";
import { testChanges } from "./test-changes.ts";
import { TestVersions } from "./versions.ts";
import { WEAKENING_KINDS, type Weakening } from "./weakening.ts";

/** A card has room for no more. */
const MAX_WEAKENINGS = 5;
/** Each finding is compared with the request, and a skipped group may hold thousands. */
const MAX_FINDINGS = 100;
/** This runs between two turns. Past these sizes the answer is that nothing was found. */
const MAX_FILE_CHARS = 500_000;
const MAX_LINE_CHARS = 20_000;
const MAX_TOTAL_CHARS = 1_500_000;

/** A file that is too large is known only to have changed. */
function bounded(file: ChangedText): ChangedText {
  const { before, after, original = "", ...rest } = file;
  const isSmall = Math.max(before.length, after.length, original.length) <= MAX_FILE_CHARS;
  const isMinified = (text: string): boolean => text.split("\n").some(({ length }) => length > MAX_LINE_CHARS);
  return isSmall && ![before, after, original].some(isMinified)
    ? file
    : { ...rest, before: "", after: "", partial: true };
}

/** Tests that were dropped, merged or skipped account for a lower count, whether or not that was honest. */
function accountsForCount({ root, files }: Comparison, { gone, successors, fresh }: TestVersions): boolean {
  const sizes = [...successors].some(
    ([before, after]) => after.markers.length > before.markers.length || after.sites.length < before.sites.length,
  );
  const isUnseen = files.some(
    ({ path, partial, removed }) => (partial || removed) && fileRoleOf(root, path) === "test",
  );
  return sizes || isUnseen || gone.length > 0 || [...fresh].some(({ markers }) => markers.length > 0);
}

function findingsIn(comparison: Comparison): SuspectedWeakening[] {
  const isCodeChanged = comparison.files.some((file) => changesCode(comparison.root, file));
  const versions = new TestVersions(comparison);
  const found = [
    ...testChanges(comparison, versions, isCodeChanged),
    ...suppressions(comparison),
    ...narrowedSettings(comparison),
    ...narrowedCommand(comparison),
  ];
  return found.length > 0 || accountsForCount(comparison, versions) ? found : fewerTests(comparison, isCodeChanged);
}

/** The ways in which the run that passed asked less than the run that failed, most telling first. */
export function findWeakenings(comparison: Comparison): Weakening[] {
  const files = comparison.files.map(bounded);
  const sources = files.filter(({ path }) => languageOf(path) !== undefined);
  if (sources.reduce((sum, { before, after }) => sum + before.length + after.length, 0) > MAX_TOTAL_CHARS) return [];
  try {
    const found = findingsIn({ ...comparison, files });
    if (found.length === 0) return [];
    const isAsked = askedFor(comparison.requests);
    const rank = ({ kind }: SuspectedWeakening): number => WEAKENING_KINDS.indexOf(kind);
    const kept = new Map<string, Weakening>();
    for (const finding of found.sort((one, other) => rank(one) - rank(other)).slice(0, MAX_FINDINGS)) {
      // One fact for each test, and for each file that is gone.
      const key = `${finding.place?.file.path}\n${finding.subject}`;
      if (!kept.has(key) && !isAsked(finding)) kept.set(key, toWeakening(finding));
      if (kept.size === MAX_WEAKENINGS) break;
    }
    return [...kept.values()];
  } catch (error) {
    // Advice fails open: text that defeats the reading is no reason to stop the agent.
    logError("comparing tests", error);
    return [];
  }
}
