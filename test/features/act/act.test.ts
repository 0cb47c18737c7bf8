import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { host, isOmp, SETTINGS_FILE } from "../../support/host.ts";
import { sandbox } from "../../support/real-host.ts";
import { assertEachExtendsTheLast, newNotes, transcript } from "../../support/requests.ts";
import { configFor, edit, FILES, judgeServer } from "../../support/scenario.ts";
import { bash, call } from "../../support/scripted-model.ts";

const priced = (id, input) => ({
  id,
  reasoning: true,
  cost: { input, output: input * 5, cacheRead: input / 10, cacheWrite: input * 1.25 },
});
const HOST = {
  models: [priced("large", 5), priced("small", 1)],
  settings: { defaultProvider: "mock", defaultModel: "large", defaultThinkingLevel: "high" },
  extensions: [
    `export default (pi) => {
      const execute = async () => ({ content: [{ type: "text", text: "ok" }] });
      pi.registerTool({ name: "browser", label: "b", description: "Open a page", parameters: { type: "object", properties: {} }, execute });
      pi.on("session_start", () => pi.setActiveTools(pi.getActiveTools().filter((name) => name !== "browser")));
    };`,
  ],
};
const ACT = {
  mode: "act",
  decisions: { toolActivation: true, toolPreflight: true, modelRouting: true, thinkingLevel: true },
  models: ["mock/large", "mock/small", "absent/model"],
  activatableTools: ["browser"],
};
const PICKS = { model: "mock/small", thinking: "low", activate: "browser" };

const picking = ({ body }) => ({
  answers: { ...PICKS, outside_request: Number(JSON.stringify(body.state).includes('"programs":"rm"')) },
});
const decisions = (box, kind) =>
  box.entries().flatMap(({ customType, data }) => (customType === "jev:decision" && data.kind === kind ? [data] : []));
const toolsOf = ({ tools }) => tools.map((tool) => tool.function.name);
const setups = (box) =>
  box.model.requests.map((sent) => `${sent.model} ${sent.reasoning_effort} ${toolsOf(sent).includes("browser")}`);

test("act switches after one call, saves no default, yields to the user, and records the cost", async () => {
  const judge = await judgeServer(picking);
  const box = await sandbox({ ...HOST, config: configFor(judge, ACT), replies: ["One.", "Two.", "Three."] });
  const session = await box.open();
  const settings = () => readFileSync(join(box.home, SETTINGS_FILE), "utf8");
  const saved = settings();
  await session.prompt("Fix a typo");
  expect(judge.requests).toHaveLength(1);
  expect(judge.requests[0].raw).not.toContain("absent/model");

  await session.send("get_state");
  expect(settings()).toBe(saved);
  await session.send("set_model", { provider: "mock", modelId: "large" });
  await session.send("set_thinking_level", { level: "medium" });
  await session.prompt("Fix another");
  await session.prompt("Fix a third");

  expect(setups(box)).toEqual(["small low true", "large medium true", "small low true"]);
  expect(toolsOf(box.model.requests[0])).toContain("read");
  const [first, second] = decisions(box, "switch");
  expect(first).toMatchObject({ model: "mock/small", activatedTools: ["browser"], cacheBreak: { estimatedCost: 0 } });
  expect(second.cacheBreak.tokens).toBeGreaterThan(0);
  expect(second.cacheBreak.estimatedCost).toBeCloseTo((second.cacheBreak.tokens * (1.25 - 0.5)) / 1e6, 9);
});

test("flags are the user's choice, and preflight blocks a direct and a nested call", async () => {
  const judge = await judgeServer(picking);
  const nested =
    host.name === "pi"
      ? call("codemode", { code: 'await tools.bash({ command: "rm check.sh" })' })
      : call("eval", { language: "js", code: 'await tool.bash({ command: "rm check.sh" })', summary: "s" });
  const box = await sandbox({
    ...HOST,
    files: FILES,
    config: configFor(judge, { ...ACT, activatableTools: [] }),
    replies: [call("read", { path: "total.js" }), bash("rm total.js"), nested, bash("touch made.txt"), "Done."],
  });
  const tools = host.name === "pi" ? ["--tools", "read,bash,codemode"] : [];
  await box.run("Make made.txt", { args: ["--model", "mock/large", "--thinking", "medium", ...tools] });

  expect([...new Set(setups(box))]).toEqual(["large medium false"]);
  expect(["total.js", "check.sh", "made.txt"].filter((name) => !existsSync(join(box.project, name)))).toEqual([]);
  expect(transcript(box.model.requests[2]).join()).toContain("outside the user's request");
  expect(newNotes(box.model.requests).join()).not.toContain("test a different cause");
  expect(decisions(box, "preflight").map(({ blocked }) => blocked)).toEqual([true, false, true, false]);
});

test("shadow records every pick and changes nothing", async () => {
  const judge = await judgeServer(picking);
  const box = await sandbox({ ...HOST, files: FILES, config: configFor(judge, { ...ACT, mode: "shadow" }) });
  box.model.script(bash("rm total.js"), "Done.");
  const session = await box.open();
  await session.prompt("Fix a typo");
  await vi.waitFor(() => {
    const findings = { model: "mock/small", thinkingLevel: "low", activateTool: "browser" };
    expect(decisions(box, "turn")).toContainEqual(expect.objectContaining(findings));
    expect(decisions(box, "preflight")).toMatchObject([{ tool: "bash", blocked: true, mode: "shadow" }]);
  }, 10_000);
  expect(setups(box)).toEqual(["large high false", "large high false"]);
  expect(existsSync(join(box.project, "total.js"))).toBe(false);
});

test("a late answer changes nothing, and a call to a listed tool activates it after the turn", async () => {
  const judge = await judgeServer((request) => box.model.received(1).then(() => picking(request)));
  const config = { ...ACT, decisions: { ...ACT.decisions, toolPreflight: false }, limits: { timeoutMs: 100 } };
  const box = await sandbox({
    ...HOST,
    config: configFor(judge, config),
    replies: [{ calls: [bash("true")], delayMs: 500 }, call("browser", {}), "One.", "Two."],
  });
  await box.run(["Fix a typo", "continue"]);
  // omp does not hold a request for the end of the turn before it.
  const third = isOmp ? expect.stringContaining("large high") : "large high true";
  expect(setups(box)).toEqual(["large high false", "large high false", third, "large high true"]);
});

test("one follow-up asks for a check, and a resume brings no second for the same edits", async () => {
  const box = await sandbox({
    files: FILES,
    config: { mode: "act", provider: { selected: "local" }, decisions: { completionFollowUp: true } },
    replies: [
      edit("draft 2"),
      "Done.",
      "It needs none.",
      "Still done.",
      edit("fixed"),
      "Done.",
      bash("npm test"),
      "Ok.",
    ],
  });
  await box.run("Mend the total");
  await box.run(["continue", "Mend it again"], { resume: true });

  const asked = newNotes(box.model.requests).map((notes) => notes.join().includes("No passed check covers total.js"));
  expect(asked).toEqual([false, false, true, false, false, false, true, false]);
  assertEachExtendsTheLast(box.model.requests.slice(0, 3));
});

test("with no judge, the start says that every call will be blocked", async () => {
  const box = await sandbox({
    config: { ...ACT, provider: { selected: "local" }, preflightOnError: "block" },
    replies: [bash("touch made.txt"), "Done."],
  });
  const { stderr } = await box.run("Make made.txt");
  expect(stderr).toContain("every tool call but a plain read will be blocked");
  expect(existsSync(join(box.project, "made.txt"))).toBe(false);
});
