import { execFile } from "node:child_process";
import { chmodSync, lstatSync, mkdirSync, readdirSync, readFileSync, symlinkSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import fc from "fast-check";
import { parse } from "jsonc-parser";
import { expect, inject, test } from "vitest";
import { migrateText } from "../../src/config/migrate.ts";
import { expectMode, has } from "../support/platform.ts";
import { bundle } from "./bundle.ts";
import { put, scratch } from "./scratch.ts";

const LEGACY = `{
  // pinned
  "model": "jev-1.12.0", // until June
  "mode": "shadow", // for now
  "apiKey": "first",
  /* spare */ "openrouterApiKey": "second"
}
`;
const MIGRATED = `{
  "mode": "shadow", // for now
  "provider": {
    "selected": "jev_compatible",
    "jev_compatible": {
      // pinned
      "model": "jev-1.12.0", // until June
      "apiKey": "first"
    },
    "respan-ai": {
      /* spare */
      "apiKey": "second"
    }
  },
  "_migrations": ["jev-defaults-v1"]
}
`;
const { _migrations, ...SETTINGS } = parse(MIGRATED);
const LOADED = { valid: true, warnings: [], config: SETTINGS };
const text = (file) => readFileSync(file, "utf8");
const backups = (file) =>
  readdirSync(dirname(file))
    .filter((name) => /\.bak\.\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d-\d{3}Z(\.\d)?$/.test(name))
    .map((name) => join(dirname(file), name));
const age = (lock) => utimesSync(lock, new Date(0), new Date(0));

test.each(["\n", "\r\n"])("keys move with their comments, once, after a backup (%j)", async (newline) => {
  const original = `\uFEFF${LEGACY.replaceAll("\n", newline)}`;
  const { load, globalFile } = scratch(original);
  chmodSync(globalFile, 0o640);
  expect(await load({ maintain: false })).toMatchObject(LOADED);
  expect(text(globalFile)).toBe(original);
  expect(await load()).toMatchObject(LOADED);
  expect(await load()).toMatchObject(LOADED);
  expect(text(globalFile)).toBe(MIGRATED.replaceAll("\n", newline));
  expect(backups(globalFile).map(text)).toEqual([original]);
  for (const file of [globalFile, ...backups(globalFile)]) expectMode(file, 0o640);
});

test("a Span model selects respan-ai and takes the endpoint, and a missing mode stays off", async () => {
  const entry = { model: "respan/span-01", endpoint: "https://a.test" };
  const { load, globalFile } = scratch({ ...entry, apiKey: "first" });
  const provider = { selected: "respan-ai", "respan-ai": entry, jev_compatible: { apiKey: "first" } };
  expect((await load()).config).toMatchObject({ mode: "off", provider });
  expect(parse(text(globalFile))).toEqual({ provider, _migrations });
});

test("any layout keeps every value and comment", () => {
  const gap = fc.constantFrom("", " ", "\n", "\r\n  ", "/*#*/", " //#\n", "\n//#\n", "/*#\n*/ //#\n");
  const members = ['"model"~:~"m"', '"apiKey":"k"', '"mode":"act"', '"models":["a"~]', '"_migrations":[~"x"~]'];
  const layouts = fc.tuple(fc.shuffledSubarray(members, { minLength: 5 }), fc.boolean(), fc.infiniteStream(gap));
  const property = fc.property(layouts, ([order, trailing, gaps]) => {
    let count = 0;
    const before = `~{~${order.join("~,~")}~${trailing ? ",~" : ""}}~`
      .replaceAll("~", () => gaps.next().value)
      .replaceAll("#", () => `<${count++}>`);
    const after = migrateText(before);
    const errors = [];
    expect(parse(after, errors)).toEqual({
      mode: "act",
      models: ["a"],
      provider: { selected: "jev_compatible", jev_compatible: { model: "m", apiKey: "k" } },
      _migrations: ["x", "jev-defaults-v1"],
    });
    expect(errors).toEqual([]);
    expect(after.match(/<\d+>/g)?.sort()).toEqual(before.match(/<\d+>/g)?.sort());
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("a link stays a link, and the backup stays out of its target's folder", async () => {
  const { load, globalFile, root } = scratch();
  const target = join(root, "dotfiles", "jev.jsonc");
  put(target, LEGACY);
  mkdirSync(dirname(globalFile));
  symlinkSync(target, globalFile);
  expect(await load()).toMatchObject(LOADED);
  expect([lstatSync(globalFile).isSymbolicLink(), text(target)]).toEqual([true, MIGRATED]);
  expect(readdirSync(dirname(target))).toEqual(["jev.jsonc"]);
});

test("a read-only file loads and is left alone", async () => {
  const { load, globalFile } = scratch(LEGACY);
  chmodSync(globalFile, 0o444);
  expect(await load()).toMatchObject(LOADED);
  expect([text(globalFile), readdirSync(dirname(globalFile))]).toEqual([LEGACY, ["jev-plugin.jsonc"]]);
});

test.each([
  ["repeats a key", `{${'"model":"a",/**/'.repeat(15_000)}}`],
  ["would outgrow the size limit", `{"model":"a"/*${"x".repeat(256 * 1024 - 20)}*/}`],
])("a file that %s loads and is left alone", async (_, original) => {
  const { load, globalFile } = scratch(original);
  expect(await load()).toMatchObject({ valid: true, config: { provider: { jev_compatible: { model: "a" } } } });
  expect([text(globalFile), backups(globalFile)]).toEqual([original, []]);
});

const script = await bundle(new URL("start-process.ts", import.meta.url), inject("runFolder"));
const start = (home, ...args) => promisify(execFile)(process.execPath, [script, home, ...args], { env: {} });

test.each([
  ["a legacy file", LEGACY, LOADED, [LEGACY]],
  ["no file", undefined, { valid: true, warnings: [], config: { mode: "advise" } }, []],
])("processes starting at once on %s agree", async (_, original, loaded, kept) => {
  const { home, globalFile, load } = scratch(original);
  const runs = await Promise.all(Array.from({ length: inject("isSoak") ? 20 : 5 }, () => start(home)));
  for (const { stdout } of runs) expect(JSON.parse(stdout)).toMatchObject(loaded);
  expect(backups(globalFile).map(text)).toEqual(kept);
  expect(readdirSync(dirname(globalFile))).toHaveLength(kept.length + 1);
  expect(text(globalFile)).toContain('"provider"');
  expect(await load()).toMatchObject(loaded);
});

test.each(["1", "2"])("a kill before rename %s loses nothing, and its lock holds no one up", async (rename) => {
  const { home, globalFile, load } = scratch(LEGACY);
  await expect(start(home, rename)).rejects.toMatchObject(has("signals") ? { signal: "SIGKILL" } : { code: 1 });
  expect(text(globalFile)).toBe(LEGACY);
  expect(await load()).toMatchObject(LOADED);
  age(`${globalFile}.lock`);
  expect(await load()).toMatchObject(LOADED);
  expect([text(globalFile), backups(globalFile).map(text)]).toEqual([MIGRATED, [LEGACY]]);
});
