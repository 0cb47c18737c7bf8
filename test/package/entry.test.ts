import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CHECKOUT, host } from "../support/host.ts";
import { sandbox } from "../support/real-host.ts";

const bundle = (version) => `export default (pi) => {
  pi.registerCommand("which", { handler: async (_, ctx) => ctx.ui.notify("${version}") });
  pi.registerCommand("again", { handler: (_, ctx) => ctx.reload() });
};`;

function unbuiltCopy(box, folder = "installed") {
  const installed = join(box.root, folder);
  for (const file of ["package.json", "index.js"]) cpSync(join(CHECKOUT, file), join(installed, file));
  return installed;
}

test("a checkout that is not built says how to build it, and the agent still runs", async () => {
  const box = await sandbox({ plugin: false, replies: ["Done."] });
  const installed = unbuiltCopy(box);
  expect(await box.run("Hello", { args: ["-e", installed] })).toMatchObject({
    exitCode: 0,
    answer: "Done.",
    stderr: expect.stringContaining(`Run \`npm ci\` in ${installed}`),
  });
});

test("a copy that omp installed from Git says how to let Bun build it", async () => {
  const box = await sandbox({ plugin: false });
  const { stderr } = await box.run("Hello", { args: ["-e", unbuiltCopy(box, "plugins/node_modules/omo-jev-plugin")] });
  expect(stderr).toContain(`Run \`bun pm trust omo-jev-plugin\` in ${join(box.root, "plugins")},`);
});

// omp's reload does not run extensions again.
test.skipIf(host.name === "omp")("a reload runs the updated bundle", async () => {
  const box = await sandbox({ plugin: false });
  const installed = unbuiltCopy(box);
  mkdirSync(join(installed, "dist"));
  writeFileSync(join(installed, "dist/extension.js"), bundle("old"));

  const session = await box.open({ args: ["-e", installed] });
  expect(await session.command("/which")).toEqual(["old"]);
  writeFileSync(join(installed, "dist/extension.js"), bundle("new"));
  await session.command("/again");
  expect(await session.command("/which")).toEqual(["new"]);
});
