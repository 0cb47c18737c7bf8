import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, onTestFinished, test, vi } from "vitest";
import { runStep } from "../../integrations/template/adapter.mjs";
import { scratch } from "../config/scratch.ts";
import { jev } from "../support/cli.ts";

const REQUEST = {
  intent: "run the unit tests",
  capabilities: [
    { id: "tests", name: "Run tests", description: "Run the unit tests of the project", risk: "low" },
    { id: "weather", name: "Weather", description: "Look up tomorrow's forecast", risk: "low" },
  ],
};

const harnessWith = (overrides) => ({
  name: "example",
  approve: vi.fn(async () => true),
  execute: vi.fn(async ({ id }) => `ran ${id}`),
  native: vi.fn(async () => "native"),
  ...overrides,
});

test("over the server that `jev add` configured: success, denial, failure and their receipts, then fail-open", async () => {
  const { cwd, home } = scratch();
  await jev(["add", "generic"], { cwd, home });
  const entry = JSON.parse(readFileSync(join(cwd, ".jev/adapters/generic.json"), "utf8")).mcpServers.jev;
  const client = new Client({ name: "example", version: "1" });
  onTestFinished(() => client.close());
  await client.connect(new StdioClientTransport({ ...entry, cwd, env: { HOME: home, USERPROFILE: home, PATH: "" } }));
  const callTool = (request) => client.callTool(request);

  const done = await runStep(harnessWith({ callTool }), REQUEST);
  expect(done).toMatchObject({ status: "completed", result: "ran tests", receipt: { harness: "example" } });

  const denying = harnessWith({ callTool, approve: async () => false });
  expect(await runStep(denying, REQUEST)).toMatchObject({ status: "native_fallback", reason: "approval_denied" });
  expect(denying.execute).not.toHaveBeenCalled();

  const failing = harnessWith({ callTool, execute: () => Promise.reject(new Error("disk full")) });
  await expect(runStep(failing, REQUEST)).rejects.toThrow("disk full");
  expect(failing.native).not.toHaveBeenCalled();

  const records = readFileSync(join(cwd, ".jev/replay/cases.jsonl"), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(records.map(({ host }) => host?.status ?? "routed")).toEqual([
    "routed",
    "completed",
    "routed",
    "not_started",
    "routed",
    "failed",
  ]);
  expect(records[1].correlation_id).toBe(records[0].correlation_id);

  await client.close();
  expect(await runStep(harnessWith({ callTool }), REQUEST)).toEqual({
    status: "native_fallback",
    reason: "adapter_error",
    result: "native",
  });
});

const answering = (structuredContent) => async () => ({ structuredContent });

test.each([
  ["adapter_error", () => new Promise(() => {})],
  ["adapter_error", async () => ({ isError: true })],
  ["low_confidence", answering({ status: "fallback", selected: "tests", fallback: { type: "low_confidence" } })],
  ["invalid_selection", answering({ status: "selected", selected: "never offered" })],
  ["no_decision", answering({ status: "no_decision", selected: null, fallback: null })],
])("%s hands the step back, with nothing executed", async (reason, callTool) => {
  const harness = harnessWith({ callTool, timeoutMs: 20 });
  expect(await runStep(harness, REQUEST)).toMatchObject({ status: "native_fallback", reason, result: "native" });
  expect(harness.execute).not.toHaveBeenCalled();
});
