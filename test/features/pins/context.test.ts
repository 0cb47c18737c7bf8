import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { findFolder } from "../../../src/config/contexty/folder.ts";
import { listSessions, newPin, SessionFiles } from "../../../src/features/pins/files/session-files.ts";
import { fake, read, script, shell, write } from "../../support/fake-harness.ts";
import { expectMode } from "../../support/platform.ts";
import { assertEachExtendsTheLast, transcript } from "../../support/requests.ts";

const OFF = { mode: "off" };
const TOKEN = `ghp_${"a1B2c3".repeat(6)}`;
const numbered = (word, count) => Array.from({ length: count }, (_, at) => `${word} ${at + 1}\n`).join("");
const lastRequest = (box) => transcript(box.model.requests.at(-1)).join("\n");
const git = (box, ...args) => String(execFileSync("git", args, { cwd: box.project, stdio: "pipe" }));

test("a ban takes text out, keeps it out of calls and summaries, and can be undone", async () => {
  const box = fake({
    config: OFF,
    files: { "private/keys.txt": "needle CLASSIFIED\n", "src/a.ts": "needle harmless\n" },
    replies: [
      [read("private/keys.txt"), shell("grep -rn needle ."), script(shell("cat private/keys.txt"))],
      write("private/new.txt", "CLASSIFIED too\n"),
      "Read.",
    ],
  });
  symlinkSync("private", join(box.project, "docs"));
  let session = await box.open();
  await session.prompt("Look around");
  expect(lastRequest(box)).toContain("CLASSIFIED");
  expect(existsSync(join(box.project, ".contexty"))).toBe(false);

  expect((await session.command("/jev ban @private/")).join()).toContain(
    "3 results taken out, and its lines from 1 more",
  );
  const from = box.model.requests.length;
  box.model.script(
    [read("docs/keys.txt"), shell("cd private && cat k*"), shell("grep -r needle . --exclude-dir=.contexty")],
    [script(shell("d=private; head $d/keys.txt")), script(shell("grep -rn needle . --exclude-dir=.contexty"))],
    "Tried.",
  );
  await session.prompt("Try again");
  await session.quit();
  session = await box.open({ resume: true });
  await session.prompt("Still there?");
  expect(JSON.stringify(box.model.requests.slice(from))).not.toContain("CLASSIFIED");
  expect(lastRequest(box).match(/needle harmless/g)).toHaveLength(3);
  expect(lastRequest(box).match(/Not run: it could show private/g)).toHaveLength(3);
  assertEachExtendsTheLast(box.model.requests.slice(from));
  expect(box.saved("jev:context-cost")[0].tokens).toBeGreaterThan(0);
  expect((await session.command("/jev ban")).join()).toContain("private (this session)");
  expect((await session.command("/jev context")).join()).toContain("keys.txt  full file [banned]");

  await session.command("/jev ban undo");
  await session.prompt("And now?");
  expect(lastRequest(box)).toMatch(/^tool: needle CLASSIFIED/m);

  await session.command("/jev ban **/*.txt --project");
  await session.compact();
  expect(JSON.stringify(box.model.sideRequests)).toContain("needle harmless");
  expect(JSON.stringify(box.model.sideRequests)).not.toContain("CLASSIFIED");

  await session.newSession();
  box.model.script(read("private/keys.txt"), "Refused.");
  await session.prompt("Start afresh");
  expect(lastRequest(box)).toContain("Not run: it could show **/*.txt");
});

test("pins keep the cache, follow their files, and survive a resume and a compaction", async () => {
  const box = fake({
    config: OFF,
    files: {
      "문서/설계 노트.md": numbered("줄", 9),
      "lib/a.ts": "ALPHA\n",
      "lib/b.ts": "BETA\n",
      "lib/key.pem": "CLASSIFIED\n",
      "big.txt": numbered("a long line of a large file", 5000),
    },
  });
  let session = await box.open();
  const shown = async (line) => (await session.command(line)).join("\n");
  await session.prompt("Hello");
  await shown("/jev ban *.pem");
  expect(await shown('/jev context add @"문서/설계 노트.md":2-3')).toContain("Pinned 문서/설계 노트.md:2-3");
  expect(await shown("/jev context add @lib @big.txt @nope")).toMatch(
    /2 files.*banned by \*\.pem.*pin a range.*does not exist/s,
  );
  await session.prompt("One");
  expect(lastRequest(box)).toMatch(/<file>\n줄 2\n줄 3\n<\/file>.*ALPHA.*BETA/s);
  writeFileSync(join(box.project, "문서/설계 노트.md"), `A new title\n${numbered("줄", 9)}`);
  await session.quit();
  session = await box.open({ resume: true });
  await session.prompt("Two");
  assertEachExtendsTheLast(box.model.requests);
  expect(await shown("/jev context")).toMatch(/문서\/\n└─ 설계 노트.md {2}lines 3-4, ~\d+ tokens \[pinned\]/);

  writeFileSync(join(box.project, "lib/a.ts"), "GAMMA\n");
  await shown("/jev context remove @lib/b.ts");
  await session.prompt("Three");
  await session.compact();
  await session.prompt("Four");
  expect(lastRequest(box)).toContain("GAMMA");
  expect(lastRequest(box)).toContain("줄 2");
  expect(lastRequest(box)).not.toMatch(/ALPHA|BETA|CLASSIFIED/);
  rmSync(join(box.project, "문서"), { recursive: true });
  await session.prompt("Five");
  expect(lastRequest(box)).not.toContain("줄 2");
  expect(JSON.stringify(session.notifications)).toContain("left out: it does not exist");
});

test("a range follows its text from the moment of /jev context add, and what is removed stays out of every pin", async () => {
  const box = fake({
    config: OFF,
    files: {
      "a.txt": numbered("alpha", 40),
      "b.txt": numbered("beta", 9),
      "lib/kept.ts": "KEPT\n",
      "lib/twice.ts": "TWICE\n",
      "lib/gen/old.ts": "GENERATED\n",
      ".contexty/pins.json": { pins: [{ path: "b.txt", lines: { from: 2, to: 3 } }] },
    },
  });
  const edit = (name, change) =>
    writeFileSync(join(box.project, name), change(readFileSync(join(box.project, name), "utf8")));
  const pinned = () => Array.from(lastRequest(box).matchAll(/<file>\n(.*?)\n<\/file>/gs), ([, text]) => text).sort();
  const alpha = (from, to) =>
    numbered("alpha", to)
      .trim()
      .split("\n")
      .slice(from - 1)
      .join("\n");
  let session = await box.open();
  const shown = async (line) => (await session.command(line)).join("\n");
  await shown("/jev context add @a.txt:20-24 @lib --project");
  await shown("/jev context add @lib/twice.ts");
  edit("a.txt", (text) => numbered("new", 3) + text);
  await shown("/jev context add @a.txt:20-24");
  expect(await shown("/jev context remove @lib/gen")).toContain("New sessions still pin it");
  await shown("/jev context remove @lib/twice.ts");
  writeFileSync(join(box.project, "lib/gen/new.ts"), "GENERATED later\n");
  await session.prompt("One");
  expect(pinned()).toEqual(["KEPT", alpha(17, 21), alpha(20, 24), "beta 2\nbeta 3"]);

  await shown("/jev context remove @a.txt:20-24 @lib/gen --project");
  edit("a.txt", (text) => text.replace("alpha 22", "edited"));
  await session.prompt("Two");
  const edited = alpha(20, 24).replace("alpha 22", "edited");
  expect(pinned()).toEqual(["KEPT", edited, "beta 2\nbeta 3"]);

  await session.quit();
  for (const name of ["a.txt", "b.txt"]) edit(name, (text) => text.replace(/^.*\n/, ""));
  session = await box.open();
  await session.prompt("A new session");
  expect(pinned()).toEqual(["KEPT", "TWICE", edited, "beta 2\nbeta 3"]);

  edit("a.txt", (text) => text.replace(`${edited}\n`, ""));
  await session.prompt("Deleted");
  expect(pinned()).toEqual(["KEPT", "TWICE", "beta 2\nbeta 3"]);
  expect(JSON.stringify(session.notifications)).toContain("left out: its text was deleted or rewritten");
  await shown("/jev context remove @a.txt:20-24 --project");
  expect(readFileSync(join(box.project, ".contexty/pins.json"), "utf8")).not.toContain("a.txt");
});

test("another process sees the export, and its removals and pins reach the next request and a fork", async () => {
  const box = fake({
    config: OFF,
    files: { "a.ts": numbered("alpha", 30), "b.ts": numbered("beta", 5), "c.ts": `token = "${TOKEN}"\n` },
    replies: [[read("a.ts", { start: 10, length: 5 }), read("c.ts")], "Read."],
  });
  git(box, "init");
  mkdirSync(join(box.project, ".contexty"));
  const session = await box.open();
  await session.prompt("Read two files");

  const folder = await findFolder({ cwd: box.project, home: box.home });
  await vi.waitFor(async () => expect((await listSessions(folder))[0]?.title).toBe("Read two files"), 5000);
  const [{ id }] = await listSessions(folder);
  const files = new SessionFiles(folder, id);
  await vi.waitFor(async () => expect(await files.parts()).toHaveLength(2), 5000);
  const part = (await files.parts()).find(({ path }) => path.endsWith("a.ts"));
  expect(part).toMatchObject({ path: join(box.project, "a.ts"), lines: { from: 10, to: 14 }, standing: "held" });
  const exported = join(folder.path, "sessions", id, "tool-parts.json");
  expect(readFileSync(exported, "utf8")).not.toContain(TOKEN);
  expectMode(exported, 0o600);
  expect(git(box, "status", "--porcelain")).not.toContain(".contexty");

  await files.remove([part.id]);
  await files.pin([newPin(folder, join(box.project, "b.ts"), { from: 2, to: 2 })]);
  await session.prompt("Next");
  expect(lastRequest(box)).not.toContain("alpha 10");
  expect(lastRequest(box)).toContain("<file>\nbeta 2\n</file>");

  await session.prompt("Last");
  await session.fork();
  await session.prompt("In a fork");
  expect(lastRequest(box)).not.toContain("alpha 10");
  expect(lastRequest(box)).toContain("beta 2");

  writeFileSync(files.blacklist.path, '{"ids": ["half');
  await expect(files.remove(["other"])).rejects.toThrow("tool-parts.blacklist.json:1: broken JSONC");
});

test("pins that came with the repository wait for consent, and its bans do not", async () => {
  const old = {
    id: "p1",
    tool: "read",
    state: { input: { filePath: "b.ts" }, output: "<file>\n00002| beta 2\n</file>" },
  };
  const box = fake({
    config: OFF,
    files: {
      "a.ts": "ALPHA\n",
      "b.ts": numbered("beta", 3),
      "../outside.txt": "OUTSIDE\n",
      ".contexty/pins.json": { pins: [{ path: "a.ts" }, { path: "../outside.txt" }] },
      ".contexty/bans.json": { bans: ["private"] },
      ".contexty/tool-parts.json": { parts: [old] },
    },
    replies: [read("private/a"), "No."],
  });
  git(box, "init");
  git(box, "add", ".");
  const session = await box.open();
  await session.prompt("One");
  expect(lastRequest(box)).toContain("Not run");
  expect(lastRequest(box)).not.toMatch(/ALPHA|beta/);
  expect(session.notifications.filter(({ message }) => message.includes("/jev trust"))).toHaveLength(1);

  session.confirms = true;
  await session.command("/jev trust");
  expect(session.dialogs[0].message).toContain('pin = "b.ts:2-2"');
  await session.prompt("Two");
  expect(lastRequest(box)).toMatch(/ALPHA.*<file>\nbeta 2\n<\/file>/s);
  expect(lastRequest(box)).not.toContain("OUTSIDE");
  await session.quit();
  expect(git(box, "diff", "--name-only")).toBe("");
});
