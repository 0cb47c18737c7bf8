import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { Bans } from "../../../src/context/control/bans.ts";
import { sift } from "../../../src/context/control/sift.ts";
import { banPattern, parseTargets } from "../../../src/context/control/targets.ts";
import { parseAction } from "../../../src/evidence/action.ts";

const cwd = realpathSync(mkdtempSync(join(tmpdir(), "jev-")));
const place = { cwd, home: "/home/nobody" };
for (const name of ["private/a-b.txt", "src/secret.ts", "src/ok.ts", "lib/ok.ts", "비밀.md", "my notes.md"]) {
  mkdirSync(dirname(join(cwd, name)), { recursive: true });
  writeFileSync(join(cwd, name), "");
}
afterAll(() => rmSync(cwd, { recursive: true }));
const bans = new Bans(["private", "src/secret.ts", "비밀.md"], place, place);
const callOf = (given) => ({
  id: "1",
  ...(typeof given === "string" ? { tool: "bash", input: { command: given } } : given),
});
const against = (given) => bans.against(callOf(given), parseAction(callOf(given), place));
const sifted = (given, text) =>
  sift(text, parseAction(callOf(given), place), bans, cwd)?.text.replace(/\n?\[jev\].*/, "");

test.each([
  "cat src/*.ts",
  "cd src && sed -n 1,9p secret.ts",
  "base64 < src/secret.ts",
  "grep -rn key private",
  "grep -rh key .",
  "rg key | cut -d: -f3",
  "git show HEAD:src/secret.ts",
  "find . -name '*.ts' -exec cat {} +",
  "find src -type f | xargs cat",
  "find -H src -type f -exec cat {} +",
  "cd lib && find -L ../private -type f -exec cat {} +",
  "find src -type f -exec grep -h key {} +",
  "find . -name secret.ts -exec grep key {} +",
  "find . -name secret.ts | xargs grep -n key",
  "find src -exec grep -l key {} \\; -exec cat {} \\;",
  "find src -exec grep key {} \\;",
  "find src -ok /bin/cat {} \\;",
  "fd . src -x grep key",
  "fd . src -X cat",
  "fd --base-directory src -X cat",
  'fd . lib; for f in src/*; do cat "$f"; done',
  "find lib; git ls-files | xargs cat",
  "find . -maxdepth 1 -exec find {} -type f -exec cat {} + \\;",
  'for f in src/*; do cat "$f"; done',
  `python3 -c "print(open('src/secret.ts').read())"`,
  { tool: "read", input: { path: "@src/secret.ts:1-5" } },
  { tool: "eval", input: { code: 'fs.readFileSync("src/secret.ts")' } },
])("refuses %j", (given) => expect(against(given)).toBeDefined());

test.each([
  "npm test",
  'git commit -m "Move private"',
  "cat lib/*.ts",
  "grep -rn key .",
  "grep -rl key . | sed s/a/b/",
  "grep -rh key lib",
  "ps aux | rg node | awk '{print $2}'",
  "find lib -type f | xargs cat",
  "find -L lib -type f -exec cat {} +",
  "find src -exec grep -n key {} +",
  "find . -name ok.ts | xargs grep -Hn key",
  "find . -name node_modules -prune -o -name '*.ts' -print | xargs grep key",
  "find src -exec grep -Hn key {} \\;",
  "fd . src -X grep -n key",
  "fd . lib | xargs cat",
  "fd --color never --changed-within 1d . lib -X cat",
  'find lib -type f | while read f; do cat "$f"; done',
  'for f in $(find lib -name "*.ts"); do cat "$f"; done',
  'f=$(mktemp); npm test > "$f"; tail "$f"',
  'tail -n 5 "$LOG"',
  "source src/secret.ts && npm start",
  { tool: "grep", input: { pattern: "key" } },
])("lets %j run", (given) => expect(against(given)).toBeUndefined());

test.each([
  ["grep -rn k .", "./private/a-b.txt:1:k\n./src/ok.ts:2:k", "./src/ok.ts:2:k"],
  ["grep -rn -C1 k", "src/secret.ts-1-x: y\nsrc/secret.ts:2:k\nprivate-b.ts-1-k", "private-b.ts-1-k"],
  ["cd src; rg --heading -n k", "secret.ts\n1:k\n\nok.ts\n2:k", "secret.ts\n\nok.ts\n2:k"],
  ["git grep k HEAD", 'HEAD:src/secret.ts:k\n"\\353\\271\\204\\353\\260\\200.md":k\nlib/ok.ts:k', "lib/ok.ts:k"],
  [{ tool: "grep", input: { path: "src" } }, "secret.ts:1: k\nok.ts:1: k", "ok.ts:1: k"],
  [
    "git diff",
    "diff --git a/src/secret.ts b/src/secret.ts\n@@ -1 +1 @@\n-k\ndiff --git a/b b/b\n+x",
    "diff --git a/b b/b\n+x",
  ],
  ["grep -rn secret lib", "lib/ok.ts:1:see src/secret.ts:3", undefined],
  ["grep -r k .", './.contexty/sessions/s1/tool-parts.json:{"output":"k"}', ""],
  [
    { tool: "grep", input: {} },
    "# src/\n## secret.ts#0A\n 1:x\n*2:k\n\n## ok.ts#F6\n*1:k",
    "# src/\n## secret.ts#0A\n\n## ok.ts#F6\n*1:k",
  ],
  ["npx tsc", "src/secret.ts:1: error", undefined],
])("sifts the output of %j", (given, text, left) => expect(sifted(given, text)).toBe(left));

test("paths are read as people type them, and kept from the project's root", () => {
  expect(parseTargets("@my notes.md --project", place)).toEqual({ targets: ["@my notes.md"], project: true });
  expect(parseTargets(`@"a b":1-2 'c d' e\\ f`, place).targets).toEqual(["@a b:1-2", "c d", "e f"]);
  expect(() => parseTargets("a --projct", place)).toThrow("no option --projct");
  const inSrc = { ...place, cwd: join(cwd, "src") };
  expect(["@ok.ts", "*.pem", "../lib/"].map((one) => banPattern(one, inSrc, place))).toEqual([
    "src/ok.ts",
    "src/**/*.pem",
    "lib",
  ]);
});
