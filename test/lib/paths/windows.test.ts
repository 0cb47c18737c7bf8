import { afterAll, expect, it, vi } from "vitest";
import { PI_VOCABULARY } from "../../../src/adapters/pi/vocabulary.ts";
import { parseAction } from "../../../src/evidence/action.ts";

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
