import { describe, expect, test } from "vitest";
import { look, Project } from "./project.ts";

const LINES = "1\n2\n3\n4\n5\n6\n7\n8\n";

/** Each step is a script, and what the look after it gives. */
async function play(project: Project, steps: [string, string[]][]) {
  const tree = await project.watch();
  for (const [script, expected] of steps) {
    project.sh(script);
    expect(await look(tree), script).toEqual(expected);
  }
}

describe("a look", () => {
  test("is silent where no content changed", async () => {
    const project = new Project({ a: "a\n", b: "b\n", ".gitignore": "out\n" });
    project.write({ a: "dirty before\n", new: "untracked before\n" });
    await play(project, [
      ["touch a b new; chmod +x b; mkdir scratch; echo x > scratch/x; rm -r scratch; echo x > out", []],
      ["git stash -u; git stash pop; git checkout -b topic", []],
      ["echo x >> b; echo b > b; git add -A", []],
      ["git commit -m work", ["committed a", "committed b", "committed new"]],
      ["git reset HEAD~; git rm --cached b", []],
      ["echo new > .gitignore", ["~.gitignore"]],
      ["true", []],
    ]);
  });

  test("reports edits, however they were made", async () => {
    await play(new Project({ a: "a\n", b: "b\n", c: "c\n" }), [
      ["echo x >> a; rm b; mkdir d; echo n > d/n", ["~a", "-b", "+d/n"]],
      ["git mv c e; git restore a b", ["~a", "+b", "-c", "+e"]],
      ["git reset --hard; rm -r d", ["+c", "-d/n", "-e"]],
      ["echo y >> a; git commit -am y", ["~a", "committed a"]],
      ["echo y >> b; git commit -a --amend -m y", ["~b", "committed a", "committed b"]],
      ["git revert HEAD", ["~a", "~b", "committed a", "committed b"]],
      ["git cherry-pick HEAD~", ["~a", "~b", "committed a", "committed b"]],
      ["git reset --hard HEAD~", ["~a", "~b"]],
      ["git checkout -b side; echo z >> c; git commit -am z; git checkout main", ["committed c"]],
      ["echo z >> c; git stash", []],
      ["git stash pop", ["~c"]],
      ["id=$(git rev-parse HEAD~); echo $id > .git/refs/heads/main", []],
    ]);
  });

  test("does not take a file that starts to be watched for a changed one", async () => {
    const project = new Project({ a: "a\n" });
    project.write({ a: "dirty before\n" });
    let isWatched = false;
    const tree = await project.watch({ isWatched: () => isWatched });
    isWatched = true;
    expect(await look(tree)).toEqual([]);
    project.write({ a: "edited\n" });
    expect(await look(tree)).toEqual(["~a"]);
  });

  test("works before the first commit, and without a reflog", async () => {
    await play(new Project(), [
      ["echo a > a", ["+a"]],
      ["echo b > b; git add -A; git commit -m first", ["+b", "committed a", "committed b"]],
      ["git config core.logAllRefUpdates false; rm -r .git/logs; echo x >> a; git commit -am x", ["~a"]],
      ["git checkout --orphan empty", []],
    ]);
  });
});

describe("what arrives", () => {
  /** `up` changes the top of a and b, and adds n. `main` has a commit of its own. */
  function diverged() {
    const project = new Project({ a: LINES, b: LINES, own: "" });
    project.sh("git checkout -b up");
    project.write({ a: `up\n${LINES}`, b: `up\n${LINES}`, n: "n\n" });
    project.sh("git add -A; git commit -m up; git checkout main; echo own > own; git commit -am own");
    return project;
  }
  const ALL = ["~a arrived", "~b arrived", "+n arrived"];
  const CONFLICT = "echo mine > a; git commit -am mine";

  test.each<[string, [string, string[]][]]>([
    ["a switch", [["git checkout up", [...ALL, "~own arrived"]]]],
    ["a merge", [["git pull --no-rebase . up", ALL]]],
    [
      "a rebase over an edit",
      [
        ["echo x >> a", ["~a"]],
        ["git pull --rebase --autostash . up", ALL],
      ],
    ],
    [
      "an earlier edit, committed and rebased",
      [
        ["echo x >> a", ["~a"]],
        ["git commit -am x; git rebase up", [...ALL, "committed a"]],
      ],
    ],
    [
      "edits in the same interval",
      [["echo x >> a; git commit -am x; git rebase up; echo x >> b", ["~a", "~b", "+n arrived", "committed a"]]],
    ],
    [
      "an edit that is stashed over a merge",
      [["echo x >> a; git stash; git merge up; git stash pop", ["~a", ...ALL.slice(1)]]],
    ],
    [
      "a merge with a conflict",
      [
        [CONFLICT, ["~a", "committed a"]],
        ["! git merge up", ALL],
        ["echo both > a; git commit -am merged", ["~a", "committed a"]],
      ],
    ],
    [
      "a conflict resolved at once",
      [[`${CONFLICT}; ! git merge up; echo both > a; git commit -am merged`, ["~a", ...ALL.slice(1), "committed a"]]],
    ],
    [
      "a rebase with a conflict",
      [
        [CONFLICT, ["~a", "committed a"]],
        ["! git rebase up", ALL],
        ["echo both > a; git add a; git rebase --continue", ["~a"]],
      ],
    ],
  ])("%s", (_, steps) => play(diverged(), steps));
});
