import { expect, test } from "vitest";
import { hasTrait, PROGRAMS, programOf } from "../../src/shell/programs.ts";

test("no row hides another: each program is listed once, in lower case", () => {
  const listed = Object.keys(PROGRAMS).flatMap((list) => list.split(" "));
  expect(listed).toEqual([...new Set(listed.map((name) => name.toLowerCase()))]);
});

test.each(["deploy", "constructor", "__proto__"])("nothing is assumed of %s, which is not listed", (program) => {
  expect(programOf({ program })).toEqual({});
});

test("a program is known in any case", () => {
  expect(hasTrait({ program: "Remove-Item" }, "remover")).toBe(true);
});
