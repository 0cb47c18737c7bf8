import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import * as z from "zod";
import { jsonSchemaText } from "../../src/config/json-schema.ts";
import { valueAt } from "../../src/config/merge.ts";
import { configSchema, defaultConfig } from "../../src/config/schema.ts";
import { outline, settingsIn } from "../../src/config/setting.ts";
import { scratch } from "./scratch.ts";

const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");
const settings = settingsIn(outline(configSchema));

test("jev-plugin.schema.json is current (npm run generate)", () => {
  expect(JSON.parse(read("jev-plugin.schema.json"))).toEqual(JSON.parse(jsonSchemaText()));
});

test("the example means what a new file means, and has every key once uncommented", async () => {
  const example = read("jev-plugin.example.jsonc");
  expect((await scratch(example).load()).config).toEqual({ ...defaultConfig(), mode: "advise" });

  const full = example.replace(/\/\/ ("[\w$]+": .*,)$/gm, "$1");
  const { config, warnings } = await scratch(full).load();
  expect(warnings).toEqual([]);
  const missing = settings.filter(
    ({ key }) => !full.includes(`"${key.split(".").at(-1)}":`) || valueAt(config, key) === undefined,
  );
  expect(missing.map(({ key }) => key)).toEqual(["_migrations"]);
});

test("a key declared without a trust rule is refused", () => {
  expect(() => outline(z.object({ later: z.boolean() }))).toThrow('Declare "later" with setting()');
});
