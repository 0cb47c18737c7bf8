import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ACT, decisions, picking, priced, setups } from "../../../features/act/setting.ts";
import { host, isOmp, SETTINGS_FILE } from "../../../support/host.ts";
import { sandbox } from "../../../support/real-host.ts";
import { newNotes, toolsIn, transcript } from "../../../support/requests.ts";
import { configFor, FILES, judgeServer } from "../../../support/scenario.ts";
import { bash, call } from "../../../support/scripted-model.ts";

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
  expect(toolsIn(box.model.requests[0])).toContain("read");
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
