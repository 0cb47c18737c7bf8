import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { REFERENCE_PAGES, withTables } from "../../scripts/references/pages.ts";
import { FEATURES } from "../../src/features/registry.ts";
import { OPERATIONS } from "../../src/router/operations.ts";
import { listCommands } from "../../src/runtime/commands.ts";
import { CHECKOUT } from "../support/host.ts";

const read = (path) => readFileSync(join(CHECKOUT, path), "utf8");
const captures = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);
const pagesIn = (folder) =>
  readdirSync(join(CHECKOUT, folder)).flatMap((name) => (name.endsWith(".md") ? join(folder, name) : []));
const prose = (page) => read(page).replace(/^ *```.*?^ *```/gms, "");

/** As GitHub names them. */
const anchorsOf = (page) =>
  captures(prose(page), /^#+ (.*)/gm).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );

const linksOf = (page) =>
  captures(prose(page).replace(/`[^`\n]*`/g, ""), /(?:\]\(|src=")(?!https?:)([^)"]+)/g).map((link) => {
    const [path, anchor] = link.split("#");
    return { link, anchor, file: path ? join(dirname(page), path) : page };
  });

test("every relative link and anchor resolves", () => {
  const broken = [...pagesIn("."), ...pagesIn("docs")].flatMap((page) =>
    linksOf(page)
      .filter(({ file, anchor }) => !existsSync(join(CHECKOUT, file)) || (anchor && !anchorsOf(file).includes(anchor)))
      .map(({ link }) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});

test.each(["README.md", "README.ko.md"])("%s links to every page, and to nothing that the package lacks", (readme) => {
  const files = linksOf(readme).map(({ file }) => file);
  expect(pagesIn("docs").filter((page) => !files.includes(page))).toEqual([]);
  const shipped = ["README.md", "LICENSE", ...manifest.files];
  expect(files.filter((file) => !shipped.includes(file.split("/")[0]))).toEqual([]);
});

test.each(REFERENCE_PAGES)("the tables in %s are current (npm run generate)", (page) => {
  expect(read(page)).toContain("<!-- generated: ");
  expect(read(page)).toBe(withTables(read(page)));
});

test("every MCP tool is described", () => {
  const page = read("docs/mcp.md");
  expect(OPERATIONS.map(({ name }) => name).filter((name) => !page.includes(`| \`${name}\` |`))).toEqual([]);
});

test("every /jev command that a page shows exists", () => {
  const commands = listCommands(FEATURES);
  const unknown = [...pagesIn("."), ...pagesIn("docs")].flatMap((page) =>
    captures(read(page), /`\/jev ([a-z]+)/g)
      .filter((word) => !commands.some(({ name, otherNames }) => name === word || otherNames.includes(`jev ${word}`)))
      .map((word) => `${page}: /jev ${word}`),
  );
  expect(unknown).toEqual([]);
});

test("CONTRIBUTING.md lists every test suite", () => {
  const suites = Object.keys(manifest.scripts).filter((name) => name.startsWith("test:"));
  expect(suites.filter((name) => !read("CONTRIBUTING.md").includes(`| \`npm run ${name}\` |`))).toEqual([]);
});
