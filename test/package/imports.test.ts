import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { importProblems } from "../../scripts/imports.ts";
import { put, scratch } from "../config/scratch.ts";
import { CHECKOUT } from "../support/host.ts";

const uses = (...paths) => paths.map((path) => `import { a } from "${path}";`).join("\n");

test.each([
  ["down the list", { "setup/a.ts": uses("../features/pins/a.ts", "../lib/a.ts") }],
  ["within a folder", { "adapters/pi/install/a.ts": uses("../a.ts", "./b.ts") }],
  ["packages and the manifest", { "lib/a.ts": uses("zod", "node:fs", "../../package.json") }],
  ["the command's adapters", { "adapters/cli/a.ts": uses("../pi/a.ts", "../mcp/a.ts") }],
  ["one feature from another", { "features/pins/a.ts": uses("../permissions/a.ts") }],
  ["two ways to one file", { "lib/a.ts": uses("./b.ts", "./c.ts"), "lib/b.ts": uses("./c.ts"), "lib/c.ts": "" }],
])("allows %s", (_, sources) => {
  expect(importProblems(sources)).toEqual([]);
});

test.each([
  'import { a } from "../config/a.ts";',
  'import type {\n  A,\n} from "../config/a.ts";',
  'export * from "../config/a.ts";',
  'import "../config/a.ts";',
  'const a = await import(\n  "../config/a.ts"\n);',
  'type A = typeof import("../config/a.ts");',
])("sees %j", (text) => {
  expect(importProblems({ "lib/a.ts": text })).toEqual(["lib/a.ts imports config/a.ts: lib may not import config"]);
});

test.each([
  ["features may not import adapters", { "features/pins/a.ts": uses("../../adapters/pi/a.ts") }],
  ["adapters/pi may not import adapters/cli", { "adapters/pi/a.ts": uses("../cli/a.ts") }],
  ["adapters/mcp may not import adapters/pi", { "adapters/mcp/a.ts": uses("../pi/a.ts") }],
  ["adapters/cli may not import adapters/vscode", { "adapters/cli/a.ts": uses("../vscode/a.ts") }],
  ["host/a.ts is outside the listed folders", { "host/a.ts": "" }],
  ["lib.ts is outside the listed folders", { "lib.ts": "" }],
  ["../test/a.ts: it is outside the listed folders", { "lib/a.ts": uses("../../test/a.ts") }],
  [
    "cycle between files: lib/a.ts -> lib/b.ts -> lib/c.ts -> lib/a.ts",
    { "lib/a.ts": uses("./b.ts"), "lib/b.ts": 'import("./c.ts");', "lib/c.ts": 'import type { A } from "./a.ts";' },
  ],
  [
    "cycle between features: features/pins -> features/prune -> features/pins",
    { "features/pins/a.ts": uses("../prune/a.ts"), "features/prune/b.ts": uses("../pins/b.ts") },
  ],
])("reports %s", (problem, sources) => {
  expect(importProblems(sources)).toEqual([expect.stringContaining(problem)]);
});

test("the script reads src, and fails on a problem", () => {
  const { cwd } = scratch();
  put(join(cwd, "src/lib/text/a.ts"), uses("../../config/a.ts"));
  const script = [join(CHECKOUT, "node_modules/tsx/dist/cli.mjs"), join(CHECKOUT, "scripts/imports.ts")];
  expect(spawnSync(process.execPath, script, { cwd, encoding: "utf8" })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("lib may not import config"),
  });
});
