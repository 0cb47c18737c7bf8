import { expect, test } from "vitest";
import { fake, read, shell } from "../../support/fake-harness.ts";
import { assertEachExtendsTheLast, notesIn, toolsIn, transcript } from "../../support/requests.ts";
import { call } from "../../support/scripted-model.ts";
import { lines } from "./history.ts";

const BIG = lines(900, "BIG");
const FILES = { "big.txt": BIG, "a.txt": lines(60, "ALPHA"), "b.txt": lines(60, "BETA") };
const CHORES = "pwd,ls,true,uname,id -u,echo hello,wc -l a.txt,date +%Y,printf x,expr 1 + 2,seq 3,basename /q".split(
  ",",
);
const results = (request) => transcript(request).filter((line) => line.startsWith("tool: "));

test("one batch is pruned when it pays, recalled exactly, and rendered alike after a resume", async () => {
  const box = fake({
    files: FILES,
    config: { mode: "off", dcp: { enabled: true, pruneNotification: "detailed", pruneNotificationType: "chat" } },
    replies: [read("big.txt"), ...CHORES.map(shell), "Done."],
  });
  const { requests } = box.model;
  const { shown } = await box.run("Look at the big file");
  const pruned = requests.findIndex((request) => results(request)[0]?.includes("[Pruned"));
  expect(pruned).toBe(11);
  expect(shown).toMatch(
    /Jev pruned 1 result · [\d,]+ tokens fewer a request · \d+ tokens of cache lost\nview big.txt: old/,
  );
  assertEachExtendsTheLast(requests.slice(0, pruned));

  const [, id] = /id: ([\w-]+)/.exec(results(requests[pruned])[0]);
  box.model.script([call("jev_recall", { id }), call("jev_recall", { id: "r0" })], "Here.");
  const session = await box.open({ resume: true });
  await session.prompt("Show it again");
  assertEachExtendsTheLast(requests.slice(pruned));
  expect(results(requests.at(-1)).slice(-2)).toEqual(
    expect.arrayContaining([results(requests[1])[0], expect.stringContaining("No result has")]),
  );
  expect(await session.command("/jev prune stats")).toEqual([
    expect.stringMatching(/Changes: 1,.*Net saving: [\d,]+ tokens/s),
  ]);
  expect(await session.command("/jev prune context")).toEqual([expect.stringContaining("Pruned results: 1,")]);
  expect(await session.command("/jev prune sweep x")).toEqual([expect.stringContaining("Give a number")]);
  expect(await session.command("/jev prune sweep")).toEqual([expect.stringContaining("swept 1 result")]);
  await session.prompt("Thanks");
  expect(transcript(requests.at(-1)).join()).not.toContain("BIG 5 ");
  expect(JSON.stringify(box.rows())).toContain("BIG 5 ");
});

test("the agent is nudged, compresses with leave, and the user undoes and redoes it", async () => {
  const range = { topic: "Reading", content: [{ startId: "m0001", endId: "m0003", summary: "Both files are lists." }] };
  const compress = { permission: "ask", maxContextLimit: 5000, nudgeFrequency: 50, protectUserMessages: true };
  const box = fake({
    files: FILES,
    config: { mode: "off", dcp: { enabled: true, compress, experimental: { customPrompts: true } } },
    replies: [
      read("a.txt"),
      { calls: [read("b.txt")], usage: { input: 6000, output: 10 } },
      call("compress", {}),
      call("compress", range),
      "Refused.",
    ],
  });
  const { requests } = box.model;
  const session = await box.open();
  const after = async (prompt, ...replies) => {
    box.model.script(...replies, "Fine.");
    await session.prompt(prompt);
    return transcript(requests.at(-1)).join("\n");
  };
  await session.prompt("Read both files");
  expect(session.notifications.filter(({ message }) => message.includes("customPrompts"))).toHaveLength(1);
  expect(requests.map((request) => notesIn(request).length)).toEqual([0, 0, 1, 1, 1]);
  expect(results(requests.at(-1)).slice(2)).toEqual([
    expect.stringMatching(/m0001 user: Read both files.*\nm0002 assistant: view a.txt.*\nm0003 [^\n]*$/),
    expect.stringContaining("not allowed"),
  ]);
  assertEachExtendsTheLast(requests);

  expect(await session.command("/jev prune manual on")).toEqual([expect.stringContaining("Manual mode is on")]);
  expect(await after("Try again", call("compress", range))).toContain("Manual mode is on");
  const compressed = await after("/jev prune compress the reads", call("compress", range));
  expect(compressed).toMatch(/^user: \[b1.*Both files are lists.*Read both files.*Focus: the reads.*Compressed as b1/s);
  expect(compressed).not.toMatch(/ALPHA|BETA|natural break/);
  expect(await after("Quote it", call("jev_recall", { id: "m0003" }))).toContain(
    results(requests[2])[1].replace("tool: ", ""),
  );
  await session.command("/jev ban @b.txt");
  const banned = await after("Quote it again", call("jev_recall", { id: "m0003" }));
  expect(banned).toMatch(/banned b.txt.*The call ran.*banned b.txt.*The call failed/s);
  expect(banned).not.toContain("BETA");

  expect(await session.command("/jev prune decompress 2")).toEqual(["Name a block to decompress: b1."]);
  expect(await session.command("/jev prune decompress 1")).toEqual([expect.stringContaining("more a request")]);
  expect(await after("And now")).toContain("ALPHA");
  await session.command("/jev prune recompress b1");
  expect(await after("And now")).not.toContain("ALPHA");
  await session.quit();
  await box.run("Once more", { resume: true });
  assertEachExtendsTheLast(requests.slice(-2));
});

test("a subagent, like a session with pruning off, gets no compress tool", async () => {
  const box = fake({ config: { dcp: { enabled: true } }, harness: { subagent: "own process" } });
  const session = await box.open();
  await session.prompt("Hello");
  expect(toolsIn(box.model.requests[0])).not.toContain("compress");
  expect(await session.command("/jev prune stats")).toEqual([expect.stringContaining("Pruning is off")]);
});

test("over 30 turns with a warm cache and the window 30% full, no old message changes", async () => {
  const turns = Array.from({ length: 30 }, (_, turn) => turn);
  const usage = { input: 38_400, output: 10 };
  const step = (turn) => (turn % 2 ? read(`${turn}.txt`) : shell(`grep -n module${turn} ${turn}.txt`));
  const box = fake({
    config: { mode: "off", dcp: { enabled: true } },
    files: Object.fromEntries(turns.map((turn) => [`${turn}.txt`, lines(135, `module${turn}`)])),
    replies: [...turns.map((turn) => ({ calls: [step(turn)], usage })), "Done."],
  });
  const session = await box.open();
  await session.prompt("Read them all");
  expect(box.model.requests).toHaveLength(31);
  expect((await session.command("/jev prune context")).join()).toMatch(
    /about 3\d,\d+ tokens.*Waiting for a batch: 20/s,
  );
  assertEachExtendsTheLast(box.model.requests);
});
