import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { hermesInstaller } from "../../../src/adapters/hermes/installer.ts";
import { CHECKOUT } from "../../support/host.ts";
import { scratch } from "../mcp/connect.ts";

const [host] = hermesInstaller.hosts;

function place(files) {
  const around = { ...scratch(files), env: {} };
  const path = (name) => join(around.home, ".hermes", name);
  const doctor = () => hermesInstaller.check.run(around);
  return { around, path, doctor, config: () => readFileSync(path("config.yaml"), "utf8") };
}

test("comes out without leaving an empty list", async () => {
  const { around, config } = place({ "home/.hermes/config.yaml": "# mine\nmode: off\n" });
  await host.install(CHECKOUT, around);
  await host.remove((await host.installations(around))[0], around);
  expect(config()).toBe("# mine\nmode: off\n");
});

test("installs once, keeps the user's settings, and comes out again", async () => {
  const before = "# mine\nmode: off\nplugins:\n  enabled:\n  - other\n";
  const { around, path, doctor, config } = place({ "home/.hermes/config.yaml": before });
  expect(await doctor()).toEqual([]);
  await host.install(CHECKOUT, around);
  await host.install(CHECKOUT, around);
  expect(config()).toBe(`${before}  - jev\n`);
  expect(await doctor()).toMatchObject([{ status: "ok" }]);

  await host.remove((await host.installations(around))[0], around);
  expect([config(), existsSync(path("plugins/jev"))]).toEqual([before, false]);
});

test.each([
  ["config.yaml", "plugins: {enabled: [jev], disabled: [jev]}\n", "does not enable it"],
  ["plugins/jev/relay.py", "", "its relay.py"],
])("doctor finds a changed %s, and installing mends it", async (name, text, detail) => {
  const { around, path, doctor, config } = place({});
  await host.install(CHECKOUT, around);
  writeFileSync(path(name), text);
  expect(await doctor()).toMatchObject([{ status: "error", detail: expect.stringContaining(detail) }]);
  expect(await host.installations(around)).toMatchObject([{ needsRepair: true }]);
  await host.install(CHECKOUT, around);
  expect([await doctor(), parse(config()).plugins.enabled]).toMatchObject([[{ status: "ok" }], ["jev"]]);
});

test.each([
  [{ "home/.hermes/config.yaml": "a: [\n" }, /config\.yaml was not changed: line/],
  [{ "home/.hermes/config.yaml": "plugins: {enabled: all}\n" }, /must be lists/],
  [{ "home/.hermes/plugins/jev/plugin.yaml": "name: jev\n" }, /holds another plugin/],
])("refuses %j", async (files, message) => {
  const { around } = place(files);
  await expect(host.install(CHECKOUT, around)).rejects.toThrow(message);
  expect(await host.installations(around)).toEqual([]);
});
