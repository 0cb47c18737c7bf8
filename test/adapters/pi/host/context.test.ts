import { expect, test } from "vitest";
import { lines } from "../../../features/prune/history.ts";
import { host } from "../../../support/host.ts";
import { sandbox } from "../../../support/real-host.ts";
import { assertEachExtendsTheLast, notesIn, resultsIn, transcript } from "../../../support/requests.ts";
import { bash, call } from "../../../support/scripted-model.ts";

const args = host.name === "pi" ? ["--tools", "read,write,bash,codemode,compress,jev_recall"] : [];
const read = (path) => call("read", { path });
const lastRequest = (box) => transcript(box.model.requests.at(-1)).join("\n");
const LOG = `${lines(150, "step")}\nTypeError: total is null\n${lines(150, "later")}\n`;
/** omp would shorten a test's log itself, to under the size at which we do. */
const WHOLE_OUTPUT = { shellMinimizer: { enabled: false } };
const PROJECT = {
  "package.json": { scripts: { test: "sh check.sh" } },
  "check.sh": "cat build.log; exit 1",
  "build.log": LOG,
};

/** Runs a command, and prints `shown`, in which `out` is the command's output. */
function script(command, shown = "out") {
  const run = `bash(${JSON.stringify({ command })})`;
  return host.name === "pi"
    ? call("codemode", { code: `const out = (await tools.${run}).output; console.log(${shown});` })
    : call("eval", { language: "js", summary: "Run", code: `var out = (await tool.${run}).text; print(${shown})` });
}

/** Every section and `dcp` key of opencode-contexty's file. */
const CONTEXTY_CONFIG = {
  $schema: "./schema.json",
  acpm: {},
  aasm: { mode: "passive" },
  tls: { enabled: true },
  dcp: {
    enabled: true,
    debug: false,
    pruneNotification: "minimal",
    pruneNotificationType: "toast",
    protectedFilePatterns: [],
    commands: { enabled: true, protectedTools: [] },
    manualMode: { enabled: false, automaticStrategies: true },
    turnProtection: { enabled: false, turns: 3 },
    experimental: { allowSubAgents: false, customPrompts: false },
    compress: {
      mode: "range",
      permission: "allow",
      showCompression: false,
      summaryBuffer: true,
      maxContextLimit: "80%",
      minContextLimit: 0,
      modelMaxLimits: {},
      modelMinLimits: {},
      nudgeFrequency: 3,
      iterationNudgeThreshold: 5,
      nudgeForce: "soft",
      protectedTools: [],
      protectUserMessages: false,
    },
    strategies: {
      deduplication: { enabled: true, protectedTools: [] },
      purgeErrors: { enabled: true, turns: 3, protectedTools: [] },
    },
  },
};

const REWIND = `export default (pi) => pi.registerCommand("rewind", {
  handler: async (_, ctx) => {
    const reply = ctx.sessionManager.getBranch().filter((entry) => entry.message?.role === "assistant").at(-2);
    await ctx.navigateTree(reply.id, { summarize: false });
  },
});`;

test("pins, bans, stubs, a block and a note hold together through a resume, a fork, a rewind and compaction", async () => {
  const block = { topic: "Reading", content: [{ startId: "m0002", endId: "m0002", summary: "A_SUMMARY" }] };
  const old = (id, tool) => ({
    id,
    tool,
    state: { input: { filePath: "old.txt" }, output: "<file>\n00001| OLD_PIN\n</file>" },
  });
  const box = await sandbox({
    config: { mode: "off", tls: { shortenResults: true } },
    settings: { ...WHOLE_OUTPUT, compaction: { keepRecentTokens: 1 } },
    extensions: [REWIND],
    files: {
      ...PROJECT,
      "contexty.config.json": CONTEXTY_CONFIG,
      ".contexty/tool-parts.json": { parts: [old("p1", "Read"), old("p2", "grep"), old("p3", "bash")] },
      ".contexty/tool-parts.blacklist.json": { ids: ["p3"] },
      "old.txt": "OLD_PIN\n",
      "pinned.txt": "NEW_PIN\n",
      "a.txt": lines(60, "ALPHA"),
      "src/secret.txt": "needle CLASSIFIED\n",
      "src/open.txt": lines(60, "needle HAY"),
    },
    replies: [
      read("a.txt"),
      read("src/secret.txt"),
      bash("npm test"),
      bash("grep -rn needle src"),
      bash("pwd"),
      "Seen.",
    ],
  });
  const { requests } = box.model;
  let session = await box.open({ args });
  const say = async (prompt, ...replies) => {
    box.model.script(...replies, "Fine.");
    await session.prompt(prompt);
    return lastRequest(box);
  };
  await session.command("/jev context add @pinned.txt");
  await session.prompt("Look around");
  expect(session.notifications.filter(({ message }) => /contexty\.config/.test(message))).toEqual([]);
  expect(notesIn(requests.at(-1))).toContainEqual(expect.stringContaining("call compress"));
  assertEachExtendsTheLast(requests);

  await session.command("/jev prune sweep 2");
  const [, grepId] = /by the user.*id: ([\w-]+)/.exec(
    await say("/jev prune compress the reads", call("compress", block)),
  );
  await session.command("/jev ban @src/secret.txt");
  const from = requests.length;
  const expectAll = (text) => {
    for (const pin of ["OLD_PIN", "NEW_PIN"]) expect(text.split(pin)).toHaveLength(2);
    expect(text).not.toMatch(/CLASSIFIED|ALPHA 1|HAY 1|step 20 /);
  };
  const text = await say("Recall it", call("jev_recall", { id: grepId }));
  expectAll(text);
  expect(text).toMatch(/A_SUMMARY.*banned src\/secret.txt.*TypeError: total is null/s);
  const cost = /Cache lost to bans, removals and changed pins: [\d,]+ tokens/;
  expect((await session.command("/jev context")).join()).toMatch(
    new RegExp(`Not pinned: 1 part of the old.*${cost.source}`, "s"),
  );
  expect((await session.command("/jev prune stats")).join()).toMatch(cost);
  expect((await session.command("/jev report")).join()).not.toContain("compress");

  await session.quit();
  session = await box.open({ args, resume: true });
  await say("Resumed");
  assertEachExtendsTheLast(requests.slice(from));
  const resumed = requests.at(-1);
  await say("Abandoned");
  await session.command("/rewind");
  expect(await say("Rewound")).not.toContain("Abandoned");
  assertEachExtendsTheLast([resumed, requests.at(-1)]);
  await session.fork();
  expectAll(await say("Forked"));
  // A fork's system prompt may name its own session.
  expect(transcript(requests.at(-1)).slice(0, transcript(resumed).length)).toEqual(transcript(resumed));

  await session.compact();
  expect(JSON.stringify(box.model.sideRequests)).not.toMatch(/CLASSIFIED|ALPHA 1|HAY 1/);
  expectAll(await say("Compacted"));
  await say("Once more");
  assertEachExtendsTheLast(requests.slice(-2));
});

test("with judging off, a script's log is shortened and recalled, and its check is spared", async () => {
  const box = await sandbox({
    config: { mode: "off", dcp: { enabled: true }, tls: { shortenResults: true } },
    settings: WHOLE_OUTPUT,
    files: PROJECT,
    replies: [
      script("npm test", `"BEFORE\\n" + out + "\\nAFTER"`),
      script("npm test", "JSON.stringify({ out })"),
      script("npm test", "out.toUpperCase()"),
      script("cat build.log"),
      bash("npm run -s test"),
      "Seen.",
    ],
  });
  const session = await box.open({ args });
  await session.prompt("Test it");
  const { requests } = box.model;
  const resultIn = (request) => transcript(requests[request]).findLast((line) => line.startsWith("tool: "));
  expect(resultIn(1)).toMatch(/BEFORE\n.*Error \(exit code 1\).*\| TypeError: total is null.*AFTER/s);
  expect(resultIn(1) + resultIn(5)).not.toContain("step 20 ");
  // senpi cuts a line that long itself.
  if (host.name === "pi") expect(resultIn(2)).toMatch(/"out":".*Key lines.*\| TypeError/s);
  expect(resultIn(3)).toContain("STEP 20 ");
  expect(resultIn(4)).toContain("step 20 ");

  const recall = (request) => call("jev_recall", { id: /with id ([\w-]+)/.exec(resultIn(request))[1] });
  box.model.script(recall(1), recall(5), "Done.");
  await session.prompt("Look again");
  for (const request of [7, 8]) expect(resultIn(request)).toContain(LOG.trim());
  assertEachExtendsTheLast(requests);

  box.model.script(script("npm test", "out.slice(0, 3000).toUpperCase()"), "Done.");
  await session.prompt("Run it once more");
  expect(await session.command("/jev prune sweep")).toEqual([expect.stringContaining("Nothing to sweep")]);
});

test("compaction summarises the pruned view, and the request after it is pruned for free", async () => {
  const box = await sandbox({
    files: { "big.txt": lines(900, "BIG"), "a.txt": lines(60, "ALPHA") },
    settings: { compaction: { keepRecentTokens: 3000 } },
    config: { mode: "off", dcp: { enabled: true } },
    replies: [read("big.txt"), "Read.", read("a.txt"), read("a.txt"), bash("echo 1"), bash("echo 2"), "Done."],
  });
  const session = await box.open();
  const records = async () => (await session.entries()).filter(({ customType }) => customType === "jev:prune");
  await session.prompt("Read the big file");
  await session.command("/jev prune sweep");
  await session.prompt("Read the small one");
  await session.compact();
  expect(await records()).toHaveLength(1);
  expect(JSON.stringify(box.model.sideRequests)).toContain("[Pruned (by the user)");
  expect(JSON.stringify(box.model.sideRequests)).not.toContain("BIG 5 ");
  await session.prompt("Go on");
  expect((await records()).slice(1).map(({ data }) => [data.trigger, data.cacheBreak.tokens])).toEqual([["cold", 0]]);
  expect(resultsIn(box.model.requests.at(-1))).toContainEqual(expect.stringContaining("repeated later"));
});
