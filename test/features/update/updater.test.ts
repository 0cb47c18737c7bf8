import { join } from "node:path";
import { expect, test } from "vitest";
import { Updater } from "../../../src/features/update/updater.ts";
import { loopback } from "../../support/loopback.ts";
import { scratchEnv } from "../../support/scratch-env.ts";
import { NAME, put, registryWith, scratchFolder } from "./registry.ts";

const HOUR_MS = 3_600_000;
const node = (script) => [process.execPath, "-e", script, "--"];
const printing = (value) => node(`console.log(${JSON.stringify(JSON.stringify(value))})`);

function setUp(copy = {}) {
  const home = scratchFolder();
  const folder = join(home, "copy");
  put(join(folder, "package.json"), { version: "1.9.0" });
  const env = scratchEnv(home);
  const updater = () => new Updater({ folder, version: "1.9.0", scope: "user", npm: ["npm"], ...copy }, home, env);
  return { home, folder, updater, stateFile: join(home, ".omo/jev-plugin-update.json") };
}

test("of many sessions one asks the user's registry, and later ones remember its answer", async () => {
  const registry = await registryWith("1.10.0");
  const { home, updater } = setUp();
  put(join(home, ".npmrc"), `registry=${registry.url}`);
  const update = { status: "update", current: "1.9.0", available: "1.10.0" };
  expect(await Promise.all([1, 2, 3, 4].map(() => updater().check()))).toContainEqual(update);
  expect(await updater().check()).toEqual(update);
  expect(registry.requests.map(({ path }) => path)).toEqual([`/${NAME}`]);
});

test("a failing registry is no news, and is left alone for the day", async () => {
  const registry = await loopback((response) => response.writeHead(500).end());
  const { home, updater } = setUp();
  put(join(home, ".npmrc"), `registry=${registry.url}`);
  expect([await updater().check(), await updater().check()]).toEqual([undefined, undefined]);
  expect(registry.requests).toHaveLength(1);
});

test.each([
  [printing("1.9.0"), "current"],
  [printing("1.8.7"), "current"],
  [printing(["2.0.0"]), "update"],
  [printing("2.0.0-beta.1"), undefined],
  [printing("2.0.0\u001b[2J"), undefined],
  [["no-such-npm"], undefined],
])("answer %# gives the right status", async (npm, status) => {
  expect((await setUp({ npm }).updater().check())?.status).toBe(status);
});

test.each([
  [{ check: Date.now() - 23 * HOUR_MS }, undefined],
  [{ check: Date.now() - 25 * HOUR_MS }, "current"],
  [{ check: Date.now() + 999 * HOUR_MS }, "current"],
  ["{broken", "current"],
])("state %# decides whether a check is due", async (state, status) => {
  const { updater, stateFile } = setUp({ npm: printing("1.9.0") });
  put(stateFile, state);
  expect((await updater().check())?.status).toBe(status);
});

test("an install counts only if the version rose, is tried once a day, and spares a project's copy", async () => {
  const upgrade = node(`fs.writeFileSync("copy/package.json", '{"version":"2.0.0"}')`);
  expect(await setUp().updater().install(upgrade)).toBe("installed");
  expect(await setUp({ scope: "project" }).updater().install(upgrade)).toBe("skipped");
  const { updater } = setUp();
  expect([await updater().install(node("0")), await updater().install(upgrade)]).toEqual(["failed", "skipped"]);
});
