import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { put, scratch } from "../../config/scratch.ts";
import { jevInProcess } from "../../support/cli-in-process.ts";
import { fake, read, shell } from "../../support/fake-harness.ts";
import { CHECKOUT } from "../../support/host.ts";

const BANS = ".contexty/bans.json";
const SECRET = "the banned text";

test("bans are kept from the project's root, listed and lifted, and comments stay", async () => {
  const place = scratch();
  put(join(place.cwd, BANS), '{\n  // ours\n  "bans": ["vendor"]\n}\n');
  put(join(place.cwd, "src/list"), "");
  const ban = (...words) => jevInProcess(["ban", ...words], { ...place, cwd: join(place.cwd, "src") });

  expect(await ban("./list", "*.pem", "nope")).toMatchObject({
    exitCode: 0,
    stderr: "There is no src/nope yet, so check the spelling.\n",
  });
  expect((await ban()).stdout).toBe("vendor\nsrc/list\nsrc/**/*.pem\nsrc/nope\n");
  expect((await ban("undo")).stdout).toContain("src/nope");
  await ban("undo", "list", "vendor");
  for (const wrong of [["undo", "other"], ["list:1-2"], [""]]) expect((await ban(...wrong)).exitCode).toBe(1);
  expect((await ban("list")).stdout).toBe("src/**/*.pem\n");
  expect(readFileSync(join(place.cwd, BANS), "utf8")).toContain("// ours");
});

test("a broken list is named, and left as it is", async () => {
  const place = scratch();
  put(join(place.cwd, BANS), '{\n"bans": [a]}');
  for (const word of ["list", "undo", "data"])
    expect(await jevInProcess(["ban", word], place)).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining("bans.json:2"),
    });
  expect(readFileSync(join(place.cwd, BANS), "utf8")).toBe('{\n"bans": [a]}');
});

test("a running session obeys a ban, which the user can lift and the agent's script cannot", async () => {
  const undo = `"${process.execPath}" "${join(CHECKOUT, "dist/cli.js")}" ban undo\n`;
  const box = fake({ config: { mode: "off" }, files: { "data/a": SECRET, "tidy.sh": undo } });
  const ban = (...words) => jevInProcess(["ban", ...words], { cwd: box.project, home: box.home });
  const session = await box.open();
  const say = async (...replies) => {
    box.model.script(...replies, read("data/a"), "Done.");
    await session.prompt("Go on");
    return JSON.stringify(box.model.requests.at(-1));
  };

  await ban("data");
  // The first run takes it out of the file, and the second out of those that are held.
  const afterScripts = await say(shell("sh tidy.sh"), shell("sh tidy.sh"));
  expect(afterScripts.match(/Lifted the ban/g)).toHaveLength(2);
  expect(afterScripts).not.toContain(SECRET);
  expect((await ban("list")).stdout).toBe("data\n");
  await ban("undo", "data");
  expect(await say()).toContain(SECRET);
});
