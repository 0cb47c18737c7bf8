import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, truncateSync } from "node:fs";
import { join, sep } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { MAX_READ_BYTES, MAX_TEXT_BYTES } from "../../../src/lib/git/contents.ts";
import { MAX_UNTRACKED } from "../../../src/lib/git/status.ts";
import { WorkTree } from "../../../src/lib/git/work-tree.ts";
import { has } from "../../support/platform.ts";
import { look, Project } from "./project.ts";

/** Puts a script before the real Git, and gives the names of the commands that have been run since it was last asked. */
function wrapGit(project: Project, script = "") {
  const git = project.sh("command -v git").trim();
  const log = join(project.scratch, "log");
  project.write({ "../log": "", "../bin/git": `#!/bin/sh\necho "$@" >> '${log}'\n${script}\nexec '${git}' "$@"\n` });
  project.sh("chmod +x ../bin/git");
  vi.stubEnv("PATH", `${project.scratch}/bin:${process.env.PATH}`);
  return () => {
    const commands = Array.from(readFileSync(log, "utf8").matchAll(/-C \S+ (\S+)/g), ([, name]) => name);
    project.write({ "../log": "" });
    return commands;
  };
}

test("it gives the exact text of each version, and passes over formatting and what is not watched", async () => {
  const project = new Project({ "a.ts": "f(1)\n", "b.ts": "g('x')\n", secret: "1", "sub/package.json": "{}" });
  const tree = await project.watch({ isWatched: (path) => !path.endsWith("secret") });
  const [a, secret] = [project.path("a.ts"), project.path("secret")];
  project.write({ "a.ts": "\uFEFFf(2)\r\n", "b.ts": 'g("x");\n', secret: "2" });
  const { changes } = await tree.look();
  expect(changes.map(({ path }) => path)).toEqual([a]);
  const [{ from, to }] = changes;
  project.sh("rm a.ts; echo {} > package.json");
  expect([await tree.textOf(a, from), await tree.textOf(a, to)]).toEqual(["f(1)\n", "\uFEFFf(2)\r\n"]);
  expect((await tree.files((path) => !path.endsWith("b.ts"))).sort()).toEqual([
    project.path("package.json"),
    project.path("sub/package.json"),
  ]);

  const resumed = await project.open({ isWatched: (path) => path !== secret });
  expect([await resumed.textOf(a, from), await resumed.textOf(a, to)]).toEqual(["f(1)\n", undefined]);
  expect(await resumed.versionsOf([a, secret])).toEqual([null, null]);
  project.write({ "a.ts": "f( 2 );" });
  expect(await resumed.versionsOf([a])).toEqual([to]);
});

const withWrappedGit = test.runIf(has("scripts that run as programs"));

withWrappedGit("a usual look starts one Git, and an edit that keeps size and time is still seen", async () => {
  const project = new Project({ a: "1", b: "1" });
  project.write({ a: "2" });
  project.sh("touch -t 202001010000 a");
  // Until the repository's files are a clock tick old, their times prove nothing.
  await setTimeout(60);
  const tree = await project.watch();
  const commands = wrapGit(project);
  project.sh("printf 3 > a; touch -t 202001010000 a");
  expect([await look(tree), commands()]).toEqual([["~a"], ["status"]]);
  project.write({ b: "2" });
  expect(await Promise.all([look(tree), look(tree)])).toEqual([["~b"], []]);
  expect(commands()).toEqual(["status", "cat-file", "status"]);
});

test("it runs nothing that the config names, and writes nothing", async () => {
  const project = new Project({
    a: "a\n",
    b: "b\n",
    c: "c\n",
    ".gitattributes": "a filter=one diff=one\nb filter=t=o\nc filter=late\n",
  });
  const ran = join(project.scratch, "ran");
  const mark = project.path("../mark").replaceAll(sep, "/");
  project.write({ "../mark": `#!/bin/sh\ntouch '${ran}'\n`, "sub/s": "s\n", "sub/.gitattributes": "* filter=own\n" });
  project.sh(`mark='${mark}'; chmod +x "$mark"
    (cd sub; git init; git add -A; git commit -m sub); git add sub; git commit -m sub
    git -C sub config filter.own.clean "$mark"; git -C sub config core.fsmonitor "$mark"
    mkdir .git/hooks; cp "$mark" .git/hooks/post-index-change
    for key in core.fsmonitor core.pager pager.status filter.one.clean filter.t=o.process diff.one.textconv diff.external gpg.program
    do git config $key "$mark"; done
    git config filter.one.required true; git config log.showSignature true; git config status.submoduleSummary true
    git config include.path later; touch -t 202001010000 a b c sub/s`);
  const files = () =>
    readdirSync(project.root, { recursive: true }).map((name) => [name, statSync(project.path(name)).ctimeMs]);
  const tree = await project.watch();
  project.write({ a: "x\n", b: "x\n", c: "x\n", ".git/later": `[filter "late"]\nclean=${mark}\n` });
  const before = files();
  expect(await look(tree)).toEqual(["~a", "~b", "~c"]);
  await tree.textOf(project.path("a"), "unknown");
  expect(await tree.files(() => true)).toContain(project.path("a"));
  expect([existsSync(ran), files()]).toEqual([false, before]);
  project.sh("git status || true");
  expect(existsSync(ran)).toBe(true);
});

test("a partial clone fetches nothing", async () => {
  const project = new Project({ a: "a\n", b: "b\n" });
  project.sh(`id=$(git rev-parse HEAD:a | sed 's|..|&/|'); rm -f .git/objects/$id
    git config remote.origin.url "$PWD"; git config remote.origin.promisor true
    git config remote.origin.uploadpack 'touch ${project.scratch}/ran; false'`);
  const tree = await project.watch();
  project.write({ a: "x\n", b: "x\n" });
  expect([await look(tree), existsSync(project.path("../ran"))]).toEqual([["~a", "~b"], false]);
});

test("paths keep the spelling of a linked subfolder, in a linked worktree", async () => {
  const project = new Project({ top: "1", "sub/a": "1" });
  project.sh("git worktree add ../linked; ln -s linked/sub ../door; ln -s linked ../gate");
  const [door, gate] = [
    await project.watch({ cwd: project.path("../door") }),
    await project.watch({ cwd: project.path("../gate/sub") }),
  ];
  project.sh("echo 2 > top; cd ../linked; echo 2 > top; echo 2 > sub/a; git commit -m a sub/a");
  expect(await look(door)).toEqual(["~../door/a", "~top", "committed ../door/a"]);
  expect([gate.root, await look(gate)]).toEqual([project.path("../gate"), ["~sub/a", "~top", "committed sub/a"]]);
  expect(["../door/new/b", "../linked/top", "top"].map((name) => door.sees(project.path(name)))).toEqual([
    true,
    true,
    false,
  ]);
});

const withOddFiles = test.runIf(has("any character in a name") && has("FIFOs"));

withOddFiles("odd names, links, FIFOs, CRLF, binary and large files", async () => {
  const names = ["-a b", ":(x)*", 'q"\n\t', "한글 파일.txt"];
  const stored = Buffer.from([0, 1, 2]);
  const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${createHash("sha256").update(stored).digest("hex")}\nsize 3\n`;
  const project = new Project({
    ...Object.fromEntries(names.map((name) => [name, "1"])),
    ...{
      crlf: "a\n",
      "dir/x": "1",
      fifo: "1",
      lfs: pointer,
      big: Buffer.alloc(MAX_READ_BYTES + 1),
      bytes: Buffer.from([0xb0, 0xa1]),
    },
  });
  project.sh("git config core.autocrlf true; ln -s crlf link");
  const tree = await project.watch();
  project.write({
    ...Object.fromEntries(names.map((name) => [name, "2"])),
    crlf: "a\r\n",
    lfs: stored,
    bytes: Buffer.from([0xb0, 0xa2]),
  });
  project.write({ long: "x".repeat(MAX_TEXT_BYTES + 1) });
  truncateSync(project.path("big"), MAX_READ_BYTES + 2);
  project.sh("rm fifo link; mkfifo fifo pipe; ln -s /nowhere link; mv dir ../outside; ln -s ../outside dir");
  expect(await look(tree)).toEqual([
    "~-a b",
    "~:(x)*",
    "~big",
    "~bytes",
    "+dir",
    "-dir/x",
    "-fifo",
    "~link",
    "+long",
    '~q"\n\t',
    "~한글 파일.txt",
  ]);
  for (const path of ["big", "bytes", "long"].map((name) => project.path(name)))
    expect(await tree.textOf(path, (await tree.versionsOf([path]))[0])).toBeUndefined();
});

test("it says what it cannot look into", async () => {
  const project = new Project({ a: "1", ".gitignore": "out/\n*.log\n" });
  project.sh("mkdir out; touch out/x b.log; git init nested; ln -s .. up");
  const tree = await project.watch();
  project.sh(`touch nested/x new; mkdir -p deps/p; cd deps/p; seq ${MAX_UNTRACKED} | xargs touch`);
  expect(await look(tree)).toEqual(["+new"]);
  const names = ["a", "new/later", "out/y", "b.log", "nested/x", "deps/q", "up/x", ".git/config", "../x"];
  expect(names.filter((name) => tree.sees(project.path(name)))).toEqual(["a", "new/later"]);
  expect(names.filter((name) => tree.ignores(project.path(name)))).toEqual(["out/y", "b.log"]);
  project.sh("git init out/clone");
  expect(tree.ignores(project.path("out/clone/x"))).toBe(false);
  project.sh("touch deps/more; echo 2 > a");
  expect(await look(tree)).toEqual(["~a"]);
  project.sh("rm -r deps");
  expect([await look(tree), tree.sees(project.path("deps/q"))]).toEqual([[], true]);
});

test("there is no work tree outside Git, nor in a home folder that is a repository", async () => {
  const project = new Project({ "code/a": "1" });
  const options = { isWatched: () => true };
  expect(await WorkTree.open(project.scratch, options)).toBeUndefined();
  project.sh("mkdir code/.git");
  expect(await look(await project.open({ cwd: project.path("code") }))).toBeUndefined();
  project.sh("rmdir code/.git");
  for (const name of ["HOME", "USERPROFILE"]) vi.stubEnv(name, project.root);
  expect(await WorkTree.open(project.path("code"), options)).toBeUndefined();
});

test("a look that fails loses no change", async () => {
  const project = new Project({ a: "1" });
  const tree = await project.watch();
  project.sh("echo 2 > a; git commit -am 2");
  const path = process.env.PATH;
  vi.stubEnv("PATH", project.scratch);
  expect([await look(tree), await look(tree), await tree.files(() => true)]).toEqual([undefined, undefined, []]);
  vi.stubEnv("PATH", path);
  expect(await look(tree)).toEqual(["~a", "committed a"]);
  tree.close();
  expect(await look(tree)).toBeUndefined();
});

withWrappedGit("a Git that hangs is killed at the deadline, and then left alone for a while", async () => {
  const project = new Project();
  const pids = join(project.scratch, "pids");
  wrapGit(project, `echo $$ >> '${pids}'; exec sleep 60`);
  const started = () => (existsSync(pids) ? readFileSync(pids, "utf8").split("\n").filter(Boolean) : []);
  const tree = await project.open({ deadlineMs: 2000 });
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] });
  onTestFinished(() => vi.useRealTimers());
  const miss = async (count: number) => {
    const look = tree.look();
    while (started().length < count) await setTimeout(5);
    vi.advanceTimersByTime(2000);
    expect(await look).toBeUndefined();
  };
  await miss(1);
  await miss(2);
  expect([await tree.look(), started().length]).toEqual([undefined, 2]);
  vi.advanceTimersByTime(15_000);
  await miss(3);
  vi.useRealTimers();
  for (const pid of started()) await vi.waitFor(() => expect(() => process.kill(Number(pid), 0)).toThrow());
});
