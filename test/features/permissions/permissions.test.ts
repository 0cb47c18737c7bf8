import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fake, read, script, shell, write } from "../../support/fake-harness.ts";
import { resultsIn } from "../../support/requests.ts";
import { call } from "../../support/scripted-model.ts";
import { FILES, GUARDED, PRESETS, preset, SECRET } from "./project.ts";

const presets = [GUARDED, preset("no-shell", {}, ["shell"]), preset("look", {}, ["file-write"]), preset("open")];
const { ".git/HEAD": _head, ...sources } = FILES;
const files = { ...sources, [PRESETS]: { version: 1, presets } };
const results = (box, count) => resultsIn(box.model.requests.at(-1)).slice(-count);
const has = (text) => expect.stringContaining(text);

test("the user answers, switches and mends, and a child process inherits the session's preset", async () => {
  const box = fake({
    files,
    replies: [shell("cat $(ls src/*) | tr x y"), "No.", shell("cat $(ls src/*) | tr x y"), "Yes."],
  });
  const session = await box.open();
  expect((await session.command("/jev context add @private/a")).join()).toContain("permission rule");
  await session.prompt("One");
  session.confirms = true;
  await session.prompt("Two");
  expect(results(box, 2)).toEqual([has("The user said no"), has("token open")]);
  expect(session.dialogs.map(({ message }) => message)).toEqual([has("cat $(ls src/*) | tr x y"), has("denies")]);

  expect(await session.command("/jev permissions switch missing")).toEqual([has('no preset "missing"')]);
  expect(await session.command("/jev permissions switch no-shell")).toEqual([has("Off: shell")]);
  box.model.script(script(shell("ls")), "Blocked.");
  await session.prompt("Three");
  expect(results(box, 1)).toEqual([has("turns off shell")]);

  const path = join(box.project, PRESETS);
  const good = readFileSync(path, "utf8");
  writeFileSync(path, "{");
  expect(await session.command("/jev permissions reload")).toEqual([has("permissions.json:1")]);
  box.model.script(read("src/a.ts"), "Blocked.");
  await session.prompt("Four");
  expect(results(box, 1)).toEqual([has("until the permission presets are mended")]);
  writeFileSync(path, good);

  await session.command("/jev permissions switch look");
  box.model.script(shell("printenv JEV_ACPM_PARENT"), "Shown.");
  await session.prompt("Five");
  box.env.JEV_ACPM_PARENT = results(box, 1)[0].split("\n")[0];
  const child = await box.open({ harness: { subagent: "own process" } });
  expect(await child.command("/jev permissions switch open")).toEqual([has("parent's preset")]);
  box.model.script(write("src/new.ts", "x"), "Blocked.");
  await child.prompt("Write");
  expect(results(box, 1)).toEqual([has('"look" turns off file-write')]);
});

test("after a switch, neither a pin nor a recall brings in denied content", async () => {
  const many = (text, count) => `token ${text} in a line that is long enough\n`.repeat(count);
  const box = fake({
    files: {
      ...files,
      [PRESETS]: { version: 1, activePreset: "open", presets },
      "certs/site.pem": many(SECRET, 60),
    },
    config: { mode: "off", dcp: { enabled: true } },
    replies: [shell("grep -rn token certs src"), "Seen."],
  });
  const session = await box.open();
  const say = async (...replies) => {
    box.model.script(...replies, "Done.");
    await session.prompt("Go on");
    return JSON.stringify(box.model.requests.at(-1));
  };
  await session.command("/jev context add @private/a");
  await session.prompt("Look");
  await session.command("/jev prune sweep 1");
  const before = await say();
  expect(before).toContain(SECRET);

  await session.command("/jev permissions switch guarded");
  const [, id] = /by the user.*?id: ([\w-]+)/.exec(before);
  expect(await say(call("jev_recall", { id }))).not.toContain(SECRET);
  expect(results(box, 1)).toEqual([has("out of your reach")]);
});
