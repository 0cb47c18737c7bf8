import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { fake, read } from "../../support/fake-harness.ts";
import { notesIn } from "../../support/requests.ts";
import { SKILLS } from "../../support/scenario.ts";

const LOCAL = { mode: "advise", provider: { selected: "local" } };
const savedText = (box) => readFileSync(join(box.home, ".omo/jev-plugin.jsonc"), "utf8");

/** Types /jev settings, picks the row that matches in each menu, and gives what was shown then. */
async function pick(session, ...rows) {
  let opened = session.menus.length;
  const shown = session.command("/jev settings");
  for (const row of rows) {
    await expect.poll(() => session.menus.length, { timeout: 10_000 }).toBeGreaterThan(opened);
    const menu = session.menus[opened++];
    menu.pick(menu.options.find((option) => row.test(option)));
  }
  return (await shown).join("\n");
}

test("the status and the start-up notice name what is on", async () => {
  const bare = await fake({ config: LOCAL }).open();
  expect(bare.shown()).toBe("Jev: mode advise · embedded judge · /jev help");
  expect((await bare.command("/jev status")).join()).toMatch(
    /^On: proof\nOff: review, prune, search, short-logs\n.*\nRules: no preset, bans or pins$/m,
  );

  const config = { ...LOCAL, dcp: { enabled: true }, aasm: { mode: "active" }, experimentalCodeSearch: true };
  const full = await fake({ config, files: { ".git/HEAD": "ref: refs/heads/main\n", "a.txt": "a" } }).open();
  expect(full.shown()).toBe("Jev: mode advise · embedded judge · review, prune, search · /jev help");
  await full.command("/jev ban @a.txt");
  expect((await full.command("/jev")).join()).toMatch(
    /^On: proof, review, prune, search\nOff: short-logs\n.*\nRules: 1 ban$/m,
  );

  const outsideGit = await fake({ config }).open();
  expect((await outsideGit.command("/jev")).join()).toContain("Idle: search (this is not a Git project)");
});

test("the menu saves a switch with the file's comments, and says when it needs a reload", async () => {
  const box = fake({ config: `\uFEFF// Mine\r\n{\r\n  "mode": "advise", // stays\r\n}\r\n` });
  const session = await box.open();
  expect(await pick(session, /^off +prune/)).toMatch(/^prune is on after a reload: .*\nSaved in /);
  expect(savedText(box)).toMatch(/\/\/ Mine\r\n.*\/\/ stays\r\n/s);
  expect(parse(savedText(box).trim())).toEqual({ mode: "advise", dcp: { enabled: true } });

  expect(await pick(session, /no such row/)).toBe("Nothing was changed.");
  expect(session.menus.at(-1).options).toContainEqual(expect.stringMatching(/^on +prune +after a reload$/));
  expect((await session.command("/jev")).join()).toMatch(/^Off: .*prune.*\nAfter a reload: prune on$/ms);
  await session.reload();
  const status = (await session.command("/jev")).join();
  expect(status).toContain("On: proof, prune");
  expect(status).not.toContain("After a reload");
});

test.each([
  ["/jev prune on", { dcp: { enabled: true } }],
  ["/dcp off", { dcp: { enabled: false } }],
  ["/jev settings completion off", { decisions: { completion: false } }],
])("%s is saved", async (line, saved) => {
  const box = fake({ config: LOCAL });
  await (await box.open()).command(line);
  expect(parse(savedText(box))).toEqual({ ...LOCAL, ...saved });
});

test("with only the embedded judge on offer, /jev judge says how to get another, and opens no menu", async () => {
  const session = await fake({ config: LOCAL, harness: { login: async () => undefined } }).open();
  expect((await session.command("/jev judge")).join()).toMatch(/\/jev judge local.*Sign in to OpenRouter/s);
  expect(session.menus).toEqual([]);
});

test("each row of the menu fits 80 columns, with a host's margins and pointer", async () => {
  const session = await fake({ config: LOCAL }).open();
  await pick(session, /no such row/);
  expect(session.menus[0].options.filter((row) => row.length > 76)).toEqual([]);
});

test("a piece of advice is switched at once", async () => {
  const box = fake({ config: LOCAL, skills: SKILLS, replies: ["One.", "Two."] });
  const session = await box.open();
  const notesFor = async () => {
    await session.prompt("Fill in and flatten this PDF form, as in pdf-forms");
    return notesIn(box.model.requests.at(-1));
  };
  expect(await pick(session, /^on +skills/)).toMatch(/^skills is off\.\nSaved in /);
  expect(await notesFor()).toEqual([]);
  await session.command("/jev settings skills on");
  expect(await notesFor()).toEqual([expect.stringContaining("pdf-forms")]);
});

test("a preset from the menu is in force at once, and another does not replace it", async () => {
  const box = fake({ config: LOCAL, files: { ".env": "TOKEN=tangerine-4471\n" }, replies: [read(".env"), "Done."] });
  const session = await box.open();
  expect(await pick(session, /preset/, /^no-secrets/)).toMatch(/Added the preset no-secrets.*\nIt is in force\./);
  expect((await session.command("/jev settings preset read-only")).join()).toContain("no-secrets stays in force");
  await session.prompt("Read the settings");
  expect(JSON.stringify(box.model.requests)).toContain("no-secrets");
  expect(JSON.stringify(box.model.requests)).not.toContain("tangerine");
});

test("a project's file that outranks the choice is named", async () => {
  const session = await fake({ config: LOCAL, projectConfig: { dcp: { enabled: true } } }).open();
  expect((await session.command("/jev settings prune off")).join()).toMatch(/\.omo.jev-plugin\.jsonc outranks it/);
});

test.each([
  ["an unknown feature", "/jev settings prnue on", LOCAL, /The features are proof, review/],
  ["a preset with no limits", "/jev settings preset open", LOCAL, /Name one of these presets: no-secrets/],
  ["a file with a fault", "/jev settings prune on", { ...LOCAL, mood: 1 }, /Nothing is saved/],
  ["a conflict", "/jev settings search on", { ...LOCAL, decisions: { modelRouting: true } }, /modelRouting/],
])("%s changes nothing", async (_name, line, config, message) => {
  const box = fake({ config });
  const session = await box.open();
  const before = savedText(box);
  expect(await session.command(line)).toEqual([expect.stringMatching(message)]);
  expect([savedText(box), existsSync(join(box.project, ".contexty"))]).toEqual([before, false]);
});

test("a run with no user, such as one that an agent started, cannot change a setting", async () => {
  const box = fake({ config: LOCAL });
  const { shown } = await box.run("/jev settings proof off");
  expect(shown).toContain("Settings cannot be changed from here");
  expect(parse(savedText(box))).toEqual(LOCAL);
});

test("the status counts a project's pin once, and no pin that was removed", async () => {
  const session = await fake({ config: LOCAL, files: { "a.txt": "a", "b.txt": "b" } }).open();
  const rules = async () => /^Rules: (.*)/m.exec((await session.command("/jev")).join())[1];
  await session.command("/jev context add @a.txt --project");
  expect(await rules()).toBe("1 pin");
  await session.command("/jev context add @b.txt");
  expect(await rules()).toBe("2 pins");
  await session.command("/jev context remove @a.txt");
  expect(await rules()).toBe("1 pin");
});
