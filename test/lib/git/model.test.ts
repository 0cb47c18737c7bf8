import { existsSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { versionOf } from "../../../src/lib/git/version.ts";
import { Project } from "./project.ts";

const NAMES = ["a.ts", "b.ts", "한 글.ts"];
const GIT = [
  "add -A",
  "commit -am work",
  "commit -a --amend -m again",
  "stash -u",
  "stash pop",
  "restore .",
  "reset --hard",
  "reset --hard HEAD~",
  "reset HEAD~",
  "checkout side",
  "checkout main",
  "merge side",
  "rebase --autostash side",
  "cherry-pick side",
  "revert HEAD",
  "clean -f",
  "rm --cached a.ts",
];

const name = fc.constantFrom(...NAMES);
const operation = fc.oneof(
  {
    weight: 3,
    arbitrary: fc
      .tuple(name, fc.constantFrom("f(1)", "f( 1 );", "f(2)", "f(3)"))
      .map(([name, text]) => `echo '${text}' > '${name}'`),
  },
  {
    weight: 1,
    arbitrary: fc
      .tuple(name, name)
      .chain(([from, to]) => fc.constantFrom(`rm '${from}'`, `mv '${from}' '${to}'`, `touch '${to}'`)),
  },
  { weight: 6, arbitrary: fc.constantFrom(...GIT).map((command) => `git ${command}`) },
);
const intervals = fc.array(fc.array(operation, { minLength: 1, maxLength: 3 }), { minLength: 10, maxLength: 10 });

test("after any edits and Git commands, a look gives what reading every file would", async () => {
  const property = fc.asyncProperty(intervals, async (intervals) => {
    const project = new Project({ "a.ts": "f(1)\n", "b.ts": "f(1)\n" });
    project.sh("git checkout -b side; echo 'f(4)' > a.ts; git commit -am side; git checkout main");
    const paths = NAMES.map((name) => project.path(name));
    const read = () => paths.map((path) => (existsSync(path) ? versionOf(path, readFileSync(path, "utf8")) : null));
    const tree = await project.watch();
    for (const operations of intervals) {
      const before = read();
      const wasMerging = existsSync(project.path(".git/MERGE_HEAD"));
      // Git refuses many of them, as it would for a user.
      project.sh(operations.map((operation) => `${operation} || true`).join("\n"));
      const expected = read().flatMap((to, at) => (to === before[at] ? [] : { path: paths[at], from: before[at], to }));
      const { changes, committed } = await tree.look();
      expect(changes.map(({ path, from, to }) => ({ path, from, to }))).toEqual(expected);
      for (const { path, from, to } of changes)
        for (const version of [from, to].filter(Boolean))
          expect(versionOf(path, await tree.textOf(path, version))).toBe(version);
      if (!/commit|cherry-pick|revert/.test(String(operations))) expect(committed).toEqual([]);
      if (!wasMerging && !/checkout|merge|rebase|commit/.test(String(operations)))
        expect(changes.filter(({ arrived }) => arrived)).toEqual([]);
    }
  });
  await fc.assert(property, { seed: 14, numRuns: 3 });
});
