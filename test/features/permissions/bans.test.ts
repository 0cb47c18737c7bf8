import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { PI_VOCABULARY } from "../../../src/adapters/pi/vocabulary.ts";
import { parseAction } from "../../../src/evidence/action.ts";
import { banPattern } from "../../../src/features/permissions/ban-lists.ts";
import { Bans } from "../../../src/features/permissions/bans.ts";
import { parseTargets } from "../../../src/features/pins/commands/targets.ts";

const cwd = realpathSync(mkdtempSync(join(tmpdir(), "jev-")));
const place = { cwd, home: "/home/nobody", vocabulary: PI_VOCABULARY };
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
const against = (given) => bans.objection(callOf(given), parseAction(callOf(given), place))?.rule;

test.each([
  "cat src/*.ts",
  "cd src && sed -n 1,9p secret.ts",
  "base64 < src/secret.ts",
  "grep -rn key private",
  "git show HEAD:src/secret.ts",
  "cp src/secret.ts lib",
  "find . -name '*.ts' -exec base64 {} +",
  "find -H src -type f -exec xxd {} +",
  "cd lib && find -L ../private -type f -exec cat {} +",
  "find src -exec grep -l key {} \\; -exec rev {} \\;",
  "fd --base-directory src -X od",
  "find . -maxdepth 1 -exec find {} -type f -exec base64 {} + \\;",
  'for f in src/*; do cat "$f"; done',
  `python3 -c "print(open('src/secret.ts').read())"`,
  { tool: "read", input: { path: "@src/secret.ts:1-5" } },
  { tool: "eval", input: { code: 'fs.readFileSync("src/secret.ts")' } },
])("refuses %j", (given) => expect(bans.patterns).toContain(against(given)));

test.each([
  "npm test",
  'git commit -m "Move private"',
  "cat lib/*.ts",
  "grep -rh key .",
  "grep -rl key . | tr a b",
  "ps aux | rg node | tr a b",
  "find lib -type f | xargs base64",
  "find src -ok /bin/cat {} \\;",
  "fd --color never --changed-within 1d . lib -X base64",
  'find lib -type f | while read f; do cat "$f"; done',
  'for f in $(find lib -name "*.ts"); do cat "$f"; done',
  'f=$(mktemp); npm test > "$f"; tail "$f"',
  'tail -n 5 "$LOG"',
  "source src/secret.ts && npm start",
  "cd private && ls; wc -l a-b.txt; echo new > c.txt",
  "python train.py private/a-b.txt; git add private; tar czf /tmp/all.tgz .",
  { tool: "grep", input: { pattern: "key" } },
])("lets %j run", (given) => expect(against(given)).toBeUndefined());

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
