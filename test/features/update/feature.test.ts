import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { fake } from "../../support/fake-harness.ts";

const SCHEDULE = ".omo/jev-plugin-update.json";

/** A harness that installed release 1.0.0, and whose npm names 1.1.0 as the latest. */
function installed(harness = {}) {
  const npm = ["sh", "-c", `echo '"1.1.0"'`];
  const installedCopy = vi.fn(async () => ({ folder: box.root, version: "1.0.0", scope: "user", npm }));
  const selfUpdate = { command: ["true"], typedCommand: "fake upgrade", installedCopy };
  const box = fake({ replies: ["Done."], harness: { selfUpdate, ...harness } });
  return { box, installedCopy };
}

test("a new release is only announced by default", async () => {
  const { box } = installed();
  const session = await box.open();
  await expect.poll(session.shown, { timeout: 10_000 }).toContain("1.1.0 is available (this is 1.0.0).\nfake upgrade");
  await session.prompt("Hello");
  expect(JSON.parse(readFileSync(join(box.home, SCHEDULE), "utf8")).install).toBeUndefined();
});

test.each([{ isOffline: true }, { subagent: "own process" }])("nothing is checked with %j", async (harness) => {
  const { box, installedCopy } = installed(harness);
  expect(await box.run("Hello")).toEqual({ answer: "Done.", shown: expect.stringContaining("Jev: mode") });
  expect(installedCopy).not.toHaveBeenCalled();
  expect(existsSync(join(box.home, SCHEDULE))).toBe(false);
});
