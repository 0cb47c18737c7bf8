import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { bundle } from "../../config/bundle.ts";
import { scratch } from "../../config/scratch.ts";

test("after Esc, the abort's own rejection is ignored and any other is still raised", async () => {
  const script = await bundle(new URL("stray-rejection.ts", import.meta.url), scratch({}).home);
  const run = (kind) => spawnSync(process.execPath, [script, kind], { encoding: "utf8" });
  expect(run("abort")).toMatchObject({ status: 0, stderr: "" });
  expect(run("other")).toMatchObject({ status: 1, stderr: expect.stringContaining("Error: unrelated") });
});
