import * as fs from "node:fs";
import { basename, join, parse, relative } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { PI_VOCABULARY } from "../../../src/adapters/pi/vocabulary.ts";
import { parseAction } from "../../../src/evidence/action.ts";
import { restore } from "../../../src/features/review/restore.ts";
import { RevertStore } from "../../../src/features/review/store.ts";
import { WorkTree } from "../../../src/lib/git/work-tree.ts";
import { Project } from "../../lib/git/project.ts";
import { posixPaths } from "../../support/platform.ts";

const BILLING = "export function bill(order) {\n  return order.total * 1.1;\n}\n";
const IN_EIGHT_DAYS = Date.now() + 8 * 24 * 3600 * 1000;

/** A reply in a Git project, after the user has run `setup`. */
async function reply(setup = "true") {
  const project = new Project({
    ".gitignore": "private/\n*.log\ndist/\n",
    "a.js": "const a = 1;\n",
    "docs/guide.md": "# Guide\n",
    "lib/deep/b.js": "const b = 2;\n",
  });
  project.write({ "billing.js": BILLING });
  project.sh(setup);
  // So that the user's files are older than the reply.
  await sleep(60);
  const store = new RevertStore(join(project.scratch, "store"), join(project.scratch, "archive"), "session");
  const journal = store.newJournal(project.root);
  onTestFinished(() => journal.close());
  const call = async (tool, input, work) => {
    const id = crypto.randomUUID();
    await journal.begin(
      id,
      parseAction({ id, tool, input }, { cwd: project.root, home: project.scratch, vocabulary: PI_VOCABULARY }),
    );
    await work();
    await journal.end(id, false);
  };
  let changes: Awaited<ReturnType<typeof journal.changes>>;
  const go = async (to) => {
    changes ??= await journal.changes();
    await store.save({ copies: basename(journal.folder), changes, promptId: "p", leafId: "l", finished: true });
    const { left } = await restore(journal.folder, changes, to);
    return Object.fromEntries(left.map(({ path, reason }) => [posixPaths(relative(project.root, path)), reason]));
  };
  return {
    ...{ project, store, call, go },
    write: (path, content) => call("write", { path }, () => project.write({ [path]: content })),
    bash: (command) => call("bash", { command }, () => project.sh(command)),
    /** A program whose command line names no file. */
    script: (code) => call("bash", { command: "./tidy" }, () => project.sh(code)),
    read: (name) => fs.readFileSync(project.path(name), "utf8"),
    tree: () => contentsOf(project.root),
    archived: () => Object.values(contentsOf(store.archive)).join(),
  };
}

function contentsOf(folder) {
  const names = fs
    .readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => !/^\.git\b(?!i)/.test(name));
  return Object.fromEntries(
    names.map((name) => {
      const path = join(folder, name);
      const stats = fs.lstatSync(path);
      if (stats.isDirectory()) return [name, "folder"];
      return [
        name,
        stats.isFile() ? `${stats.mode.toString(8)} ${fs.readFileSync(path, "latin1")}` : fs.readlinkSync(path),
      ];
    }),
  );
}

test.each([
  ["a deletion", "true", "cat billing.js > app.js; rm billing.js"],
  ["layout, prose and bytes", "true", "echo 'const a=1' > a.js; echo more >> docs/guide.md; printf '\\0\\377' > x.bin"],
  ["modes and links", "chmod 600 a.js; ln -s a.js l", "rm a.js; chmod 640 docs/guide.md; ln -sf billing.js l"],
  ["folders", "true", "mkdir -p new/er; mv lib/deep/b.js new/er; rm -r docs"],
  ["uncommitted edits", "echo mine >> a.js; git add a.js; echo more >> a.js", "git reset -q --hard; git clean -fdq"],
  ["a commit", "echo mine >> a.js", "echo x >> a.js; mv billing.js app.js; git add -A; git commit -m second"],
  ["a stash", "echo mine >> a.js", "git stash -u"],
  ["CRLF on checkout", "git config core.autocrlf true; rm a.js; git checkout a.js", "rm a.js"],
  [
    "a file that Git is told to skip",
    "git update-index --assume-unchanged a.js; echo 'const a = 9;' > a.js",
    "rm a.js",
  ],
  ["an ignore rule", "mkdir private; echo key > private/key", ": > .gitignore"],
  [
    "build output",
    "mkdir dist; echo 1 > dist/a.js",
    "mv dist/a.js dist/b.js; cp dist/b.js dist/a.js; rm dist/b.js a.js",
  ],
])("a script's work is taken back exactly, and brought back: %s", async (_, setup, code) => {
  const box = await reply(setup);
  const before = box.tree();
  await box.script(code);
  const after = Object.entries(box.tree()).filter(([, what]) => what !== "folder");
  const git = contentsOf(box.project.path(".git"));
  expect(await box.go("before")).toEqual({});
  expect(box.tree()).toEqual(before);
  expect(await box.go("after")).toEqual({});
  expect(Object.entries(box.tree()).filter(([, what]) => what !== "folder")).toEqual(after);
  expect(contentsOf(box.project.path(".git"))).toEqual(git);
});

test("named files and folders, a subagent's edits and a script's nested calls are taken back", async () => {
  const box = await reply("mkdir private; echo key > private/key; echo notes > ../outside");
  const before = box.tree();
  await box.write("app.js", BILLING);
  await box.write("private/key", "longer key");
  await box.bash("git stash -u");
  await box.bash("git stash pop");
  await box.bash("rm billing.js private/key; mv lib moved; mv ../outside inside");
  await box.call("eval", { code: "tidy()" }, async () => {
    box.project.write({ "docs/guide.md": "by the script" });
    await box.write("docs/guide.md", "by its call");
    box.project.write({ "docs/guide.md": "by the script again" });
  });
  await box.call("task", {}, () => box.project.sh("echo more >> app.js; rm a.js"));
  expect(await box.go("before")).toEqual({});
  expect([box.tree(), box.read("../outside")]).toEqual([before, "notes\n"]);
});

test("a file that became a folder, and a folder that became a file, come back", async () => {
  const box = await reply();
  const before = box.tree();
  await box.script("rm -r a.js docs; mkdir a.js; echo x > a.js/index.js; echo y > docs");
  expect(await box.go("before")).toEqual({});
  expect(box.tree()).toEqual(before);
});

test("the user's edits between calls, during a check and after the reply stay", async () => {
  const box = await reply();
  await box.script("echo reply > one.js; echo reply > two.js");
  box.project.write({ "a.js": "between" });
  await box.bash("echo reply > three.js");
  await box.call("bash", { command: "npm test" }, () => box.project.write({ "docs/guide.md": "during" }));
  box.project.write({ "two.js": "after", "mine.js": "after" });
  expect(await box.go("before")).toEqual({
    "two.js": "changed since",
    "docs/guide.md": "the change may not be the reply's",
  });
  expect(["a.js", "docs/guide.md", "two.js", "mine.js"].map(box.read)).toEqual(["between", "during", "after", "after"]);
  expect(Object.keys(box.tree()).filter((name) => /one|three/.test(name))).toEqual([]);
});

const missLooks = (...which) => {
  const look = WorkTree.prototype.lookExactly;
  let count = 0;
  const spy = vi.spyOn(WorkTree.prototype, "lookExactly").mockImplementation(async function (this: WorkTree) {
    return which.includes(++count) ? undefined : look.call(this);
  });
  onTestFinished(() => spy.mockRestore());
};
const HOLDS = "it may hold what was in billing.js";
const UNSEEN = "it may hold what a command moved or deleted unseen";
const removeIt = (box) => box.script("rm billing.js");

test.each([
  ["there is no Git", "rm -rf .git", [], removeIt, UNSEEN],
  ["it was ignored", "echo billing.js >> .gitignore", [], removeIt, HOLDS],
  ["it was too large", "dd if=/dev/null of=billing.js bs=1048576 seek=17", [], removeIt, HOLDS],
  ["it was in a nested repository", "git init in; mv billing.js in", [], (box) => box.script("rm -rf in"), HOLDS],
  ["the looks before were missed", "true", [1, 2], removeIt, UNSEEN],
  ["the look after was missed", "true", [3], removeIt, HOLDS],
  ["all looks after were missed", "true", [3, 4], removeIt, UNSEEN],
  ["the user deleted it later", "true", [], (box) => box.project.sh("rm billing.js"), HOLDS],
  [
    "the user has taken its name",
    "true",
    [],
    (box) => removeIt(box).then(() => box.project.write({ "billing.js": "mine" })),
    HOLDS,
  ],
  [
    "its stash was dropped",
    "git stash -u",
    [],
    (box) => box.bash("git stash drop"),
    "it may hold a stash that is gone",
  ],
])("the files that hold billing.js stay when %s", async (_, setup, missed, lose, reason) => {
  const box = await reply(setup);
  missLooks(...missed);
  await box.write("app.js", BILLING.replaceAll(";", ""));
  await box.write("a.js", `const a = 1;\n${BILLING}`);
  await lose(box);
  expect(await box.go("before")).toMatchObject({ "app.js": reason, "a.js": reason });
  for (const name of ["app.js", "a.js"]) expect(box.read(name)).toContain("order.total");
});

test("a growing log stops nothing, and what a switch of branch brought or a script moved in stays", async () => {
  const box = await reply(
    "git checkout -b other; echo other > a.js; git commit -am other; git checkout main; echo 1 > dev.log; echo x > ../far",
  );
  await box.bash("git checkout other");
  await box.script("echo 2 >> dev.log; echo new > new.js; mv ../far near");
  expect(await box.go("before")).toEqual({
    "a.js": "it came with a pull, a merge or a switch of branch",
    "dev.log": "there is no copy of what it held",
    near: "it is older than the reply, and may have been moved here",
  });
  expect([box.read("a.js"), box.read("near"), box.tree()["new.js"]]).toEqual(["other\n", "x\n", undefined]);
});

test.each([
  ["an undo", (box) => box.go("after").then(() => box.store.save(undefined)), "order.total"],
  [
    "a second revert",
    async (box) => box.store.save({ ...(await box.store.last()), copies: crypto.randomUUID() }),
    "typed",
  ],
  ["a week", (box) => box.store.sweep(IN_EIGHT_DAYS), "typed"],
])("what only the copies hold outlives them after %s", async (_, end, text) => {
  const box = await reply();
  await box.script("rm billing.js; echo typed by the user meanwhile > mine.js");
  await box.go("before");
  const copies = box.store.copiesOf(await box.store.last());
  await end(box);
  expect(fs.existsSync(copies)).toBe(false);
  expect(box.archived()).toContain(text);
});

test("what took over a file that a script deleted outside the work tree is archived by the revert, under its name", async () => {
  const box = await reply("mv billing.js ..");
  await box.write("app.js", BILLING);
  await box.script("rm ../billing.js");
  await box.go("before");
  const folder = await box.store.archiveReplaced(await box.store.last());
  const path = box.project.path("app.js");
  expect(fs.readFileSync(join(folder, path.slice(parse(path).root.length)), "utf8")).toBe(BILLING);
});

test("a record from before the work tree was observed opens, and finishing it removes nothing that may be the last copy", async () => {
  const box = await reply();
  await box.write("app.js", BILLING);
  await box.go("before");
  await box.go("after");
  const { changes, ...rest } = await box.store.last();
  const left = [{ path: box.project.path("billing.js"), reason: "changed through the shell" }];
  await box.store.save({ ...rest, changes: { files: changes.files, moves: [], folders: [], left, hasUnseen: true } });
  const old = await box.store.last();
  expect((await restore(box.store.copiesOf(old), old.changes, "before")).left.at(-1).reason).toBe(HOLDS);
  expect(box.read("app.js")).toBe(BILLING);
});
