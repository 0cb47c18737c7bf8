import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sandbox } from "../support/harness.ts";
import { CHECKOUT } from "../support/host.ts";

const bundle = (version) => `export default (pi) => {
  pi.registerCommand("which", { handler: async (_, ctx) => ctx.ui.notify("${version}") });
  pi.registerCommand("again", { handler: (_, ctx) => ctx.reload() });
};`;

test("a reload runs the updated bundle", async () => {
  const box = await sandbox({ plugin: false });
  const installed = join(box.root, "installed");
  mkdirSync(join(installed, "dist"), { recursive: true });
  for (const file of ["package.json", "entry.js"]) cpSync(join(CHECKOUT, file), join(installed, file));
  writeFileSync(join(installed, "dist/extension.js"), bundle("old"));

  const session = await box.open({ args: ["-e", installed] });
  expect(await session.command("/which")).toEqual(["old"]);
  writeFileSync(join(installed, "dist/extension.js"), bundle("new"));
  await session.command("/again");
  expect(await session.command("/which")).toEqual(["new"]);
});
