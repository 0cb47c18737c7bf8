import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { PI_VOCABULARY } from "../../../src/adapters/pi/vocabulary.ts";
import { parseAction } from "../../../src/evidence/action.ts";
import { Journal } from "../../../src/features/review/journal.ts";
import { restore } from "../../../src/features/review/restore.ts";
import { RevertStore } from "../../../src/features/review/store.ts";
import { expectMode, has, posixPaths } from "../../support/platform.ts";

function scratch(files = {}, maxBytes?) {
  const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "jev-revert-")));
  onTestFinished(() => fs.rmSync(root, { recursive: true, force: true }));
  const cwd = join(root, "project");
  const at = (name) => join(cwd, name);
  const write = (name, content) => {
    fs.mkdirSync(dirname(at(name)), { recursive: true });
    fs.writeFileSync(at(name), content);
  };
  fs.mkdirSync(cwd);
  for (const [name, content] of Object.entries(files)) write(name, content);
  const journal = new Journal(join(root, "copies"), async () => undefined, maxBytes);
  let calls = 0;
  const begin = async (tool, input) => {
    const id = String(++calls);
    await journal.begin(id, parseAction({ id, tool, input }, { cwd, home: root, vocabulary: PI_VOCABULARY }));
    return (failed = false) => journal.end(id, failed);
  };
  const run = async (tool, input, work, failed = false) => {
    const end = await begin(tool, input);
    work();
    await end(failed);
  };
  const patch = (lines, work, failed = false) =>
    run("apply_patch", { input: `*** Begin Patch\n${lines}\n*** End Patch` }, work, failed);
  const tree = (folder = "") =>
    Object.fromEntries(
      fs.readdirSync(at(folder)).flatMap((entry) => {
        const name = join(folder, entry);
        const stat = fs.lstatSync(at(name));
        if (stat.isDirectory()) return [[name, "folder"], ...Object.entries(tree(name))];
        if (stat.isSymbolicLink()) return [[name, `-> ${fs.readlinkSync(at(name))}`]];
        return [[name, `${stat.mode.toString(8)} ${fs.readFileSync(at(name), "hex")}`]];
      }),
    );
  const go = async (to) => {
    const { left } = await restore(journal.folder, await journal.changes(), to);
    return Object.fromEntries(left.map(({ path, reason }) => [posixPaths(path.slice(cwd.length + 1)), reason]));
  };
  return {
    ...{ root, at, write, journal, begin, run, patch, tree, go },
    read: (name) => fs.readFileSync(at(name), "utf8"),
    edit: (name, content) => run("write", { path: name }, () => write(name, content)),
    remove: (name) => patch(`*** Delete File: ${name}`, () => fs.rmSync(at(name))),
    move: (from, to) =>
      patch(`*** Update File: ${from}\n*** Move to: ${to}`, () => {
        const content = fs.readFileSync(at(from));
        write(to, content);
        fs.rmSync(at(from));
      }),
  };
}

const NAMES = ["a", "b", "link", "src/c", "new/deep/d", "new/한글 e"];
const name = fc.constantFrom(...NAMES);
const step = fc.record({
  verb: fc.constantFrom("edit", "edit", "remove", "move"),
  name,
  other: name,
  bytes: fc.uint8Array({ maxLength: 8 }),
});

function furnished() {
  const box = scratch({ a: Buffer.from([0xef, 0xbb, 0xbf, 0, 255, 13, 10]), b: "#!/bin/sh\n", "src/c": "" });
  fs.chmodSync(box.at("a"), 0o666);
  fs.chmodSync(box.at("b"), 0o750);
  fs.symlinkSync("src/c", box.at("link"));
  return box;
}

async function play(box, { verb, name, other, bytes }) {
  if (verb === "edit") await box.edit(name, bytes);
  else if (!fs.existsSync(box.at(name))) return;
  else if (verb === "remove") await box.remove(name);
  else if (name !== other) await box.move(name, other);
}

test("a revert gives back the exact tree, even if cut short and run again, and undoing it gives the reply's", async () => {
  const property = fc.asyncProperty(fc.array(step, { maxLength: 8 }), fc.nat(4), async (steps, killedAfter) => {
    const box = furnished();
    const before = box.tree();
    for (const one of steps) await play(box, one);
    const filesOf = (tree) => Object.entries(tree).filter(([, what]) => what !== "folder");
    const after = filesOf(box.tree());
    const changes = await box.journal.changes();
    await restore(box.journal.folder, { ...changes, files: changes.files.slice(0, killedAfter) }, "before");
    expect(await box.go("before")).toEqual({});
    expect(box.tree()).toEqual(before);
    expect(await box.go("after")).toEqual({});
    expect(filesOf(box.tree())).toEqual(after);
  });
  await fc.assert(property, { seed: 8, numRuns: 20 });
});

test("whenever the user writes, a revert loses none of it", async () => {
  const steps = fc.array(fc.tuple(step, fc.boolean()), { maxLength: 8 });
  const property = fc.asyncProperty(steps, async (sequence) => {
    const box = furnished();
    for (const [index, [one, byUser]] of sequence.entries()) {
      if (byUser) box.write(one.name, `user ${index}`);
      else await play(box, one);
    }
    const usersWork = () => Object.values(box.tree()).flatMap((what) => what.match(/ 7573657220.*/) ?? []);
    const there = usersWork();
    await box.go("before");
    expect(usersWork()).toEqual(expect.arrayContaining(there));
  });
  await fc.assert(property, { seed: 8, numRuns: 25 });
});

test.each([
  ["changed since", (box) => box.write("a", "mine")],
  [
    "changed between two of the reply's edits",
    async (box) => {
      box.write("a", "mi");
      await box.edit("a", "mine");
    },
  ],
  // The user's change made the edit fail.
  ["changed since", (box) => box.run("edit", { path: "a" }, () => box.write("a", "mine"), true)],
  [
    "changed between two of the reply's edits",
    async (box) => {
      await box.begin("write", { path: "a" });
      await box.journal.forgetOpenCalls();
      box.write("a", "mi");
      await box.edit("a", "mine");
    },
  ],
])("a file is left and listed when %s (%#)", async (reason, meddle) => {
  const box = scratch({ a: "old", b: "old" });
  await box.edit("a", "new");
  await box.edit("b", "new");
  await meddle(box);
  expect(await box.go("before")).toEqual({ a: reason });
  expect([box.read("a"), box.read("b")]).toEqual(["mine", "old"]);
});

test("parallel edits, a half-applied patch and a formatter that changes nothing are all reverted", async () => {
  const box = scratch({ a: "old", b: "old" });
  const before = box.tree();
  const first = await box.begin("edit", { path: "a" });
  box.write("a", "one");
  const second = await box.begin("edit", { path: "./a" });
  box.write("a", "two");
  await Promise.all([second(), first()]);
  await box.patch("*** Update File: b\n*** Update File: gone", () => box.write("b", "new"), true);
  await box.run("bash", { command: "sed -i s/x/y/ a" }, () => box.write("a", "two"));
  expect(await box.go("before")).toEqual({});
  expect(box.tree()).toEqual(before);
});

test("a file that has no copy is left, and once one is gone, so is all that may hold it", async () => {
  const box = scratch({ small: "1234", big: "12345678", huge: "", linked: "old" }, 10);
  fs.truncateSync(box.at("huge"), 17 * 1024 * 1024);
  fs.linkSync(box.at("linked"), box.at("twin"));
  for (const name of ["small", "linked"]) await box.edit(name, "newer");
  await box.run("bash", { command: "echo x >> huge" }, () => fs.appendFileSync(box.at("huge"), "x"));
  const uncopied = { huge: "it is larger than 16 MiB", linked: "it has hard links" };
  expect(await box.go("before")).toEqual(uncopied);
  expect(box.read("small")).toBe("1234");
  await box.move("big", "moved");
  expect(await box.go("before")).toEqual({
    ...uncopied,
    big: "the reply's copies reached their size limit",
    moved: "it may hold what was in big",
  });
  expect(box.read("moved")).toBe("12345678");
});

test("a file stays where it was moved to if its old name has been taken", async () => {
  const box = scratch({ a: "old" });
  await box.move("a", "b");
  await box.move("b", "c");
  box.write("a", "mine");
  expect(await box.go("before")).toEqual({ a: "changed since", c: "it may hold what was in a" });
  expect([box.read("a"), box.read("c")]).toEqual(["mine", "old"]);
});

test("a changed mode, a folder turned into a link and a damaged copy each stop their file, and the last stops removals", async () => {
  const box = scratch({ a: "old a", "src/b": "old b", c: "old c" });
  for (const name of ["a", "src/b", "c", "made/d"]) await box.edit(name, "new");
  // Windows has one mode to change to.
  fs.chmodSync(box.at("a"), has("file modes") ? 0o700 : 0o444);
  fs.renameSync(box.at("src"), box.at("elsewhere"));
  fs.symlinkSync("elsewhere", box.at("src"));
  box.write("made/mine", "mine");
  for (const copy of fs.readdirSync(box.journal.folder)) fs.appendFileSync(join(box.journal.folder, copy), "x");
  expect(await box.go("before")).toEqual({
    a: "changed since",
    "src/b": "its folder has become a link",
    c: "its copy is missing or damaged",
    "made/d": "it may hold what was in a",
  });
  expect(fs.readdirSync(box.at("made"))).toEqual(["d", "mine"]);
});

test("copies are the owner's alone, and go when discarded or a week old", async () => {
  const box = scratch({ a: "old" });
  await box.edit("a", "new");
  const { folder } = box.journal;
  expectMode(folder, 0o700);
  expectMode(join(folder, fs.readdirSync(folder)[0]), 0o600);
  await box.journal.discard();
  await box.edit("b", "new");
  expect(fs.existsSync(folder)).toBe(false);

  box.write("store/orphan/copy", "x");
  const store = new RevertStore(box.at("store"), box.at("archive"), "session");
  await store.sweep();
  expect(fs.readdirSync(box.at("store"))).toEqual(["orphan"]);
  await store.sweep(Date.now() + 8 * 24 * 3600 * 1000);
  expect(fs.readdirSync(box.at("store"))).toEqual([]);
});
