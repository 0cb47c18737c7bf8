import { expect, test } from "vitest";
import { sandbox } from "../../support/real-host.ts";
import { assertEachExtendsTheLast, notesIn, transcript } from "../../support/requests.ts";
import { bash, call } from "../../support/scripted-model.ts";
import { lines } from "./history.ts";

const BIG = lines(900, "BIG");
const FILES = { "big.txt": BIG, "a.txt": lines(60, "ALPHA"), "b.txt": lines(60, "BETA") };
const read = (path) => call("read", { path });
/** Unlike each other, or senpi's loop guard would add notices of its own. */
const CHORES = "pwd,ls,true,uname,id -u,echo hello,wc -l a.txt,date +%Y,printf x,expr 1 + 2,seq 3,basename /q".split(
  ",",
);
const toolsOf = ({ tools }) => tools.map((tool) => tool.function.name);
const results = (request) => transcript(request).filter((line) => line.startsWith("tool: "));

test("one batch is pruned when it pays, recalled exactly, and rendered alike after a resume", async () => {
  const box = await sandbox({
    files: FILES,
    config: { mode: "off", dcp: { enabled: true, pruneNotification: "detailed", pruneNotificationType: "chat" } },
    replies: [read("big.txt"), ...CHORES.map(bash), "Done."],
  });
  const { requests } = box.model;
  const { stderr } = await box.run("Look at the big file");
  const pruned = requests.findIndex((request) => results(request)[0]?.includes("[Pruned"));
  expect(pruned).toBe(11);
  expect(stderr).toMatch(
    /Jev pruned 1 result · [\d,]+ tokens fewer a request · \d+ tokens of cache lost\nread big.txt: old/,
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
  expect(await session.command("/dcp stats")).toEqual([
    expect.stringMatching(/Changes: 1,.*Net saving: [\d,]+ tokens/s),
  ]);
  expect(await session.command("/dcp context")).toEqual([expect.stringContaining("Pruned results: 1,")]);
  expect(await session.command("/dcp sweep x")).toEqual([expect.stringContaining("Give a number")]);
  expect(await session.command("/dcp sweep")).toEqual([expect.stringContaining("swept 1 result")]);
  await session.prompt("Thanks");
  expect(transcript(requests.at(-1)).join()).not.toContain("BIG 5 ");
  expect(JSON.stringify(box.entries())).toContain("BIG 5 ");
});

test("the agent is nudged, compresses with leave, and the user undoes and redoes it", async () => {
  const range = { topic: "Reading", content: [{ startId: "m0001", endId: "m0003", summary: "Both files are lists." }] };
  const compress = { permission: "ask", maxContextLimit: 5000, nudgeFrequency: 50, protectUserMessages: true };
  const box = await sandbox({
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
    expect.stringMatching(/m0001 user: Read both files.*\nm0002 assistant: read a.txt.*\nm0003 [^\n]*$/),
    expect.stringContaining("not allowed"),
  ]);
  assertEachExtendsTheLast(requests);

  expect(await session.command("/dcp manual on")).toEqual([expect.stringContaining("Manual mode is on")]);
  expect(await after("Try again", call("compress", range))).toContain("Manual mode is on");
  const compressed = await after("/dcp compress the reads", call("compress", range));
  expect(compressed).toMatch(/^user: \[b1.*Both files are lists.*Read both files.*Focus: the reads.*Compressed as b1/s);
  expect(compressed).not.toMatch(/ALPHA|BETA|natural break/);
  expect(await after("Quote it", call("jev_recall", { id: "m0003" }))).toContain(
    results(requests[2])[1].replace("tool: ", ""),
  );
  await session.command("/ban @b.txt");
  const banned = await after("Quote it again", call("jev_recall", { id: "m0003" }));
  expect(banned).toMatch(/banned b.txt.*The call ran.*banned b.txt.*The call failed/s);
  expect(banned).not.toContain("BETA");

  expect(await session.command("/dcp decompress 2")).toEqual(["Name a block to decompress: b1."]);
  expect(await session.command("/dcp decompress 1")).toEqual([expect.stringContaining("more a request")]);
  expect(await after("And now")).toContain("ALPHA");
  await session.command("/dcp recompress b1");
  expect(await after("And now")).not.toContain("ALPHA");
  await session.quit();
  await box.run("Once more", { resume: true });
  assertEachExtendsTheLast(requests.slice(-2));
});

test("compaction summarises the pruned view, and the request after it is pruned for free", async () => {
  const box = await sandbox({
    files: FILES,
    settings: { compaction: { keepRecentTokens: 3000 } },
    config: { mode: "off", dcp: { enabled: true } },
    replies: [read("big.txt"), "Read.", read("a.txt"), read("a.txt"), bash("echo 1"), bash("echo 2"), "Done."],
  });
  const session = await box.open();
  const records = async () => (await session.entries()).filter(({ customType }) => customType === "jev:prune");
  await session.prompt("Read the big file");
  await session.command("/dcp sweep");
  await session.prompt("Read the small one");
  await session.compact();
  expect(await records()).toHaveLength(1);
  expect(JSON.stringify(box.model.sideRequests)).toContain("[Pruned (by the user)");
  expect(JSON.stringify(box.model.sideRequests)).not.toContain("BIG 5 ");
  await session.prompt("Go on");
  expect((await records()).slice(1).map(({ data }) => [data.trigger, data.cacheBreak.tokens])).toEqual([["cold", 0]]);
  expect(results(box.model.requests.at(-1))).toContainEqual(expect.stringContaining("repeated later"));
});

test("a subagent, like a session with pruning off, gets no compress tool", async () => {
  const box = await sandbox({ config: { dcp: { enabled: true } }, env: { OMO_SENPI_TASK_RPC_CHILD: "1" } });
  const session = await box.open();
  await session.prompt("Hello");
  expect(toolsOf(box.model.requests[0])).not.toContain("compress");
  expect(await session.command("/dcp stats")).toEqual([expect.stringContaining("Pruning is off")]);
});
