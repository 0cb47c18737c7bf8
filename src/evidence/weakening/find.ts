import type { ChangedText, Comparison } from "./comparison.ts";
import type { Weakening, WeakeningKind } from "./weakening.ts";

export type { ChangedText, Comparison };

const count = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;

function kindOf({ path, before, after, removed }: ChangedText): WeakeningKind | undefined {
  const gained = (pattern: RegExp): boolean => count(after, pattern) > count(before, pattern);
  if (gained(/@ts-ignore|eslint-disable|noqa/g)) return "suppressed";
  if (!/[._](?:test|spec)\.\w+$|\/test_\w+\.py$/.test(path)) return undefined;
  if (removed) return "file-deleted";
  if (gained(/\.skip\b/gi)) return "skipped";
  return gained(/toBeDefined|toBeTruthy/g) ? "assertion-loosened" : undefined;
}

export function findWeakenings({ files }: Comparison): Weakening[] {
  return files.flatMap((file) => {
    const kind = kindOf(file);
    return kind === undefined ? [] : [{ kind, path: file.path }];
  });
}
