import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { resolvePath, shortPath } from "../../../src/lib/paths/resolve.ts";
import { PathRules } from "../../../src/lib/paths/rules.ts";

const home = realpathSync(mkdtempSync(join(tmpdir(), "jev-")));
const place = { cwd: join(home, "project"), home };
mkdirSync(join(place.cwd, "private"), { recursive: true });
symlinkSync("private", join(place.cwd, "link"));
symlinkSync("private/unborn", join(place.cwd, "dangling"));
symlinkSync("loop", join(place.cwd, "loop"));
afterAll(() => rmSync(home, { recursive: true }));

const matching = (patterns, typed) =>
  new PathRules(
    patterns.map((path) => ({ path })),
    place,
  )
    .matches(resolvePath(typed, place))
    .map(({ path }) => path);

test.each([
  ["private", "src/../private/a", true],
  ["@private/", "~/project/private", true],
  ["private", "private-notes/a", false],
  ["private", "link/not/yet/there", true],
  ["private", "dangling", true],
  ["link", "private/a", true],
  ["private", "loop/a", false],
  ["*.pem", "deep/.hidden/a.pem", true],
  ["@*.pem", "a.pem.txt", false],
  ["./*.pem", "deep/a.pem", false],
  ["src/*", "src/a/b.ts", true],
  ["src/**/*.{js,map}", "src/a.map", true],
  ["~/.ssh/id_*", "../.ssh/id_rsa", true],
  ["app/[id]/page.tsx", "app/[id]/page.tsx", true],
  ["*/(auth)/*.ts", "app/(auth)/a.ts", true],
  ["비밀", "비밀/a".normalize("NFD"), true],
])("%s covers %s: %s", (pattern, typed, covers) => {
  expect(matching([pattern], typed)).toEqual(covers ? [pattern] : []);
});

test("the most specific rule wins, for a link and for its target", () => {
  expect(matching(["src/gen", "src", "src/*"], "src/gen/a")).toEqual(["src/gen"]);
  expect(matching(["src/**/*.key", "src"], "src/a.key")).toEqual(["src/**/*.key"]);
  expect(matching([".", "private"], "link/a")).toEqual([".", "private"]);
});

test("an empty pattern, and one that could take long to match, are refused", () => {
  expect(() => matching([" "], "a")).toThrow("empty");
  expect(() => matching(["*a".repeat(9)], "a")).toThrow("wildcards");
});

test("a short path resolves to the path that it came from", () => {
  const names = fc.array(fc.constantFrom("a", "..", "@b", "~", "한 글", "..c"), { maxLength: 5 });
  const roundTrips = fc.property(names, (way) => {
    const path = join(place.cwd, ...way);
    expect(resolvePath(shortPath(path, place), place)).toBe(path);
  });
  fc.assert(roundTrips, { seed: 7 });
});
