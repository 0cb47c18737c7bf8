import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join, posix } from "node:path";
import { strFromU8, unzipSync } from "fflate";
import { expect, test } from "vitest";
import { version } from "../../../package.json";
import { addTargets, addToProject, removeRows } from "../../../src/adapters/vscode/model/edits.ts";
import { Project } from "../../../src/adapters/vscode/model/project.ts";
import { rowsOf } from "../../../src/adapters/vscode/model/tree.ts";
import { ProjectFiles } from "../../../src/features/pins/files/project-files.ts";
import { CHECKOUT } from "../../support/host.ts";
import { posixPaths } from "../../support/platform.ts";
import { numbered, project } from "./project.ts";

async function opened(files: Record<string, string> = {}) {
  const made = await project(files);
  const view = new Project(made.folder);
  const names = async () => {
    await view.refresh();
    return view.shown?.parts.map(({ path }) => posixPaths(path?.slice(made.root.length + 1)));
  };
  const add = async (...paths: string[]) => {
    await view.refresh();
    const targets = paths.map((path) => ({ path: join(made.root, path) }));
    return addTargets(view.shown, targets);
  };
  return { ...made, view, names, add };
}

test("the latest session is followed until one is picked, and nothing is read again unless it changed", async () => {
  const { view, session, names } = await opened();
  expect([await names(), view.isOn]).toEqual([undefined, false]);
  const gone = ["pruned", "banned", "removed"].map((standing) => ({ path: standing, standing }));
  await session("one", [{ path: "a" }, ...gone]);
  expect(await names()).toEqual(["a"]);
  expect(await view.refresh()).toBe(false);
  await session("two", [{ path: "b" }]);
  expect(await names()).toEqual(["b"]);
  view.chosen = "one";
  expect(await names()).toEqual(["a"]);
});

test("a half-written export keeps the last tree, which can still be edited", async () => {
  const { root, view, session, names } = await opened();
  const own = await session("s", [{ path: "a" }, { path: "b" }]);
  await names();
  writeFileSync(join(root, ".contexty/sessions/s/tool-parts.json"), '{"parts":[');
  expect([await names(), view.problem]).toEqual([["a", "b"], expect.stringContaining("tool-parts.json")]);
  await own.remove(["p0"]);
  expect(await names()).toEqual(["b"]);
  await session("s", [{ path: "a" }, { path: "c" }]);
  expect([await names(), view.problem]).toEqual([["c"], undefined]);
});

test("a broken list of pins is named, and is not written over", async () => {
  const { view, session, add } = await opened({ a: "a" });
  const { pins } = await session("s", []);
  writeFileSync(pins.path, '{"pins": [');
  await expect(add("a")).rejects.toThrow("pins.json:1");
  expect([readFileSync(pins.path, "utf8"), view.problem]).toEqual(['{"pins": [', expect.stringContaining("pins.json")]);
});

test.each([
  ["big", "the limit is 25,000"],
  ["binary", "it is a binary file"],
  ["key.pem", "banned by *.pem"],
  ["missing", "does not exist"],
])("adding %s is refused, and the file beside it is added", async (name, reason) => {
  const files = { big: numbered("line", 20_000), binary: "\0", "key.pem": "k", fine: "f" };
  const { session, add, names } = await opened({ ...files, ".contexty/bans.json": '{"bans": ["*.pem"]}' });
  await session("s", []);
  expect(await add(name, "fine")).toEqual([expect.stringContaining(reason)]);
  expect(await names()).toEqual(["fine"]);
});

test("a file that is added again, or through a link, shows once", async () => {
  const { root, view, session, add, names } = await opened({ a: "a" });
  symlinkSync("a", join(root, "link"));
  await session("s", [{ path: "a", standing: "pinned" }]);
  await add("link");
  await add("a");
  expect(await names()).toEqual(["a"]);
  expect(view.partsOf(join(root, "link"))).toHaveLength(1);
});

test("removing a folder ends its pin, and removing one of its files does not", async () => {
  const { root, folder, view, session, add, names } = await opened({ "d/a": "a", "d/b": "b" });
  await session("s", []);
  await add("d");
  await names();
  const [row] = rowsOf(view.shown.parts, folder.place);
  await removeRows(view.shown, row.children().slice(0, 1));
  writeFileSync(join(root, "d/c"), "c");
  expect(await names()).toEqual(["d/b", "d/c"]);
  await removeRows(view.shown, [row]);
  expect(await names()).toEqual([]);
});

test("a row that has no × is not removed with those that have one", async () => {
  const { folder, view, session, names } = await opened();
  await session("s", [{ path: "a" }, { tool: "bash" }]);
  await names();
  await removeRows(view.shown, rowsOf(view.shown.parts, folder.place));
  expect(await names()).toEqual([undefined]);
});

test("before any session a file is pinned for the project, once, and undoing keeps older pins", async () => {
  const { root, folder } = await project({ a: "a", b: "b", binary: "\0" });
  const add = (...names: string[]) =>
    addToProject(
      folder,
      names.map((name) => ({ path: join(root, name) })),
    );
  const pinned = async () => (await new ProjectFiles(folder).pins.refresh()).map(({ path }) => path);
  expect(await add("binary")).toMatchObject({ reasons: [expect.stringContaining("a binary file")], undo: undefined });
  await add("a");
  const { undo } = await add("a", "b");
  expect(await pinned()).toEqual(["a", "b"]);
  await undo();
  expect(await pinned()).toEqual(["a"]);
});

test("removals made while the agent exports are all kept", async () => {
  const { folder, view, session, names } = await opened();
  const parts = ["a", "b", "c", "d"].map((path) => ({ path }));
  await session("s", parts);
  await names();
  const removals = rowsOf(view.shown.parts, folder.place).map((row) => removeRows(view.shown, [row]));
  await Promise.all([...removals, session("s", [...parts, { path: "e" }])]);
  expect(await names()).toEqual(["e"]);
});

test("the build packs the extension, with the plugin's version and opencode-contexty's command ids", () => {
  const files = unzipSync(readFileSync(join(CHECKOUT, "dist/context-explorer.vsix")));
  const manifest = JSON.parse(strFromU8(files["extension/package.json"]));
  const kept =
    "refresh addFileToContext addSelectionToContext addSelectionToContextWithCurrent removePart removeFileContext resetContext";
  expect(manifest.version).toBe(version);
  expect(files).toHaveProperty([posix.join("extension", manifest.main)]);
  expect(manifest.contributes.commands.map(({ command }) => command)).toEqual(
    expect.arrayContaining(kept.split(" ").map((name) => `contexty.hscmm.${name}`)),
  );
});
