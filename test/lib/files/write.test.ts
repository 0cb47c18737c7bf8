import { chmodSync, lstatSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { updateFile } from "../../../src/lib/files/write.ts";
import { put, scratch } from "../../config/scratch.ts";

test("updates at the same time all count", async () => {
  const file = join(scratch().home, "new", "count");
  await Promise.all(Array.from({ length: 8 }, () => updateFile(file, (text = "") => `${text}x`)));
  expect(readFileSync(file, "utf8")).toBe("xxxxxxxx");
});

test("a change that throws leaves the file and frees the lock", async () => {
  const { home } = scratch();
  put(join(home, "file"), "old");
  await expect(updateFile(join(home, "file"), (text) => JSON.parse(text))).rejects.toThrow(SyntaxError);
  expect([readdirSync(home), readFileSync(join(home, "file"), "utf8")]).toEqual([["file"], "old"]);
});

test("a held lock, a read-only file and a dangling link are refused", async () => {
  const { home } = scratch();
  const write = (name) => updateFile(join(home, name), () => "new", { waitMs: 0 });
  mkdirSync(join(home, "held.lock"));
  put(join(home, "fixed"), "old");
  chmodSync(join(home, "fixed"), 0o444);
  symlinkSync(join(home, "gone"), join(home, "link"));
  await expect(write("held")).rejects.toMatchObject({ code: "ELOCKED" });
  await expect(write("fixed")).rejects.toThrow("read-only");
  await expect(write("link")).rejects.toThrow("does not exist");
  expect(lstatSync(join(home, "link")).isSymbolicLink()).toBe(true);
});

test("only a held lock is waited for", async () => {
  const { home } = scratch();
  put(join(home, "file"), "");
  const waitingForEver = updateFile(join(home, "file", "inside"), () => "new", { waitMs: Infinity });
  await expect(waitingForEver).rejects.toMatchObject({ code: "ENOTDIR" });
});

test("backups in the same millisecond are numbered", async () => {
  const { home } = scratch();
  vi.setSystemTime(new Date("2020-09-28T10:20:30.123Z"));
  onTestFinished(() => vi.useRealTimers());
  for (const text of ["a", "b", "c"]) await updateFile(join(home, "f"), () => text, { backup: true });
  expect(readdirSync(home).sort()).toEqual(["f", "f.bak.2020-09-28T10-20-30-123Z", "f.bak.2020-09-28T10-20-30-123Z.1"]);
});
