import { existsSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { ADVISORS } from "../../src/advisors/registry.ts";

const textOf = (path) => readFileSync(new URL(path, import.meta.url), "utf8");

test.each(ADVISORS.map(({ id }) => id))("%s has a test file, and a row and a section in the manual", (id) => {
  const fileName = id.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
  // A larger advisor has a folder.
  const folder = existsSync(new URL(fileName, import.meta.url)) ? fileName : ".";
  expect(textOf(`${folder}/${fileName}.test.ts`)).toMatch(/^test[.(]/m);
  const manual = textOf("../../docs/advice.md");
  expect(manual).toContain(`| [\`${id}\`](#${id.toLowerCase()}) |`);
  expect(manual.split(/\r?\n/)).toContain(`### ${id}`);
});
