import { truncateSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { put } from "../../config/scratch.ts";
import { jev } from "../../support/cli.ts";
import { pathsOf, project } from "./project.ts";

const MIB = 1024 * 1024;
const padded = (bytes, end) => "const filler = 1;\n".repeat(bytes / 18) + end;
const ANSWER = "export function reconcileLedger() {}\n";

test("source of up to 1 MiB is searched, minified code is not, and a limit that the user set holds", async () => {
  const { root } = project({
    "ledger.ts": padded(0.9 * MIB, ANSWER),
    "past.ts": padded(1.1 * MIB, ANSWER),
    "built.js": "reconcileLedger();".repeat(20_000),
  });
  const place = { cwd: root, home: join(dirname(root), "home") };
  const found = async () => JSON.parse((await jev(["search", "reconcileLedger", "--json"], place)).stdout);
  expect(await found()).toMatchObject({ results: [{ path: "ledger.ts" }], skippedForSize: 1 });
  put(join(place.home, ".omo/jev-plugin.jsonc"), { limits: { searchFileBytes: 65_536 } });
  expect(await found()).toMatchObject({ results: [], skippedForSize: 3 });
});

test("a UTF-16 script is searched", async () => {
  const { find } = project({ "deploy.ps1": Buffer.from("\uFEFFPublish-Ledger # 배포\r\n", "utf16le") });
  expect((await find("publish ledger")).results).toMatchObject([{ excerpt: "Publish-Ledger # 배포" }]);
});

test("large files share a bounded room, which source gets before data", async () => {
  const dumps = Array.from({ length: 140 }, (_, at) => `data/dump${at}.json`);
  const { root, open } = project({
    ...Object.fromEntries(dumps.map((path) => [path, ""])),
    "z.ts": padded(0.6 * MIB, ANSWER),
  });
  // Sparse, so that the test writes nothing.
  for (const path of dumps) truncateSync(join(root, path), MIB / 2);
  const result = await open(MIB).find("reconcileLedger");
  expect([pathsOf(result), result.skippedForSize]).toEqual([["z.ts"], 14]);
});
