import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { findFolder } from "../../../../src/config/contexty/folder.ts";
import { partText } from "../../../../src/features/pins/files/parts.ts";
import { ProjectFiles } from "../../../../src/features/pins/files/project-files.ts";
import { newPin, SessionFiles } from "../../../../src/features/pins/files/session-files.ts";

async function project() {
  const cwd = realpathSync(mkdtempSync(join(tmpdir(), "jev-")));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  for (const name of [".git", ".contexty", "src"]) mkdirSync(join(cwd, name));
  return { cwd, folder: await findFolder({ cwd: join(cwd, "src"), home: "/home/nobody" }) };
}

test("pins and removals show before the agent's next export, and a reset leaves other results", async () => {
  const { cwd, folder } = await project();
  const path = join(cwd, "src/a.ts");
  writeFileSync(path, "\ufeffone\r\ntwo\r\n");
  const files = new SessionFiles(folder, "s1");
  const held = { standing: "held", tokens: 5, title: "", preview: "" };
  const parts = [
    { ...held, id: "read", tool: "read", path },
    { ...held, id: "run", tool: "bash" },
  ];
  await files.writeExport(
    parts.map((part) => partText(part, "s1")),
    "Title",
  );
  await files.pin([newPin(folder, path, { from: 2, to: 9 })]);
  expect((await files.parts()).at(-1)).toMatchObject({
    path,
    standing: "pinned",
    lines: { from: 2, to: 2 },
    tokens: 1,
  });
  await files.reset();
  expect((await files.parts()).map(({ standing }) => standing)).toEqual(["removed", "held"]);
});

test("writers at the same moment lose nothing", async () => {
  const { folder } = await project();
  const ids = ["a", "b", "c", "d", "e"];
  await Promise.all(ids.map((id) => new SessionFiles(folder, "s1").remove([id])));
  expect([...(await new SessionFiles(folder, "s1").blacklist.refresh())].sort()).toEqual(ids);
});

test("a hand-kept list keeps its comments, and a fault in it lifts no ban", async () => {
  const { bans } = new ProjectFiles((await project()).folder);
  writeFileSync(bans.path, '\ufeff{\r\n"bans": [\r\n// customers\r\n"data",\r\n],\r\n}');
  await bans.edit({ add: ["logs", "data"] });
  expect(bans.items).toEqual(["data", "logs"]);
  expect(readFileSync(bans.path, "utf8")).toContain("// customers");
  writeFileSync(bans.path, '{"bans": [\n7, "new"]}');
  expect(await bans.refresh()).toEqual(["data", "logs", "new"]);
  expect(bans.problem).toMatch(/bans.json:2: each of "bans" must be a path/);
  await expect(bans.edit({ add: ["more"] })).rejects.toThrow("bans.json:2");
});

test("nothing is written through a linked folder", async () => {
  const { cwd, folder } = await project();
  symlinkSync(join(cwd, "src"), join(folder.path, "sessions"));
  await expect(new SessionFiles(folder, "s1").remove(["a"])).rejects.toThrow("is a link");
});

test("a folder's pin says what it lacks when Git is not installed", async () => {
  const { cwd, folder } = await project();
  const files = new SessionFiles(folder, "s1");
  await files.pin([newPin(folder, join(cwd, "src"))]);
  vi.stubEnv("PATH", cwd);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(await files.parts()).toMatchObject([
    { standing: "withheld", title: expect.stringMatching(/^listing its files needs Git/) },
  ]);
});
