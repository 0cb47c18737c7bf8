import { mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openCodeInstaller } from "../../../src/adapters/opencode/install/installer.ts";
import { writeFiles } from "../../support/sandbox.ts";

const [host] = openCodeInstaller.hosts;
const MANIFEST = { name: "omo-jev-plugin", bin: { jev: "dist/cli.js" } };

function scratch(files) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "jev-opencode-")));
  onTestFinished(() => rmSync(home, { recursive: true, force: true }));
  writeFiles(home, { "built/package.json": MANIFEST, "built/dist/opencode.js": "", "bare/package.json": MANIFEST });
  writeFiles(join(home, ".config/opencode"), files);
  const read = (name) => readFileSync(join(home, ".config/opencode", name), "utf8");
  return { around: { home, cwd: join(home, "project"), env: {} }, folder: join(home, "built"), read };
}

const squeezed = (text) => text.replace(/[\s,]/g, "");

test.each([
  ["no file", {}, "opencode.json"],
  ["comments", { "opencode.jsonc": '{\r\n  // mine\r\n  "model": "m/x",\r\n}\r\n' }, "opencode.jsonc"],
  ["other plugins", { "opencode.json": '{"plugin": ["a", /* mine */ ["b", {"x": 1}]]}' }, "opencode.json"],
  ["a list of comments", { "opencode.jsonc": '{"plugin": [\n// "off"\n]}' }, "opencode.jsonc"],
  ["version 2's list", { "opencode.json": '{"plugins": [{"package": "a"}]}' }, "opencode.json"],
  ["a list in the lesser file", { "opencode.jsonc": "{}", "opencode.json": '{"plugin": ["a"]}' }, "opencode.json"],
])("with %s, it installs once and removes only its own", async (_name, files, name) => {
  const { around, folder, read } = scratch(files);
  await host.install(folder, around);
  const once = read(name);
  await host.install(folder, around);
  expect(read(name)).toBe(once);
  const copies = await host.installations(around);
  expect(copies).toMatchObject([{ folder, scope: "user", state: "ready" }]);

  await host.remove(copies[0], around);
  expect(await host.installations(around)).toEqual([]);
  expect(squeezed(read(name))).toBe(squeezed(files[name] ?? "{}"));
});

test.each([
  ['{\n"plugin": [oops]}', /opencode\.json:2: broken JSONC/],
  ['{"plugin": "a"}', /"plugin" must be a list/],
  ["[]", /must hold an object/],
])("%j is refused, and left as it is", async (text, message) => {
  const { around, folder, read } = scratch({ "opencode.json": text });
  await expect(host.install(folder, around)).rejects.toThrow(message);
  expect(read("opencode.json")).toBe(text);
});

test.each([
  [["opencode-contexty"], []],
  [["../../built"], ["ok"]],
  [["../../bare"], ["error"]],
  [["../../gone/omo-jev-plugin"], ["error"]],
  [
    ["../../built", "@ttalkkak-lab/opencode-contexty@0.2.2"],
    ["ok", "warning"],
  ],
])("the doctor on %j", async (plugin, statuses) => {
  const { around } = scratch({ "opencode.json": { plugin } });
  expect((await openCodeInstaller.check.run(around)).map(({ status }) => status)).toEqual(statuses);
});
