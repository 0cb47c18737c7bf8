import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { configSchema } from "../../src/config/schema.ts";
import { outline, settingsIn } from "../../src/config/setting.ts";
import { FEATURES } from "../../src/features/registry.ts";
import { OPERATIONS } from "../../src/router/operations.ts";
import { scratch } from "../adapters/mcp/connect.ts";
import { jevInProcess } from "../support/cli-in-process.ts";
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

test("the list of commands has every slash command and MCP tool", () => {
  const page = read("docs/commands.md");
  const slashed = FEATURES.flatMap(({ commands = {} }) => Object.keys(commands));
  const isListed = (command) => {
    const [name, word = ""] = command.split(" ");
    return new RegExp(`^\\|.*\`/${name}(?![\\w-])[^\`]*${word}`, "m").test(page);
  };
  expect(slashed.filter((command) => !isListed(command))).toEqual([]);
  expect(OPERATIONS.map(({ name }) => name).filter((name) => !page.includes(`\`${name}\``))).toEqual([]);
});

test("the list of commands has every jev command, with the flags of its help", async () => {
  const place = scratch();
  const help = async (...words) => (await jevInProcess([...words, "--help"], place)).stdout;
  const names = captures((await help()).split("Commands:")[1].split("\n\n")[0], /^ {2}(?!help)(\w+)/gm);
  const rows = read("docs/commands.md").split("\n");
  expect(names.toSorted()).toEqual(rows.flatMap((row) => captures(row, /^\| `jev (\w+)/g)).toSorted());
  const missing = await Promise.all(
    names.map(async (name) => {
      const text = name === "init" ? read("docs/setup.md") : rows.find((row) => row.startsWith(`| \`jev ${name}`));
      const flags = captures(await help(name), /^ {2}(--[\w-]+)/gm);
      return flags.filter((flag) => !text.includes(flag)).map((flag) => `${name} ${flag}`);
    }),
  );
  expect(missing.flat()).toEqual([]);
});

test("the table of settings has no key that the schema lacks", () => {
  const keys = settingsIn(outline(configSchema)).map(({ key }) => key);
  const table = read("docs/configuration.md").split("## Keys")[1].split("\n## ")[0];
  expect(captures(table, /^\| `([^`]+)`/gm).toSorted()).toEqual(keys.toSorted());
});

test("CONTRIBUTING.md lists every test suite", () => {
  const suites = Object.keys(manifest.scripts).filter((name) => name.startsWith("test:"));
  expect(suites.filter((name) => !read("CONTRIBUTING.md").includes(`| \`npm run ${name}\` |`))).toEqual([]);
});
