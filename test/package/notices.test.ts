import { readFileSync } from "node:fs";
import { join } from "node:path";
import { strFromU8, unzipSync } from "fflate";
import { expect, test } from "vitest";
import { CHECKOUT } from "../support/host.ts";

const built = (file) => readFileSync(join(CHECKOUT, "dist", file));

test("the package carries the licences of what it bundles, and of nothing else", () => {
  const notices = String(built("THIRD-PARTY-NOTICES.txt"));
  expect(notices).toMatch(/^zod [\d.]+ \(MIT\)\n\nMIT License/m);
  expect(notices).toMatch(/^openai [\d.]+ \(Apache-2\.0\)\n\nApache License/m);
  expect(notices).not.toMatch(/^vitest /m);
});

test("the editor extension carries its own", () => {
  const files = unzipSync(built("context-explorer.vsix"));
  expect(strFromU8(files["extension/THIRD-PARTY-NOTICES.txt"])).toMatch(/^zod [\d.]+ \(MIT\)/m);
});
