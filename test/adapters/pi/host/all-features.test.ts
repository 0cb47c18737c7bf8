import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { GUARDED, PRESETS } from "../../../features/permissions/project.ts";
import { lines } from "../../../features/prune/history.ts";
import { gitInit } from "../../../features/search/judges.ts";
import { jev } from "../../../support/cli.ts";
import { CHECKOUT, host, isOmp } from "../../../support/host.ts";
import { sandbox } from "../../../support/real-host.ts";
import { assertEachExtendsTheLast, notesIn, toolsIn, transcript } from "../../../support/requests.ts";
import { agreeable, configFor, edit, FILES, judgeServer, KEY, SKILLS } from "../../../support/scenario.ts";
import { bash, call } from "../../../support/scripted-model.ts";

/** All but the switches of model, thinking level and tools, which code search rules out. controls.test.ts has those. */
const EVERYTHING = {
  mode: "act",
  decisions: { toolPreflight: true, completionFollowUp: true },
  display: { decisions: true },
  includeToolOutput: true,
  includeToolErrors: true,
  skillRerank: true,
  experimentalCodeSearch: true,
  dcp: { enabled: true },
  tls: { shortenResults: true },
  aasm: { mode: "active" },
};

const PROJECT = {
  ...FILES,
  [PRESETS]: { version: 1, presets: [{ ...GUARDED, name: "open", folderPermissions: [] }, GUARDED] },
  "build.sh": "cat build.log",
  "build.log": `${lines(200, "step")}\nwarning: total is unused\n${lines(200, "later")}\n`,
  "old.txt": lines(60, "STALE"),
  "pinned.txt": "PINNED_TEXT\n",
  "banned.txt": "CLASSIFIED\n",
  "private/a": "CLASSIFIED\n",
  "src/invoice.js": "function sumInvoice() {}\n",
};

/** Commands for what RPC lacks, and a tool that runs a second session in this process, as omp's `task` does. */
const EXTENSION = `import * as sdk from "@earendil-works/pi-coding-agent";
export default (pi) => {
  pi.registerCommand("again", { handler: (_, ctx) => ctx.reload() });
  pi.registerCommand("back", { handler: async (_, ctx) => {
    const prompt = ctx.sessionManager.getBranch().findLast((entry) => entry.message?.role === "user");
    await ctx.navigateTree(prompt.id, { summarize: false });
  } });
  pi.registerTool({ name: "subagent", label: "s", description: "Delegate", parameters: { type: "object", properties: { task: { type: "string" } } },
    async execute(_id, { task }, _signal, _update, { cwd, model }) {
      const resourceLoader = new sdk.DefaultResourceLoader({ cwd, agentDir: sdk.getAgentDir(), additionalExtensionPaths: [${JSON.stringify(CHECKOUT)}] });
      await resourceLoader.reload();
      const { session } = await sdk.createAgentSession({ cwd, model, resourceLoader, sessionManager: sdk.SessionManager.inMemory(cwd) });
      await session.bindExtensions({});
      await session.prompt(task);
      await session.extensionRunner.emit({ type: "session_shutdown" });
      session.dispose();
      return { content: [{ type: "text", text: "Delegated." }] };
    } });
};`;

const args =
  host.name === "pi" ? ["--tools", "read,write,bash,codemode,compress,jev_recall,jev_code_search,subagent"] : [];
const read = (path) => call("read", { path });
const has = (text) => expect.stringContaining(text);

/** A script that calls one tool and prints its result or its refusal. */
function inScript(tool, input) {
  const code = (tools) => `console.log(JSON.stringify(await ${tools}.${tool}(${JSON.stringify(input)}).catch(String)))`;
  return host.name === "pi"
    ? call("codemode", { code: code("tools") })
    : call("eval", { language: "js", summary: "Run", code: code("tool") });
}

/** senpi gives a `gpt-*` model `apply_patch` in place of `write`. */
function change(from, to) {
  const input = `*** Begin Patch\n*** Update File: total.js\n@@\n-// ${from}\n+// ${to}\n*** End Patch`;
  return ["pi", "omp"].includes(host.name) ? edit(to) : call("apply_patch", { input });
}

function strict(request) {
  const { pending_call: pending, ...state } = request.body.state;
  const objections = {
    outside_request: Number(pending?.programs === "rm"),
    architecture_god_object: Number(JSON.stringify(state).includes("GOD")),
  };
  return { answers: { ...agreeable(request).answers, ...objections } };
}

test("every feature holds through subagents, an abort, a reload, a move in the tree, a fork and compaction", async () => {
  const judge = await judgeServer(strict);
  const box = await sandbox({
    modelId: "gpt-5.5",
    files: PROJECT,
    skills: SKILLS,
    config: configFor(judge, EVERYTHING),
    extensions: [EXTENSION],
    settings: { compaction: { keepRecentTokens: 1 }, async: { enabled: false }, task: { batch: false } },
  });
  gitInit(box.project);
  const { requests, sideRequests } = box.model;
  const session = await box.open({ args });
  const seen = () => transcript(requests.at(-1)).join("\n");
  const results = (request = requests.at(-1)) => transcript(request).filter((line) => line.startsWith("tool: "));
  const shown = () => session.notifications.map(({ message }) => message).join("\n");
  const soon = (read) => expect.poll(read, { timeout: 20_000, interval: 10 });
  /** Plays a run, which must take exactly these turns, and resolves to its requests. */
  async function say(prompt, ...replies) {
    const from = requests.length;
    box.model.script(...replies);
    await session.prompt(prompt);
    expect(requests.length - from).toBe(replies.length);
    return requests.slice(from);
  }
  function expectTheUsersWishes() {
    expect(seen().split("PINNED_TEXT")).toHaveLength(2);
    expect(seen()).not.toContain("STALE 1");
  }

  expect(session.notifications.filter(({ level }) => level !== "info")).toEqual([]);

  // The gate, search and shortening, directly and from a script.
  await session.command("/jev permissions switch guarded");
  await session.command("/jev context add @pinned.txt");
  await session.command("/jev ban @banned.txt");
  const opening = await say(
    "Look around, as in pdf-forms",
    read("banned.txt"),
    inScript("bash", { command: "cat private/a" }),
    inScript("bash", { command: "rm check.sh" }),
    inScript("jev_code_search", { query: "sum invoice" }),
    bash("sh build.sh"),
    read("old.txt"),
    { text: "Seen.", usage: { input: 1000, output: 5, cached: 900 } },
  );
  expect(notesIn(opening[0])).toEqual(expect.arrayContaining([has('"pdf-forms" skill'), has("PINNED_TEXT")]));
  expect(results()).toEqual([
    has("which the user banned"),
    has("denies private"),
    has("outside the user's request"),
    has("src/invoice.js:1-1"),
    expect.stringMatching(/Key lines.*total is unused/s),
    has("STALE 1"),
  ]);
  expect(existsSync(join(box.project, "check.sh"))).toBe(true);
  assertEachExtendsTheLast(opening);
  expect(JSON.stringify(await session.entries())).toContain("step 20 ");
  const report = (await session.command("/jev report")).at(-1);
  expect(report).toMatch(/hit rate: [1-9][\d.]*%/);
  const { stdout } = await jev(["report", box.sessionFile()], { cwd: box.project, home: box.home });
  expect(stdout.trim().split("\n").slice(1)).toEqual(report.split("\n").slice(1));
  expect(await session.command("/jev why")).toContainEqual(has('skills: said: "The "pdf-forms"'));
  await session.command("/jev prune sweep 1");
  await session.command("/jev log echo 'error: refused'; exit 4");
  await soon(shown).toMatch(/Error \(exit code 4\).*Explained by mock\/gpt-5.5\nA scripted summary/s);

  // A second session in this process fails the same way, in the middle of a loop. Neither counts the other's failures.
  const test = inScript("bash", { command: "npm test" });
  const task = "Run the tests, as in sql-migrations";
  const run = await say(
    "Mend the total",
    ...[change("draft", "one"), test, change("one", "two"), test],
    call(isOmp ? "task" : "subagent", { task }),
    ...[[bash("npm test"), read("private/b")], isOmp ? call("yield", { data: "They fail." }) : "They fail."],
    ...[change("two", "three"), test, change("three", "fixed"), test, "Done."],
  );
  const second = run.splice(5, 2);
  const loops = (request) => notesIn(request).filter((note) => /loop.*failed 3 times/.test(note)).length;
  expect(run.map(loops)).toEqual([0, 0, 0, 0, 0, 0, 0, 1, 1, 1]);
  expect(second.map(loops)).toEqual([0, 0]);
  expect(notesIn(second[0])).toContainEqual(has('"sql-migrations" skill'));
  expect(notesIn(run.at(-1)).at(-1)).toMatch(/evidence.*`npm test`/);
  expect(seen()).not.toContain('"sql-migrations" skill');
  // Only omp marks it as a subagent, which keeps its parent's preset.
  if (isOmp) expect(results(second[1])).toContainEqual(has("denies private"));
  if (isOmp) expect(toolsIn(second[0])).not.toContain("compress");
  expectTheUsersWishes();

  // An abort, then a reload. Each request still extends the one before.
  box.model.script({ delayMs: 600_000 });
  const thinking = session.prompt("Think");
  await box.model.received(requests.length + 1);
  expect(await session.command("/jev verify")).toContainEqual(has("still running"));
  await Promise.all([thinking, session.abort()]);
  await session.command("/again");
  const reloaded = await say("Show the environment", bash("printenv JEV_ACPM_PARENT"), "Shown.");
  const [, bequest] = /^tool: (.*)/.exec(results().at(-1));
  assertEachExtendsTheLast([...run, ...reloaded]);

  // A review's objection, and a revert of the files and the conversation.
  await say("One GOD class", change("fixed", "fixed by one class"), test, "Built.");
  await soon(shown).toContain("rewinds the conversation and takes back total.js");
  await session.command("/jev review revert");
  expect(readFileSync(join(box.project, "total.js"), "utf8")).toBe("// fixed\n");

  // A hint leaves with its branch, and may then be given again.
  const hints = () => notesIn(requests.at(-1)).filter((note) => note.includes('"release-notes" skill'));
  await say("Use release-notes", "Used.");
  await session.command("/back");
  assertEachExtendsTheLast([...reloaded, ...(await say("Never mind", "Fine."))]);
  expect(hints()).toEqual([]);
  expect(seen()).not.toContain("GOD");
  await session.fork();
  await say("Use release-notes after all", read("private/a"), read("banned.txt"), "Used.");
  expect(hints()).toHaveLength(1);
  expect(results().slice(-2)).toEqual([has("denies private"), has("which the user banned")]);
  expectTheUsersWishes();

  await session.compact();
  const compacted = await say("Go on with something", read("banned.txt"), "Going.");
  expect(results().at(-1)).toContain("which the user banned");
  assertEachExtendsTheLast(compacted);
  expectTheUsersWishes();

  // A subagent's process keeps its parent's preset, and gets neither a review nor the tools that need a user.
  Object.assign(box.env, { JEV_ACPM_PARENT: bequest, OMO_SENPI_TASK_RPC_CHILD: "1" });
  // omp's shell keeps the environment that it started with, which names the first preset.
  if (isOmp) box.env.JEV_ACPM_PARENT = bequest.replace('"open"', '"guarded"');
  box.model.script(read("private/a"), "Refused.");
  const child = await box.run("One GOD class", { args });
  expect(child).toMatchObject({ exitCode: 0, answer: "Refused." });
  expect(results()).toEqual([has("denies private")]);
  expect(toolsIn(requests.at(-1))).not.toContain("compress");
  expect(child.stderr).not.toContain("god object");

  expect((await session.command("/jev report")).join()).toContain("Preflight: 1 of");
  expect(await session.quit()).toBe(0);
  const sent = judge.requests.map(({ raw }) => raw);
  expect(JSON.stringify([requests, sideRequests, sent, session.events])).not.toMatch(new RegExp(`CLASSIFIED|${KEY}`));
  expect(JSON.stringify(sideRequests)).not.toContain("STALE 1");
  expect(shown() + session.stderr + child.stderr).not.toMatch(/internal error|could not start|The judge at/);
}, 180_000);
