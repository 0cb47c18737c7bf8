import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { addTargets, addToProject, removeRows } from "../../../src/adapters/vscode/model/edits.ts";
import { relocatedIn } from "../../../src/adapters/vscode/model/lines.ts";
import { Project } from "../../../src/adapters/vscode/model/project.ts";
import { type Row, rowsOf } from "../../../src/adapters/vscode/model/tree.ts";
import { ProjectFiles } from "../../../src/features/pins/files/project-files.ts";
import { posixPaths } from "../../support/platform.ts";
import { numbered, project } from "./project.ts";

const TEXT = numbered("line", 40);
const opened = (rows: Row[]): Row[] => rows.flatMap((row) => [row, ...opened(row.children?.() ?? [])]);

/** A trusted session, and what a user does to it. Each step is a verb and a `path` or `path:from-to`. */
async function explorer(files: Record<string, string> = {}, terms = {}) {
  const { root, folder, session } = await project({ a: TEXT, "d/x": "x", "d/sub/y": "y", ...files });
  const own = await session("s", []);
  await own.writeExport([], undefined, { isTrusted: true, bans: [], presets: [], ...terms });
  const view = new Project(folder);
  const write = (name: string, text: string) => {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  };
  const read = (name: string) => readFileSync(join(root, name), "utf8");
  const verbs = {
    pin: (target) => addTargets(view.shown, [target]),
    share: (target) => addToProject(folder, [target]),
    create: (_, name) => write(name, "new"),
    insert: (_, count) => write("a", numbered(`new${read("a").length}`, Number(count)) + read("a")),
    delete: ({ lines: { from, to } }) =>
      write(
        "a",
        read("a")
          .split("\n")
          .toSpliced(from - 1, to - from + 1)
          .join("\n"),
      ),
    reset: () => view.shown.files.reset(),
    remove({ path, lines }) {
      const rows = opened(rowsOf(view.shown.parts, folder.place));
      const label = lines && `lines ${lines.from}-${lines.to}`;
      return removeRows(view.shown, [rows.find((row) => row.path === path && (!label || row.label === label))]);
    },
  };
  async function shownAfter(steps: string) {
    for (const step of steps.split(", ").filter(Boolean)) {
      const [verb, name = "", from, to] = step.split(/[ :-]/);
      await view.refresh();
      await verbs[verb]({ path: join(root, name), lines: from && { from: Number(from), to: Number(to) } }, name);
    }
    await view.refresh();
    return view.shown.parts
      .map(({ path, lines, standing }) => {
        const name = posixPaths(path.slice(root.length + 1)) + (lines ? `:${lines.from}-${lines.to}` : "");
        return standing === "pinned" ? name : `(${name})`;
      })
      .join(" ");
  }
  return { root, folder, own, view, read, write, shownAfter };
}

test.each([
  ["pin a:20-24, insert 5", "a:25-29"],
  ["share a:20-24, insert 5", "a:25-29"],
  ["pin a:20-24, delete a:1-3", "a:17-21"],
  ["pin a:20-24, delete a:22-22", "a:20-23"],
  ["pin a:20-24, delete a:20-24", "(a:20-24)"],
  ["pin a:20-24, delete a:20-24, remove a", ""],
  ["pin a:20-24, delete a:20-24, pin a:20-24", "a:20-24"],
  ["share a:20-24, delete a:20-24, pin a:20-24, remove a:20-24", "(a:20-24)"],
  ["pin a:20-24, insert 3, pin a:20-24", "a:23-27 a:20-24"],
  ["share a:20-24, insert 3, share a:20-24", "a:23-27 a:20-24"],
  ["share a:20-24, insert 3, pin a:20-24", "a:20-24 a:23-27"],
  ["pin a:20-24, insert 3, pin a:23-27", "a:23-27"],
  ["pin a:20-24, insert 3, pin a:20-24, remove a:20-24", "a:23-27"],
  ["pin a:20-24, pin a:22-30, remove a:20-24", "a:22-30"],
  ["pin a, pin a:2-3", "a (a:2-3)"],
  ["pin a, pin a:2-3, remove a:2-3", "a"],
  ["pin a:2-3, pin a:1-9", "(a:2-3) a:1-9"],
  ["pin a:2-3, pin a:1-9, remove a:1-9", "a:2-3"],
  ["share a:20-24, insert 3, pin a:23-27, remove a", ""],
  ["share a, pin a", "a"],
  ["share a, pin a, remove a", ""],
  ["share a, pin a, remove a, pin a", "a"],
  ["share a, pin a, reset", ""],
  ["share d, pin d, reset, create d/new", ""],
  ["share d, remove d, create d/new", ""],
  ["pin d, pin d/x, remove d/x", "d/sub/y"],
  ["pin d/x, share d, remove d/x, create d/new", "d/new d/sub/y"],
  ["pin d, remove d/sub, create d/sub/new, create d/sub/deep/new, create d/subway", "d/subway d/x"],
  ["share d, pin d, pin d/sub, remove d/sub, create d/sub/new", "d/x"],
  ["pin d, remove d/sub, pin d/sub/y, create d/sub/new", "d/x d/sub/y"],
  ["pin d, remove d/sub, pin d", "d/sub/y d/x"],
  ["pin d, remove d/x, remove d/sub, create d/new", ""],
])("%s", async (steps, shown) => {
  expect(await (await explorer()).shownAfter(steps)).toBe(shown);
});

test("a removed subfolder does not count towards its pin's limit of files", async () => {
  const { write, shownAfter } = await explorer();
  await shownAfter("pin d, remove d/sub");
  for (let at = 0; at < 201; at++) write(`d/sub/${at}`, "generated");
  expect(await shownAfter("")).toBe("d/x");
});

test.each([
  ["a project that the host does not trust", { isTrusted: false }, "(a)"],
  ["a session's ban", { bans: ["a"] }, "(a)"],
  ["a small window", { contextWindow: 30 }, "(a)"],
])("a project's pin does not show as sent under %s", async (_, terms, shown) => {
  expect(await (await explorer({}, terms)).shownAfter("share a")).toBe(shown);
});

test("a selection is pinned as the editor showed it, and is tinted where it stands in unsaved text", async () => {
  const { root, view, shownAfter } = await explorer();
  await shownAfter("insert 2");
  await addTargets(view.shown, [{ path: join(root, "a"), lines: { from: 5, to: 6 }, text: TEXT }]);
  expect(await shownAfter("")).toBe("a:7-8");
  expect(relocatedIn(`unsaved\r\n${TEXT}`, view.shown.parts)).toMatchObject([{ lines: { from: 6, to: 7 } }]);
  expect(relocatedIn("all gone", view.shown.parts)).toEqual([]);
});

test("what can be committed has no source text, and no hash of a file that Git lacks", async () => {
  const { root, folder, read, shownAfter } = await explorer({ ".env": "A=1\nPASSWORD=hunter2\n" });
  const git = (...args: string[]) => String(execFileSync("git", args, { cwd: root, stdio: "pipe" }));
  git("init");
  git("add", "a");
  expect(await shownAfter("share a:2-3, share .env:2-2, insert 1")).toBe("a:3-4 .env:2-2");
  expect(git("status", "--porcelain", "-uall", ".contexty")).toBe("?? .contexty/pins.json\n");
  expect(read(".contexty/pins.json")).not.toMatch(/line 2|hunter2/);
  const pins = await new ProjectFiles(folder).pins.refresh();
  expect(pins.map((pin) => "fingerprint" in pin)).toEqual([true, false]);
});

test("a range with no fingerprint follows the text that the model was given, until its numbers are changed", async () => {
  const { own, write, shownAfter } = await explorer();
  const adopted = async (from: number) => {
    write(
      ".contexty/sessions/s/pins.json",
      JSON.stringify({ pins: [{ id: "p", path: "a", lines: { from, to: from + 1 } }] }),
    );
    await own.pins.refresh();
    await own.pins.addMissingFingerprints(own.pins.pins, () => "line 7\nline 8");
  };
  await adopted(4);
  expect(await shownAfter("insert 1")).toBe("a:8-9");
  await adopted(20);
  expect(await shownAfter("insert 1")).toBe("a:21-22");
});

test("a part of opencode-contexty's follows the text that it holds", async () => {
  const state = { input: { filePath: "a" }, output: "<file>\r\n00002| line 5\r\n00003| line 6\r\n</file>" };
  const parts = JSON.stringify({ parts: [{ id: "old", tool: "read", state }] });
  const { shownAfter } = await explorer({ ".contexty/tool-parts.json": parts });
  expect(await shownAfter("")).toBe("a:5-6");
  expect(await shownAfter("delete a:5-6")).toBe("(a:2-3)");
});
