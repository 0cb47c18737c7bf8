import { existsSync } from "node:fs";
import type { Place } from "../../../lib/paths/place.ts";
import { resolvePath } from "../../../lib/paths/resolve.ts";
import { patternProblem } from "../../../lib/paths/rules.ts";
import { pathWords } from "../../../lib/paths/typed.ts";
import type { LineRange } from "../files/ranges.ts";

const PROJECT_FLAG = /(?:^|\s)--project(?=\s|$)/g;
const RANGE = /^(.+?)(?::|#L)(\d+)(?:[-–]L?(\d+))?$/;

/** The paths that follow a command, and whether `--project` is among them. */
export function parseTargets(argument: string, place: Place): { targets: string[]; project: boolean } {
  const rest = argument.replace(PROJECT_FLAG, " ").trim();
  const isOneName = rest !== "" && existsSync(resolvePath(RANGE.exec(rest)?.[1] ?? rest, place));
  const words = isOneName ? [rest] : pathWords(rest);
  const unknown = words.find((word) => word.startsWith("--"));
  if (unknown) throw new Error(`There is no option ${unknown}. The only one is --project.`);
  const problem = words.map(patternProblem).find(Boolean);
  if (problem) throw new Error(problem);
  return { targets: words, project: rest !== argument.trim() };
}

/** `path`, `path:from-to` or `path:line`. */
export function parsePlace(target: string, place: Place): { path: string; lines?: LineRange } {
  const whole = resolvePath(target, place);
  const [, name, first, last = first] = RANGE.exec(target) ?? [];
  if (name === undefined || existsSync(whole)) return { path: whole };
  const lines = { from: Number(first), to: Number(last) };
  if (lines.from < 1 || lines.to < lines.from || !Number.isSafeInteger(lines.to))
    throw new Error(`${target}: lines count from 1, and the first comes first, as in :10-40.`);
  return { path: resolvePath(name, place), lines };
}
