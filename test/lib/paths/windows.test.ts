import { afterAll, expect, it, vi } from "vitest";
import { PI_VOCABULARY } from "../../../src/adapters/pi/vocabulary.ts";
import { parseAction } from "../../../src/evidence/action.ts";
import { findFailingFiles } from "../../../src/evidence/checks/blame.ts";
import { isProjectCode } from "../../../src/evidence/project-code.ts";

// Test files share loaded modules, so this one starts without the others' and leaves none of its own.
vi.hoisted(() => vi.resetModules());
afterAll(() => {
  vi.doUnmock("node:path");
  vi.resetModules();
});
vi.mock("node:path", async (original) => (await original<typeof import("node:path")>()).win32);

it.each([
  ["read", { path: "/c/work/data/a" }],
  ["read", { path: "/mnt/c/work/data/a" }],
  ["read", { path: "/cygdrive/c/work/data/a" }],
  ["bash", { command: 'sed /a/d "/c/work/data/a"' }],
  ["bash", { command: "cd /c/work/data && cat a" }],
])("on Windows, %s %j names a drive", (tool, input) => {
  const { reads } = parseAction(
    { id: "1", tool, input },
    { cwd: "C:\\work", home: "C:\\home", vocabulary: PI_VOCABULARY },
  );
  expect(reads).toEqual(["C:\\work\\data\\a"]);
});

it.each([
  [['File "C:\\work\\tests\\cart.py", line 3'], ["C:\\work\\tests\\cart.py"]],
  [["at file:///C:/work/a.test.js:3:1"], ["C:\\work\\a.test.js"]],
  [["at run (C:\\work\\node_modules\\lib\\a.test.js:3:1)"], []],
  [["RUN  v4.1.0 C:/work/api", "FAIL  a.test.ts > adds"], ["C:\\work\\api\\a.test.ts"]],
  [["FAIL a.test.js", "npm error location C:\\work\\api"], ["C:\\work\\api\\a.test.js"]],
])("on Windows, %j blames %j", (lines, files) => {
  expect(findFailingFiles(lines, "C:\\work")).toEqual(files);
});

it.each([
  ["C:\\tmp\\try.py", false],
  ["C:\\other\\try.py", true],
])("on Windows, %s is code that a check could depend on: %s", (path, expected) => {
  expect(isProjectCode("C:\\work", path)).toBe(expected);
});
