import { chmodSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { rename } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, expect, test, vi } from "vitest";
import { appendLine } from "../../../src/lib/files/append.ts";
import { updateFile } from "../../../src/lib/files/write.ts";
import { put, scratch } from "../../config/scratch.ts";

// Test files share loaded modules, so this one starts without the others' and leaves none of its own.
vi.hoisted(() => vi.resetModules());
afterAll(() => {
  vi.doUnmock("node:fs/promises");
  vi.doUnmock("../../../src/lib/surroundings.ts");
  vi.resetModules();
});
vi.mock("../../../src/lib/surroundings.ts", async (original) => ({ ...(await original()), WINDOWS: true }));
vi.mock("node:fs/promises", async (original) => {
  const real = await original<typeof import("node:fs/promises")>();
  const { O_NOFOLLOW: _, ...constants } = real.constants;
  return { ...real, constants, rename: vi.fn(real.rename) };
});

const IN_USE = Object.assign(new Error("EPERM: operation not permitted"), { code: "EPERM" });

test("on Windows, a write waits for a reader to let go, and gives up on one that does not", async () => {
  const { home } = scratch();
  const file = join(home, "file");
  vi.mocked(rename).mockRejectedValueOnce(IN_USE).mockRejectedValueOnce(IN_USE);
  await updateFile(file, () => "first");
  await vi.mocked(rename).withImplementation(
    () => Promise.reject(IN_USE),
    async () => await expect(updateFile(file, () => "second")).rejects.toThrow("EPERM"),
  );
  expect([readdirSync(home), readFileSync(file, "utf8")]).toEqual([["file"], "first"]);
});

test("on Windows, a file that is marked read-only is still refused", async () => {
  const file = join(scratch().home, "file");
  put(file, "old");
  chmodSync(file, 0o444);
  await expect(updateFile(file, () => "new")).rejects.toThrow("read-only");
});

test("on Windows, a log that is a link is refused", async () => {
  const { home } = scratch();
  put(join(home, "profile"), "");
  symlinkSync(join(home, "profile"), join(home, "log"));
  await expect(appendLine(join(home, "log"), "line")).rejects.toThrow("it is a link");
});
