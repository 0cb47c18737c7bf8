// The tree, as it stands before a request, against what a live session then sends.
import { execFileSync } from "node:child_process";
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { addTargets } from "../../../src/adapters/vscode/model/edits.ts";
import { linesInContext } from "../../../src/adapters/vscode/model/lines.ts";
import { Project } from "../../../src/adapters/vscode/model/project.ts";
import { findFolder } from "../../../src/config/contexty/folder.ts";
import { isPresent, tokensOf } from "../../../src/features/pins/files/parts.ts";
import { estimateTokens } from "../../../src/lib/text/tokens.ts";
import { fake, read, shell } from "../../support/fake-harness.ts";
import { transcript } from "../../support/requests.ts";
import { numbered } from "./project.ts";

const FILES = { "d/a": numbered("alpha", 9), "d/b": numbered("beta", 9) };
const PRESETS = {
  ".contexty/permissions.json": {
    presets: [
      { name: "open" },
      { name: "no-b", folderPermissions: [{ path: "d/b", access: "denied" }] },
      { name: "blind", toolPermissions: [{ category: "file-read", enabled: false }] },
    ],
  },
};
const DENIED = "a permission rule denies reading it";

async function start(files = {}, options = {}) {
  const box = fake({ config: { mode: "off" }, files: { ...FILES, ...files }, ...options });
  const path = (name: string) => join(box.project, name);
  const git = (...args: string[]) => execFileSync("git", args, { cwd: box.project, stdio: "pipe" });
  const agent = await box.open();
  agent.confirms = true;
  await agent.command("/ctx");
  const view = new Project(await findFolder({ cwd: box.project, home: box.home }));
  const add = async (name: string, from?: number, to?: number) => {
    await view.refresh();
    return addTargets(view.shown, [{ path: path(name), lines: from && { from, to } }]);
  };
  const rows = async () => {
    await view.refresh();
    return view.shown.parts.flatMap((part) => {
      if (!part.path) return [];
      const name = relative(box.project, part.path) + (part.lines ? `:${part.lines.from}-${part.lines.to}` : "");
      return isPresent(part) ? name : `${name}: ${part.title}`;
    });
  };
  const write = (name: string, text: string) => writeFileSync(path(name), text);
  return { box, agent, view, path, git, add, rows, write, run: (line: string) => agent.command(line) };
}

type User = Awaited<ReturnType<typeof start>>;
type Case = [string, object, (user: User) => Promise<unknown>, unknown[]];

test.each<Case>([
  ["a session's ban", {}, ({ run, add }) => run("/ban @d/b").then(() => add("d")), ["d/a", "d/b: it is banned by d/b"]],
  [
    "a ban that is written into the project's list",
    {},
    ({ add, write }) => add("d").then(() => write(".contexty/bans.json", '{"bans": ["d/b"]}')),
    ["d/a", "d/b: it is banned by d/b"],
  ],
  [
    "a ban that the agent's call took from the list",
    { ".contexty/bans.json": { bans: ["d/b"] }, "tidy.sh": "rm .contexty/bans.json\n" },
    async ({ box, agent, add, run }) => {
      box.model.script(shell("sh tidy.sh"), "Done.");
      await agent.prompt("Tidy up");
      await run("/ctx");
      await add("d");
    },
    ["d/a", "d/b: it is banned by d/b"],
  ],
  [
    "a preset",
    { ".contexty/permissions.json": { ...PRESETS[".contexty/permissions.json"], activePreset: "no-b" } },
    ({ add }) => add("d"),
    ["d/a", `d/b: ${DENIED}`],
  ],
  [
    "a switch to a preset that allows no reading",
    PRESETS,
    ({ add, run }) => add("d/a").then(() => run("/acpm switch blind")),
    [`d/a: ${DENIED}`],
  ],
  [
    "broken presets",
    { ".contexty/permissions.json": "{", ".contexty/pins.json": { pins: [{ path: "d/a" }] } },
    async () => {},
    [`d/a: ${DENIED}`],
  ],
  [
    "a file over the limit, and a binary one, in an added folder",
    { "d/big": numbered("a long line of a large file", 30_000), "d/logo.png": "\0PNG" },
    ({ add }) => add("d"),
    [
      "d/a",
      "d/b",
      expect.stringMatching(/^d.big: .* limit is 25,000/),
      expect.stringMatching(/^d.logo.png: it is an im/),
    ],
  ],
  [
    "the limit on all pins",
    Object.fromEntries([1, 2, 3].map((at) => [`e/${at}`, "word ".repeat(16_500)])),
    ({ add }) => add("e"),
    ["e/1", "e/2", expect.stringMatching(/^e.3: pins may take/)],
  ],
  ["a missing file", { ".contexty/pins.json": { pins: [{ path: "x" }] } }, async () => {}, ["x: it does not exist"]],
  ["a file alone and through its folder", {}, ({ add }) => add("d/a").then(() => add("d")), ["d/a", "d/b"]],
  [
    "a file through a link and through its folder",
    {},
    async ({ path, add, run }) => {
      symlinkSync("d/a", path("link"));
      await add("d");
      await run("/ctx add @link");
    },
    ["d/a", "d/b"],
  ],
  [
    "a range and its file's folder",
    {},
    ({ add }) => add("d/a", 2, 3).then(() => add("d")),
    ["d/a:2-3: another pin already gives these lines", "d/a", "d/b"],
  ],
  ["ranges that overlap", {}, ({ add }) => add("d/a", 2, 5).then(() => add("d/a", 4, 7)), ["d/a:2-5", "d/a:4-7"]],
  [
    "a range of a file that is too large to pin whole",
    { "d/big": numbered("line", 30_000) },
    ({ add }) => add("d").then(() => add("d/big", 1, 2)),
    ["d/a", "d/b", expect.stringMatching(/^d.big: /), "d/big:1-2"],
  ],
  [
    "a change to pins that came with the repository",
    { ".contexty/pins.json": { pins: [{ path: "d/a" }] } },
    async ({ git, run, write }) => {
      git("init");
      git("add", ".");
      await run("/jev trust");
      await run("/ctx");
      write(".contexty/pins.json", '{"pins": [{"path": "d/a"}, {"path": "d/b"}]}');
    },
    ["d/a", "d/b"].map((name) => `${name}: it came with the repository; confirm it with /jev trust`),
  ],
  [
    "a file that Git comes to ignore",
    { ".gitignore": "" },
    async ({ git, add, rows, write }) => {
      git("init");
      await add("d");
      await rows().then(rows);
      write(".gitignore", "b\n");
    },
    ["d/a"],
  ],
])("the tree shows what will be sent after %s", async (_, files, act, expected) => {
  const user = await start(files);
  const { box, agent, view, path } = user;
  await act(user);
  await expect.poll(user.rows, { timeout: 10_000 }).toEqual(expected);
  const counted = view.shown.parts.filter((part) => part.path && isPresent(part));
  const tinted = ["d/a", "d/b"].flatMap((name) => {
    const lines = readFileSync(path(name), "utf8").trim().split("\n");
    return linesInContext(view.partsOf(path(name)), lines.length).flatMap(({ from, to }) => lines.slice(from - 1, to));
  });

  await agent.prompt("Go on");
  const request = transcript(box.model.requests.at(-1)).join("\n");
  const sent = Array.from(request.matchAll(/<file>\n(.*?)\n<\/file>/gs), ([, text]) => text);
  expect(sent).toHaveLength(counted.length);
  expect(sent.reduce((total, text) => total + estimateTokens(text), 0)).toBe(tokensOf(counted));
  expect(new Set(request.match(/^(alpha|beta) \d$/gm))).toEqual(new Set(tinted));
});

test("a file that a preset denies is refused as it is added", async () => {
  const { add, run, rows } = await start(PRESETS);
  await run("/acpm switch no-b");
  await run("/ctx");
  expect(await add("d/b")).toEqual([`d/b: ${DENIED}.`]);
  expect(await rows()).toEqual([]);
});

test("a read leaves the tree as soon as the project bans its file", async () => {
  const { agent, run, rows, write } = await start({}, { replies: [[read("d/a"), read("d/b")], "Read."] });
  await agent.prompt("Read");
  await run("/ctx");
  write(".contexty/bans.json", '{"bans": ["d/b"]}');
  expect(await rows()).toEqual(["d/a"]);
});

test.each([
  ["logo.PNG", "89504e470d0a1a0a0000000d", "it is an image, and only text can be pinned"],
  ["photo.jpg", `ffd8ffe0${"ff".repeat(8 * 1024 * 1024)}`, "it is an image"],
  ["paper.pdf", "255044462d312e370a25e2e3cfd3", "it is a PDF"],
  ["all.zip", "504b03040000", "it is an archive"],
  ["a.out", "7f454c460201ff", "it is a binary file"],
  ["euc-kr.txt", "bec8b3e70a", "save it as UTF-8"],
  ["utf-16.txt", "fffe68006900", "save it as UTF-8"],
])("%s is refused as what it is, in the editor and in the session", async (name, hex, reason) => {
  const { path, add, run } = await start();
  writeFileSync(path(name), Buffer.from(hex, "hex"));
  expect(await add(name)).toEqual([expect.stringContaining(reason)]);
  expect((await run(`/ctx add @${name}`)).join()).toContain(reason);
});

test("a swept result leaves the tree before the next request", async () => {
  const { agent, rows, run } = await start(
    { "long.txt": numbered("gamma", 300) },
    { config: { mode: "off", dcp: { enabled: true } }, replies: [read("long.txt"), "Read."] },
  );
  await agent.prompt("Read it");
  // Writes the export that the run left due, which would otherwise show the sweep by chance.
  await run("/ctx");
  expect(await rows()).toEqual([expect.stringMatching(/^long.txt/)]);
  await run("/jev prune sweep");
  await expect.poll(rows, { timeout: 10_000 }).toEqual([]);
});
