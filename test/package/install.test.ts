import { execFile } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readdirSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { CHECKOUT, host } from "../support/host.ts";
import { sandbox } from "../support/real-host.ts";
import { notesIn } from "../support/requests.ts";

const { name, version } = manifest;
const sources = mkdtempSync(join(tmpdir(), "jev-sources-"));
const repository = join(sources, "repository");
const gitUrl = pathToFileURL(repository).href;
const tarball = join(sources, `${name}-${version}.tgz`);

/** Hosts clone only from URLs with a host name, so Git is told that this one means the local repository. */
const hostedUrl = `https://localhost/local/${name}`;

/** What npm needs to reach its registry from a scratch HOME. */
const REGISTRY_SETTING = /^(npm_config_(registry|userconfig|cache)|NODE_EXTRA_CA_CERTS|(https?|no)_proxy)$/i;

const installEnv = {
  ...Object.fromEntries(Object.entries(process.env).filter(([key]) => REGISTRY_SETTING.test(key))),
  // `npm run` puts the checkout's build tools on PATH, and a user has none of them.
  PATH: process.env.PATH.split(delimiter)
    .filter((folder) => !folder.startsWith(CHECKOUT))
    .join(delimiter),
  GIT_CONFIG_COUNT: "1",
  GIT_CONFIG_KEY_0: `url.${gitUrl}.insteadOf`,
  GIT_CONFIG_VALUE_0: hostedUrl,
};

async function run([program, ...args], options) {
  return (await promisify(execFile)(program, args, options)).stdout.trim();
}

beforeAll(async () => {
  // The working tree, not HEAD, so that the change being made is the one that is checked.
  const filter = (path) => ![".git", "node_modules", "dist"].includes(basename(path));
  cpSync(CHECKOUT, repository, { recursive: true, filter });
  const git = ["git", "-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgsign=false"];
  for (const args of [["init"], ["add", "."], ["commit", "-m", "Snapshot"]]) {
    await run([...git, ...args], { cwd: repository });
  }
  await run(["npm", "pack", "--pack-destination", sources], { cwd: CHECKOUT });
}, 120_000);

afterAll(() => rmSync(sources, { recursive: true, force: true }));

/** Hosts download the package at each install and update. */
const MAX_PACKED_BYTES = 5_000_000;

test("the packed package is under 5 MB", () => {
  expect(statSync(tarball).size).toBeLessThan(MAX_PACKED_BYTES);
});

const npmInstall = ["npm", "install", "--prefix", "."];
const hostInstall = [...host.command, "install"];
const byNpm = `node_modules/${name}`;
const byHost = (path) => `.${host.name}/agent/${path}`;

const npmWays = [
  { way: "npm, from a tarball", command: [...npmInstall, tarball], folder: byNpm },
  // npm 12 takes a package from Git only when asked to.
  { way: "npm, from Git", command: [...npmInstall, "--allow-git=root", `git+${gitUrl}`], folder: byNpm },
];
const hostWays = [
  {
    way: "the host, from a tarball",
    command: [...hostInstall, `npm:${name}@file:${tarball}`],
    folder: byHost(`npm/${byNpm}`),
  },
  { way: "the host, from Git", command: [...hostInstall, hostedUrl], folder: byHost(`git/localhost/local/${name}`) },
];

// omp takes no tarball, and runs no build after cloning.
const ways = host.name === "omp" ? npmWays : [...npmWays, ...hostWays];

test.each(ways)("advises a run once installed by $way", async ({ command, folder }) => {
  const box = await sandbox({
    plugin: false,
    skills: { "pdf-forms": "Fill in and flatten PDF forms", "release-notes": "Write release notes from commits" },
    replies: ["Done."],
  });
  const options = { cwd: box.home, env: { ...box.env, ...installEnv } };
  const installed = join(box.home, folder);
  await run(command, options);
  if (folder === byNpm) await run([...hostInstall, installed], options);

  const bundles = [
    "opencode",
    "opencode-tui",
    "cli",
    "extension",
    "find-weakenings",
    "front-matter",
    "hermes-server",
    "hook-guard",
    "hook-server",
    "lockfile",
    "main",
    "mcp-main",
    "openrouter",
    "proxied-fetch",
    "searcher",
    "typesafe",
    "versions",
    "work-tree",
  ];
  expect(readdirSync(join(installed, "dist")).sort()).toEqual(
    [
      "THIRD-PARTY-NOTICES.txt",
      "context-explorer.vsix",
      "korean.cjs",
      "regexpp.cjs",
      "report-page.js",
      "report-style.css",
      ...bundles.flatMap((name) => [`${name}.js`, `${name}.js.map`]),
    ].sort(),
  );
  expect(readdirSync(installed)).toEqual(
    expect.arrayContaining(["jev-plugin.example.jsonc", "jev-plugin.schema.json"]),
  );
  expect(existsSync(join(installed, "node_modules/tsup"))).toBe(false);

  // npm links the command beside the package; a clone has only the file.
  const jev = join(installed, folder.endsWith(byNpm) ? "../.bin/jev" : manifest.bin.jev);
  expect(await run([jev, "--version"], options)).toBe(version);

  expect(await box.run("Fill in the PDF form and flatten it")).toMatchObject({ exitCode: 0, answer: "Done." });
  expect(notesIn(box.model.requests[0])).toEqual([expect.stringContaining("pdf-forms")]);
});
