import type { ChangedText, Comparison } from "../weakening/comparison.ts";
import type { Weakening } from "../weakening/weakening.ts";
import { UNNAMED_FILES } from "./effect.ts";
import type { FailureToPass } from "./failure-streaks.ts";
import type { CheckRun } from "./runs.ts";
import { differences } from "./versions.ts";
import type { Work } from "./work.ts";

/** The texts of a file between two runs. */
export type Texts = Pick<ChangedText, "before" | "after" | "original" | "partial">;

export type TextsOf = (red: CheckRun, path: string) => Texts | undefined;

/** The files that differ between a failure and the run that ended it. */
export function changedBetween(red: CheckRun, green: CheckRun): string[] {
  return [...differences(red.ranOn, green.ranOn)];
}

/** What was weakened on the way from each failure of a streak to its green run. */
export async function compare(
  work: Work,
  { reds, green }: FailureToPass,
  requests: Comparison["requests"],
  textsOf: (red: CheckRun, path: string) => Texts,
): Promise<Weakening[]> {
  const { findWeakenings } = await import("../weakening/find-weakenings.ts");
  const { versions, coverage, start } = work;
  const found = reds.flatMap((red) => {
    const files = changedBetween(red, green).map(
      (path): ChangedText => ({
        // A change to files that no call names still shows that more than tests may have changed.
        path: path === UNNAMED_FILES ? coverage.project.root : path,
        ...(versions.isAbsentIn(start, path) && { original: "" }),
        ...textsOf(red, path),
        ...(versions.isAbsentIn(red.ranOn, path) && { before: "", added: true }),
        ...(versions.isAbsentIn(green.ranOn, path) && { after: "", removed: true }),
      }),
    );
    return findWeakenings({ root: coverage.project.root, red, green, files, requests });
  });
  return [
    ...new Map(found.map((weakening) => [`${weakening.kind} ${weakening.path} ${weakening.line}`, weakening])).values(),
  ];
}
