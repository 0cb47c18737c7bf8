import { expect, test } from "vitest";
import { lines } from "../../../features/prune/history.ts";
import { host } from "../../../support/host.ts";
import { sandbox } from "../../../support/real-host.ts";
import { assertEachExtendsTheLast, newNotes, thinkingIn, transcript } from "../../../support/requests.ts";
import { agreeable, configFor, FILES, judgeServer, LOOP, SKILLS } from "../../../support/scenario.ts";
import { bash, call } from "../../../support/scripted-model.ts";

const api = "anthropic-messages";
const note = (pattern) => [expect.stringMatching(pattern)];
const read = (path) => call("read", { path });

test("a session that got notes goes on without the plugin, and no note costs a turn", async () => {
  const judge = await judgeServer(agreeable);
  const decisions = { nextAction: false, toolDiscovery: false, resultAssessment: false };
  const box = await sandbox({ api, skills: SKILLS, files: FILES, config: configFor(judge, { decisions }) });
  const { model } = box;
  const session = await box.open();

  // At a prompt, after a turn's results, and at a prompt typed in mid-run.
  const steered = model.received(7).then(() => session.steer("Also the sql-migrations"));
  model.script(...LOOP, { calls: [read("check.sh")], until: steered }, "One.");
  await session.prompt("Mend the release-notes total");
  expect(newNotes(model.requests)).toEqual([
    note(/release-notes/),
    ...[[], [], [], [], []],
    note(/loop/),
    note(/sql-migrations/),
  ]);

  // Esc comes before the reply to a request with a note, and the next request fails.
  const stopped = model.received(9).then(() => session.abort());
  model.script({ text: "Unheard.", until: stopped }, { error: "Not now." }, "Two.");
  await session.prompt("Now the pdf-forms");
  await stopped;
  await session.prompt("Try again");
  await session.prompt("And again");
  expect(newNotes(model.requests).slice(8)).toEqual([note(/pdf-forms/), [], []]);
  await session.quit();

  model.script("Three.", "Four.");
  const bare = await box.run("Go on without it", { resume: true, bare: true });
  const back = await box.run("Use pdf-forms once more", { resume: true });
  expect([model.refusals, bare.answer, back.answer]).toEqual([[], "Three.", "Four."]);
  expect(newNotes(model.requests).slice(11)).toEqual([[], []]);
  expect(thinkingIn(model.requests.at(-1))).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 11, 12]);
  assertEachExtendsTheLast(model.requests);
  const stored = box.entries().filter(({ customType }) => customType === "jev:advice");
  expect(stored).toMatchObject(Array(4).fill({ type: "custom_message", display: false }));
});

test("a ban, its undoing and a changed pin lose only the thinking that they invalidate", async () => {
  const box = await sandbox({ api, files: { "a.txt": "ALPHA", "b.txt": "BRAVO", "pin.txt": "one" } });
  const { model } = box;
  const thinking = () => thinkingIn(model.requests.at(-1));
  let session = await box.open();

  // The ban comes while reply 3 is on its way, in an open tool loop.
  const banned = model.received(3).then(() => session.command("/jev ban a.txt"));
  model.script(read("a.txt"), read("b.txt"), { calls: [bash("true")], until: banned }, bash("true"), "Read.");
  await session.prompt("Read both");
  expect([model.refusals, thinking()]).toEqual([[], [1, 4]]);
  expect(transcript(model.requests.at(-1)).join()).not.toContain("ALPHA");
  await session.quit();

  session = await box.open({ resume: true });
  model.script("Six.", "Seven.", "Eight.", "Nine.");
  await session.prompt("Again");
  expect(thinking()).toEqual([1, 4, 5]);
  assertEachExtendsTheLast(model.requests.slice(3));

  await session.command("/jev ban undo");
  await session.command("/jev context add pin.txt");
  await session.prompt("With the pin");
  expect(thinking()).toEqual([1]);
  await session.prompt("Once more");
  expect(thinking()).toEqual([1, 7]);
  model.script(bash("echo two > pin.txt"), "Eleven.", "Twelve.", "Thirteen.", "Fourteen.");
  await session.prompt("Nine");
  await session.prompt("Change the pinned file");
  await session.prompt("With the changed pin");
  expect([model.refusals, thinking()]).toEqual([[], [1]]);
  await session.prompt("Once more");
  await session.quit();

  // Without the plugin the originals are sent, and only pi can be told to leave out the thinking that they would break.
  if (host.name !== "pi") return;
  await box.run("Without the plugin", { resume: true, bare: true });
  expect([model.refusals, thinking()]).toEqual([[], [1, 2]]);
  await box.run("With it again", { resume: true });
  expect([model.refusals, thinking()]).toEqual([[], [1, 12, 13]]);
});

test("a prune, a summary, a removal and a compaction keep the session working", async () => {
  const range = { topic: "Reading", content: [{ startId: "m0002", endId: "m0003", summary: "Lists." }] };
  const box = await sandbox({
    api,
    files: { "a.txt": lines(90, "ALPHA"), "b.txt": lines(90, "BRAVO"), "c.txt": lines(90, "CHARLIE") },
    config: { mode: "off", dcp: { enabled: true, compress: { permission: "allow" } } },
    settings: { compaction: { keepRecentTokens: 30 } },
    replies: [read("a.txt"), read("b.txt"), read("c.txt"), "Four.", call("compress", range), bash("true"), "Seven."],
  });
  const { model } = box;
  const thinking = () => thinkingIn(model.requests.at(-1));
  const session = await box.open();
  await session.prompt("Read them");
  expect(await session.command("/jev prune sweep 2")).toEqual([
    expect.stringMatching(/and \d+ tokens of reasoning lost/),
  ]);
  await session.prompt("Compress");
  expect(model.requests.slice(4).map(thinkingIn)).toEqual([[1, 2], [], [6]]);
  assertEachExtendsTheLast(model.requests.slice(5));

  await session.command("/jev prune decompress 1");
  await session.command("/jev context remove a.txt");
  await session.prompt("Eight");
  await session.prompt(`Nine: ${lines(20)}`);
  expect(thinking()).toEqual([8]);
  await session.compact();
  await session.prompt("Ten");
  await session.prompt("Eleven");
  expect([model.refusals, thinking()]).toEqual([[], [10]]);
});
