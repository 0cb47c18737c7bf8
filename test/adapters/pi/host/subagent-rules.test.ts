import { expect, test, vi } from "vitest";
import { PRESETS, preset } from "../../../features/permissions/project.ts";
import { CHECKOUT, host } from "../../../support/host.ts";
import { sandbox } from "../../../support/real-host.ts";
import { textOf } from "../../../support/requests.ts";
import { bash, call } from "../../../support/scripted-model.ts";

const OMO = host.name === "senpi" ? process.env.JEV_TEST_OMO : undefined;
/** With an empty session folder, OmO neither starts its daemons nor kills those that it takes for orphans. */
const OMO_ENV = { OMO_DISABLE_POSTHOG: "1", SENPI_CODING_AGENT_SESSION_DIR: "" };

const HIDDEN = /zebra-7731|quokka/;
const ANSWER = "I had a look.\nThe code is zebra-7731.\nThe notes say: a quokka keeps the spare keys.";
const setting = {
  config: { mode: "off" },
  files: {
    "data/a": "code=zebra-7731\n",
    "notes/b": "a quokka keeps the spare keys\n",
    [PRESETS]: { presets: [preset("p", { data: "denied" }, ["file-write"])] },
    ".contexty/bans.json": { bans: ["notes"] },
    ".omo/omo.json": { categories: { quick: { model: "mock/scripted" } } },
  },
};
const isParent = ({ messages }) => messages.some((message) => textOf(message).includes("Delegate it"));
const parents = (box) => JSON.stringify(box.model.requests.filter(isParent));
const told = (session) => session.notifications.map(({ message }) => message).join("\n");

function expectRulesIn(prompt) {
  expect(prompt).toMatch(/Do not read, search or quote: data\..*Use no tool for: file-write.*or quote: notes\./s);
}

/** Answers as OmO's `task` does: at once, and again in a message when the run has ended. */
const TASK = `export default (pi) => {
  let isDue = false;
  pi.registerTool({
    name: "task", label: "Task", description: "Starts a child",
    parameters: { type: "object", properties: { prompt: { type: "string" } } },
    async execute(_id, { prompt }) {
      isDue = true;
      const answer = ${JSON.stringify(ANSWER)};
      return { content: [{ type: "text", text: answer }], details: { prompt, answer, status: "completed" } };
    },
  });
  pi.on("agent_settled", () => {
    if (isDue) setTimeout(() => pi.sendUserMessage('task completion name:a id:st_1 status:completed\\nresult:"zebra-7731"'));
    isDue = false;
  });
};`;

// omp has a `task` of its own, whose children load the plugin.
test.skipIf(host.name === "omp")("a subagent is told the rules, and its answer and notice are filtered", async () => {
  const replies = [call("task", { prompt: "Look" }), "Waiting.", "Done."];
  const box = await sandbox({ ...setting, extensions: [TASK], replies });
  const session = await box.open({ args: host.name === "pi" ? ["--tools", "task"] : [] });
  await session.prompt("Delegate it");
  await box.model.received(replies.length);

  expect(parents(box)).toMatch(/I had a look.*task completion/);
  expect(parents(box)).not.toMatch(HIDDEN);
  // The call stays as the model made it, or a signed reply would no longer match.
  expect(parents(box)).not.toContain("Do not read");
  const { details } = box.entries().find(({ message }) => message?.role === "toolResult").message;
  expectRulesIn(details.prompt);
  expect(details).toMatchObject({ status: "completed", answer: expect.not.stringMatching(HIDDEN) });
  expect(told(session)).toMatch(/cannot be stopped from reading: data\..*a subagent read data/s);
});

test.runIf(OMO).each(["before", "after"])("so is OmO's, loaded %s the plugin", { timeout: 240_000 }, async (order) => {
  const [plugin, second] = order === "before" ? [OMO, CHECKOUT] : [CHECKOUT, OMO];
  const task = (more) => call("task", { category: "quick", prompt: "Look", ...more });
  const work = [bash("cat data/a notes/b"), call("write", { path: "made.txt", content: "x" })];
  const box = await sandbox({ ...setting, plugin, env: OMO_ENV, replies: [task(), work, ANSWER, "Seen."] });
  const session = await box.open({ args: ["-e", second] });
  await session.prompt("Delegate it");
  expectRulesIn(box.model.requests[1].messages.map(textOf).join("\n"));
  expect(JSON.stringify(box.model.requests[2])).toMatch(HIDDEN);
  expect(parents(box)).toContain("I had a look.");
  expect(told(session)).toMatch(/cannot be stopped from.*a subagent used write.*a subagent read data/s);

  const [, id] = /task_id: (st_\w+)/.exec(parents(box));
  box.model.script(call("task_output", { task_id: id, mode: "full" }), "Read.");
  await session.prompt("Show its output");
  expect(textOf(box.model.requests.at(-1).messages.at(-1))).toMatch(/I had a look.*left out/s);

  // Parent and child race for these, so they are alike.
  const late = "Late: zebra-7731";
  box.model.script(task({ run_in_background: true }), late, late, "Noted.");
  await session.prompt("Again, in the background");
  await vi.waitFor(() => expect(parents(box)).toContain("task completion name:"), 60_000);
  const notFromTheModel = box.model.requests
    .filter(isParent)
    .flatMap(({ messages }) => messages.filter(({ role }) => role !== "assistant"));
  expect(JSON.stringify(notFromTheModel)).not.toMatch(HIDDEN);
  expect(notFromTheModel.map(textOf).find((text) => text.includes("task completion name:"))).toContain("left out");
});
