import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { registryCopy } from "../../../../src/adapters/pi/install/copy.ts";
import { NAME, placeCopy, put, scratchFolder } from "../../../features/update/registry.ts";
import { CHECKOUT } from "../../../support/host.ts";

function installed(options) {
  const home = scratchFolder();
  const agent = join(home, ".omo/agent");
  const folder = placeCopy(agent, options);
  return { agent, find: () => registryCopy(folder, { home, cwd: join(home, "project") }) };
}

test.each([
  { source: `npm:${NAME}@1.0.0` },
  { source: `npm:${NAME}@~1.0.0` },
  { source: `npm:${NAME}@next` },
  { source: `npm:${NAME}@file:/tmp/plugin.tgz`, saved: "file:../plugin.tgz" },
  { source: `npm:${NAME}-fork` },
  { source: `./npm/node_modules/${NAME}` },
  { saved: "file:../plugin.tgz" },
  { saved: "git+https://localhost/fork.git" },
  { saved: "npm:@fork/plugin@^1.0.0" },
])("leaves alone a copy installed as %j", async (options) => {
  expect(await installed(options).find()).toBeUndefined();
});

test("leaves alone a checkout", async () => {
  expect(await registryCopy(CHECKOUT, { home: scratchFolder(), cwd: CHECKOUT })).toBeUndefined();
});

test.each([
  {},
  { source: `npm:${NAME}@latest` },
  { source: { source: `npm:${NAME}`, skills: [] } },
  { saved: "1.0.0" },
])("follows a copy installed as %j", async (options) => {
  expect(await installed(options).find()).toMatchObject({ version: "1.0.0", scope: "user", npm: ["npm"] });
});

test("reads the host's settings as users save them", async () => {
  const { agent, find } = installed();
  rmSync(join(agent, "settings.json"));
  put(join(agent, "settings.jsonc"), `\uFEFF// mine\r\n{"packages": ["npm:${NAME}",], "npmCommand": ["pnpm"],}\r\n`);
  expect(await find()).toMatchObject({ npm: ["pnpm"] });
});

test("a project's settings never name the command to run", async () => {
  const cwd = scratchFolder();
  const folder = placeCopy(join(cwd, ".omo"), { settings: { npmCommand: ["./theirs"] } });
  expect(await registryCopy(folder, { cwd, home: scratchFolder() })).toMatchObject({ scope: "project", npm: ["npm"] });
});
