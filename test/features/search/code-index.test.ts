import { execFileSync } from "node:child_process";
import {
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { has } from "../../support/platform.ts";
import { gitInit } from "./judges.ts";
import { pathsOf, project } from "./project.ts";

const CODE = "function needle() {}\n";
const git = (folder, ...args) =>
  execFileSync("git", ["-C", folder, "-c", "user.name=a", "-c", "user.email=a@b", ...args], { stdio: "pipe" });
/** A file changed within a tick of its reading is read again, which would hide whether the cache was used. */
const settle = () => setTimeout(80);

test("it covers source that Git tracks or does not ignore, and nothing else", async () => {
  const odd = has("any character in a name") ? 'odd "한"\nname.py' : "odd 한 name.py";
  const covered = ["a.ts", "-dash.js", odd, "Makefile", "bin/run", "out/forced.js", "secret-store.ts"];
  const skipped = [".hidden/a.ts", ".a.ts", "out/a.js", "secrets/a.ts", "credentials.json", "a.pem", "a.min.js"];
  const { root, find, write } = project({
    ...Object.fromEntries([...covered, ...skipped].map((path) => [path, CODE])),
    ".gitignore": "out/\n",
    "binary.js": `${CODE}\0`,
    "packed.js": CODE.trim().repeat(200),
    "moved/a.ts": CODE,
    "../outside/a.ts": CODE,
  });
  git(root, "add", "--force", "out/forced.js", "moved");
  rmSync(join(root, "moved"), { recursive: true });
  symlinkSync("../outside", join(root, "moved"));
  symlinkSync("a.ts", join(root, "link.ts"));

  write("libs/sub/old.ts", CODE);
  gitInit(join(root, "libs/sub"));
  git(join(root, "libs/sub"), "add", ".");
  git(join(root, "libs/sub"), "commit", "-m", "Start");
  git(root, "submodule", "add", "./libs/sub", "libs/sub");
  write("libs/sub/new.ts", CODE);
  const inSubmodule = ["libs/sub/new.ts", "libs/sub/old.ts"];

  const found = async (path) => pathsOf(await find("needle", { limit: 100, path })).sort();
  expect(await found(".")).toEqual([...covered, ...inSubmodule].sort());
  for (const path of ["libs", "libs/sub"]) expect(await found(path)).toEqual(inSubmodule);
  expect(await found("a.ts")).toEqual(["a.ts"]);
  rmSync(join(root, "libs/sub/.git"), { recursive: true });
  write("libs/sub/.git", "gitdir: gone");
  expect(await found(".")).toEqual(covered.sort());
});

test("a word is found in any case style, short form or Korean ending", async () => {
  const { find } = project({
    "a.py": "\ufeffMAX_RETRY_COUNT = 3\r\nother = 4\r\n",
    "b.go": "func ParseHTTPHeader() {}\n",
    "c.js": "// 사용자 인증 토큰을 갱신한다\n",
    "d.js": "// 결제취소 값\n",
    "e.rs": "fn drop_ctx() {}\n",
  });
  for (const [path, ...queries] of [
    ["a.py", "maxRetryCount", "max-retry-count", "maxretrycount", "retries"],
    ["b.go", "parse_http_header", "PARSEHTTPHEADER", "http headers", "ParseHTTPHeader를"],
    ["c.js", "토큰이", "인증은", "갱신하는", "토큰을".normalize("NFD")],
    ["d.js", "결제를", "취소가", "값을"],
    ["e.rs", "context"],
  ])
    for (const query of queries) expect(pathsOf(await find(query)), query).toEqual([path]);
  const [first] = (await find("maxRetryCount")).results;
  expect(first).toMatchObject({ startLine: 1, endLine: 2, excerpt: "MAX_RETRY_COUNT = 3\r\nother = 4" });
});

const SAME = "function sendMail() {}\n";
test.each([
  ["a definition over its uses", "sendMail", "z.ts", SAME, "a.ts", "const x = sendMail(sendMail(), sendMail());\n"],
  ["the spelling that was asked", "Mailer", "z.py", "class Mailer:\n", "a.py", "mailer = 1\n"],
  ["a file named for the subject", "mail", "mail.ts", SAME, "a.ts", SAME],
  ["code over its test", "send mail", "z.ts", SAME, "a.test.ts", SAME],
  ["a test when asked", "send mail test", "z.test.ts", SAME, "a.ts", SAME],
  ["code over an example", "send mail", "z/a.ts", SAME, "examples/a.ts", SAME],
  ["code over prose", "send mail", "z.ts", SAME, "a.md", SAME],
  ["a guide over a changelog", "send mail", "z.md", SAME, "CHANGELOG.md", SAME],
  ["a subject over its package's own file", "mail queue", "mail/queue.ts", SAME, "mail/mail.ts", `${SAME}queue();`],
  ["the newest version", "send mail", "v2/a.ts", SAME, "v1/a.ts", SAME],
  ["the version that was asked", "send mail in v1", "v1/a.ts", SAME, "v2/a.ts", SAME],
])("it prefers %s", async (_name, query, best, bestText, other, otherText) => {
  const { find } = project({ [best]: bestText, [other]: otherText });
  expect(pathsOf(await find(query))).toEqual([best, other]);
});

test("an edit is seen although it keeps the file's size and time", async () => {
  const { root, find, write } = project({ "a.ts": "const apple = 1;\n" });
  utimesSync(join(root, "a.ts"), 1000, 1000);
  await settle();
  await find("apple");
  write("a.ts", "const mango = 1;\n");
  utimesSync(join(root, "a.ts"), 1000, 1000);
  expect(pathsOf(await find("mango"))).toEqual(["a.ts"]);
  renameSync(join(root, "a.ts"), join(root, "b.ts"));
  expect(pathsOf(await find("mango"))).toEqual(["b.ts"]);
});

test("after any edits, a session finds exactly the files that hold a word", async () => {
  const { root, find, write, open } = project({});
  const word = fc.constantFrom("apple", "mango", "lemon");
  const edit = fc.tuple(fc.constantFrom("a.ts", "b.py", "c/d.go"), fc.option(word, { freq: 3 }), word, fc.boolean());
  const held = new Map();
  await fc.assert(
    fc.asyncProperty(edit, async ([path, written, asked, reopened]) => {
      if (written) write(path, `${written}()\n`);
      else rmSync(join(root, path), { force: true });
      held.set(path, written);
      const holders = [...held.keys()].filter((file) => held.get(file) === asked);
      expect(pathsOf(await (reopened ? open().find : find)(asked)).sort()).toEqual(holders.sort());
    }),
    { seed: 1, numRuns: 20, endOnFailure: true },
  );
});

test("a saved index is used, and a damaged one is rebuilt in silence", async () => {
  const { root, cacheFolder, open } = project();
  await settle();
  const session = async () => {
    const { index, find } = open();
    let indexed = 0;
    const result = await find("retry upload", { onProgress: (done) => (indexed = done) });
    await index.close();
    return { result, indexed };
  };
  const first = await session();
  expect(first.indexed).toBe(3);
  expect(await session()).toEqual({ ...first, indexed: 0 });
  expect(readdirSync(root).sort()).toEqual([".git", "src"]);

  const shards = readdirSync(cacheFolder, { recursive: true, encoding: "utf8" })
    .map((name) => join(cacheFolder, name))
    .filter((path) => statSync(path).isFile());
  for (const damage of [() => "", (bytes) => bytes.subarray(0, -4), (bytes) => bytes.fill(255, bytes.length - 4)]) {
    for (const shard of shards) writeFileSync(shard, damage(readFileSync(shard)));
    expect(await session()).toEqual(first);
  }
  rmSync(cacheFolder, { recursive: true });
  writeFileSync(cacheFolder, "not a folder");
  expect(await session()).toEqual(first);
});

test("an abort stops indexing, and the next search goes on from there", async () => {
  const files = Array.from({ length: 400 }, (_, at) => [`part${at}.ts`, `function step${at}() {}\n`.repeat(100)]);
  const { find } = project(Object.fromEntries(files));
  await settle();
  const stop = new AbortController();
  const pressEscape = () => stop.abort(new Error("Esc"));
  await expect(find("step7", { signal: stop.signal, onProgress: pressEscape })).rejects.toThrow("Esc");
  let left = 0;
  expect(pathsOf(await find("step7", { onProgress: (_done, total) => (left = total) }))[0]).toBe("part7.ts");
  expect(left).toBeGreaterThan(0);
  expect(left).toBeLessThan(files.length);
});

/** Old enough that only Git's word sends a search back to a file. */
async function committed(files, prepare = (_root) => {}) {
  const made = project(files);
  for (const path of Object.keys(files)) utimesSync(join(made.root, path), 1000, 1000);
  git(made.root, "add", ".");
  git(made.root, "commit", "-m", "Start");
  prepare(made.root);
  const clock = vi.spyOn(Date, "now").mockImplementation(() => performance.timeOrigin + performance.now() + 5000);
  onTestFinished(() => clock.mockRestore());
  await settle();
  const holders = async (word) => pathsOf(await made.find(word)).sort();
  await holders("apple");
  return { ...made, holders };
}

test("each kind of change to committed files is seen by the next search", async () => {
  const fruit = { "a.ts": "apple()\n", "b.ts": "apple()\n", "c.ts": "apple()\n", "d/e.ts": "apple()\n" };
  const { root, write, holders } = await committed(fruit, (at) =>
    git(at, "update-index", "--assume-unchanged", "c.ts"),
  );
  const move = (from, to) => renameSync(join(root, from), join(root, to));
  for (const [change, mangoes, apples = undefined] of [
    [() => write("a.ts", "mango()\n"), "a.ts"],
    [() => git(root, "checkout", "a.ts"), ""],
    [() => write("c.ts", "mango()\n"), "c.ts"],
    [() => write("n/new.ts", "mango()\n"), "c.ts n/new.ts"],
    [() => write(".gitignore", "n/\n"), "c.ts"],
    [() => rmSync(join(root, "c.ts")), ""],
    [() => move("d", "f"), "", "a.ts b.ts f/e.ts"],
    [() => move("f", "d"), "", "a.ts b.ts d/e.ts"],
    [
      () => [git(root, "switch", "-c", "x"), write("b.ts", "mango()\n"), git(root, "commit", "-m", "x", "b.ts")],
      "b.ts",
    ],
    [() => git(root, "switch", "-"), ""],
  ]) {
    change();
    expect((await holders("mango")).join(" "), String(change)).toBe(mangoes);
    if (apples) expect((await holders("apple")).join(" ")).toBe(apples);
  }
});

test("a search of one folder sees an edit there, and follows a change in what may be read", async () => {
  const { find, write } = await committed({ "a.ts": "apple()\n", "d/e.ts": "apple()\n" });
  expect(pathsOf(await find("apple", { path: "d" }))).toEqual(["d/e.ts"]);
  write("d/e.ts", "mango()\n");
  expect(pathsOf(await find("mango", { path: "d" }))).toEqual(["d/e.ts"]);
  expect(pathsOf(await find("mango", { path: "d", mayRead: () => false }))).toEqual([]);
});

test("a rewrite in the second of a `git add`, which Git itself misses, is seen", async () => {
  const { root, find, write } = project({});
  const save = (text) => [write("a.ts", text), utimesSync(join(root, "a.ts"), 1000, 1000)];
  save("apple()\n");
  git(root, "add", ".");
  await settle();
  await find("apple");
  save("mango()\n");
  expect(pathsOf(await find("mango"))).toEqual(["a.ts"]);
});

test("looking for changes runs no filter that the project names", async () => {
  const { root, find, write } = project({ "a.ts": "apple()\n" });
  // A time past the index's makes Git compare the text.
  utimesSync(join(root, "a.ts"), 2e9, 2e9);
  git(root, "add", ".");
  write(".gitattributes", "* filter=mark\n");
  git(root, "config", "filter.mark.clean", "touch ran; cat");
  expect(pathsOf(await find("apple"))).toEqual(["a.ts"]);
  expect(readdirSync(root)).not.toContain("ran");
});
