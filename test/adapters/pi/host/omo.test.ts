import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { jev } from "../../../support/cli.ts";
import { commitAll } from "../../../support/git-project.ts";
import { CHECKOUT, host } from "../../../support/host.ts";
import { sandbox } from "../../../support/real-host.ts";
import { textOf } from "../../../support/requests.ts";
import { agreeable, configFor, edit, FILES, judgeServer } from "../../../support/scenario.ts";
import { bash, call } from "../../../support/scripted-model.ts";

const OMO = host.name === "senpi" ? process.env.JEV_TEST_OMO : undefined;
/** With an empty session folder, OmO neither starts its daemons nor kills those that it takes for orphans. */
const OMO_ENV = { OMO_DISABLE_POSTHOG: "1", SENPI_CODING_AGENT_SESSION_DIR: "" };

const CLAIM = "All tests pass.";
const TEST = bash("npm test");
const STALE = "Jev: The reply says that tests pass, but other.js changed after `npm test` last ran.";
const files = {
  ...FILES,
  ".gitignore": "scratch/\n",
  ".omo/omo.json": { categories: { quick: { model: "mock/scripted" } } },
};
const write = (path, content) => call("write", { path, content });
/** An edit that no word of the command shows. */
const hiddenEdit = (text) => `node -e 'require("fs")[process.argv[1]]("other.js", "${text}")' write"File"Sync`;

const cardsIn = (box) => box.entries().flatMap(({ customType, data }) => (customType === "jev:card" ? data.title : []));

/** Gives a function that plays a prompt to its last reply, and then gives the new cards and the footer. */
function player(box, session) {
  return async (prompt, ...replies) => {
    const shown = (await session.entries()).filter(({ customType }) => customType === "jev:card").length;
    const requests = box.model.requests.length + replies.length;
    box.model.script(...replies);
    await session.prompt(prompt);
    await box.model.received(requests);
    while ((await session.send("get_state")).isStreaming) await sleep(20);
    expect(box.model.requests).toHaveLength(requests);
    return [...cardsIn(box).slice(shown), session.footer];
  };
}

async function expectAuditToAgree(box) {
  const { stdout } = await jev(["audit", box.sessionFile(), "--json"], { cwd: box.project, home: box.home });
  expect(JSON.parse(stdout).cards.map(({ title }) => title)).toEqual(cardsIn(box));
}

test.runIf(OMO).each(["before", "after"])("with OmO loaded %s the plugin", { timeout: 180_000 }, async (order) => {
  const judge = await judgeServer(agreeable);
  const [plugin, second] = order === "before" ? [OMO, CHECKOUT] : [CHECKOUT, OMO];
  const box = await sandbox({ plugin, files, env: OMO_ENV, config: configFor(judge) });
  commitAll(box.project);
  const session = await box.open({ args: ["-e", second] });
  const play = player(box, session);

  expect(await play("ulw tidy hooks", edit("fixed 1"), TEST, CLAIM)).toEqual(["Jev: passed"]);
  expect(box.model.requests[0].messages.map(textOf).join("\n")).toMatch(/ultrawork/i);
  expect(new Set(judge.requests.map(({ body }) => body.state.request))).toEqual(new Set(["ulw tidy hooks"]));
  expect([...judge.requests.map(({ raw }) => raw), ...(await session.command("/jev proof"))].join()).not.toMatch(
    /ultrawork/i,
  );

  const task = call("task", { category: "quick", prompt: "Edit the other file" });
  expect(await play("Change both", edit("fixed 2"), TEST, task, write("other.js", "1"), "Edited.", CLAIM)).toEqual([
    STALE,
    "Jev: 2 files unchecked",
  ]);
  expect(
    await play("Change both again", edit("fixed 3"), TEST, task, write("other.js", "2"), TEST, "Edited.", CLAIM),
  ).toEqual(["Jev: 2 files changed, checks unknown"]);

  // A cell's timer stands still during a call, so it waits first.
  const detached = (...commands) =>
    call("eval", {
      language: "js",
      summary: "Test",
      timeout: 1,
      on_timeout: "detach",
      code: `await new Promise((done) => setTimeout(done, 2000));
        for (const command of ${JSON.stringify(commands)}) await tool.bash({ command });`,
    });
  expect(await play("Test late", edit("fixed 4"), detached("npm test"), "Waiting.", CLAIM)).toEqual(["Jev: passed"]);
  expect(await play("Test late, then edit", detached("npm test", hiddenEdit("3")), "Waiting.", CLAIM)).toEqual([
    STALE,
    "Jev: 1 file unchecked",
  ]);
  await expectAuditToAgree(box);
});

/** A `task` whose child edits after the parent's run has ended, and which logs and reports as OmO does. */
const BACKGROUND_TASK = `import { mkdirSync, writeFileSync } from "node:fs";
export default (pi) => {
  let child;
  let count = 0;
  pi.registerTool({
    name: "task", label: "Task", description: "Starts a child",
    parameters: { type: "object", properties: { tools: { type: "string" }, run_in_background: { type: "boolean" } } },
    async execute(_id, { tools }) {
      child = { id: "st_" + ++count, tools: tools.split(" ") };
      return { content: [{ type: "text", text: "Started." }], details: { task_id: child.id, status: "running" } };
    },
  });
  pi.on("agent_settled", () => {
    if (!child) return;
    const { id, tools } = child;
    child = undefined;
    const events = [
      ...tools.map((tool) => ({ type: "tool_execution", payload: { tool } })),
      { type: "transition_applied", payload: { status: "completed" } },
    ];
    writeFileSync("other.js", "exports.by = " + id);
    mkdirSync(".omo/senpi-task/logs", { recursive: true });
    writeFileSync(".omo/senpi-task/logs/" + id + ".jsonl", events.map((event) => JSON.stringify(event)).join("\\n"));
    setTimeout(() => pi.sendUserMessage("task completion name:child id:" + id + " status:completed"));
  });
};`;

// omp has a `task` of its own, and does not say who sent a message.
test.skipIf(host.name === "omp")("sees edits that no call shows, and leaves out scratch work", async () => {
  const config = { mode: "advise", provider: { selected: "local" } };
  const box = await sandbox({ files, config, extensions: [BACKGROUND_TASK] });
  commitAll(box.project);
  const session = await box.open({ args: host.name === "pi" ? ["--tools", "write,bash,codemode,task"] : [] });
  const play = player(box, session);
  const task = (tools) => call("task", { tools, run_in_background: true });

  expect(await play("Mend it", edit("fixed 1"), TEST, write("scratch/try.js", "1"), CLAIM)).toEqual(["Jev: passed"]);
  expect(await play("Hand it over", TEST, task("read edit"), "Waiting.", CLAIM)).toEqual([
    STALE,
    "Jev: 1 file unchecked",
  ]);
  expect(await play("Share the work", task("edit bash"), edit("fixed 2"), "Waiting.", CLAIM)).toEqual([
    "Jev: 2 files changed, checks unknown",
  ]);

  const script = (...commands) => {
    const code = (tools) => `for (const command of ${JSON.stringify(commands)}) await ${tools}.bash({ command });`;
    return host.name === "pi"
      ? call("codemode", { code: code("tools") })
      : call("eval", { language: "js", code: code("tool"), summary: "Run commands" });
  };
  expect(await play("Test, then edit", edit("fixed 3"), script("npm test", hiddenEdit("3")), CLAIM)).toEqual([
    STALE,
    "Jev: 2 files unchecked",
  ]);
  expect(await play("Edit, then test", script(`${hiddenEdit("4")} && npm test`, "node -v"), CLAIM)).toEqual([
    "Jev: passed",
  ]);
  await expectAuditToAgree(box);
});
