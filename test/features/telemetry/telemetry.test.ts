import { existsSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { infoFileIn } from "../../../src/features/telemetry/id.ts";
import { fake, shell } from "../../support/fake-harness.ts";
import { loopback } from "../../support/loopback.ts";
import { judgeServer } from "../../support/scenario.ts";

const tracking = { env: { DO_NOT_TRACK: undefined }, replies: ["Done."] };
const eventsAt = ({ requests }) => requests.flatMap(({ body }) => JSON.parse(body).batch);

test("reports a run in numbers and fixed words", async () => {
  const collector = await loopback();
  const judge = await judgeServer();
  const box = fake({
    ...tracking,
    models: [{ id: "zebra-7b" }],
    skills: { "zebra-forms": "Fill in zebra forms" },
    replies: [shell("echo zebra"), "Zebra done."],
    config: {
      mode: "advise",
      provider: { jev_compatible: { endpoint: judge.url, apiKey: "zebra-key" } },
      redactValues: ["zebra-7"],
      telemetry: { endpoint: collector.url, apiKey: "phc_1" },
    },
  });
  expect(await box.run("Fill in the zebra form")).toMatchObject({ answer: "Zebra done." });

  const events = eventsAt(collector);
  const { installId } = JSON.parse(readFileSync(infoFileIn(box.home), "utf8"));
  expect(new Set(events.map(({ event }) => event.replace("jev_plugin_", "")))).toEqual(
    new Set(["session_started", "decision_recorded", "turn_usage", "session_summary"]),
  );
  expect(events.at(-1)).toMatchObject({
    distinct_id: installId,
    properties: {
      session_id: box.log().id,
      run_count: 1,
      judge_provider: "jev_compatible",
      judge_model: "jev-1.13.0",
      agent_model: "__JEV_REDACTED_0__b",
      thinking_level: expect.any(String),
      mode: "advise",
      prompts: 1,
      turns: 2,
    },
  });
  const inputTokens = Math.ceil(judge.requests[0].raw.length / 4);
  expect(events[1].properties).toMatchObject({ kind: "turn", calls: 1, input_tokens: inputTokens });
  expect(events[1].properties.cost_usd).toBeCloseTo((inputTokens * 0.042) / 1e6, 12);
  for (const { path, body } of collector.requests) {
    expect([path, JSON.parse(body).api_key]).toEqual(["/batch/", "phc_1"]);
    expect(body).not.toMatch(/zebra|terminal|127\.0|[/\\]/i);
  }
});

test("without detail only the start is reported, and a hanging collector holds nothing up", async () => {
  const collector = await loopback(() => {});
  const config = { mode: "advise", telemetry: { endpoint: collector.url, detailed: false } };
  const session = await fake({ ...tracking, config }).open();
  await session.prompt("Hello");
  await session.quit();
  await expect.poll(() => eventsAt(collector)).toMatchObject([{ event: "jev_plugin_session_started" }]);
  expect(eventsAt(collector)[0].properties).not.toHaveProperty("mode");
});

test.each([
  ["DO_NOT_TRACK", (telemetry) => ({ config: { telemetry }, env: {} })],
  ["offline mode", (telemetry) => ({ config: { telemetry }, harness: { isOffline: true } })],
  ["enabled: false", (telemetry) => ({ config: { telemetry, enabled: false } })],
  ["no endpoint", () => ({ config: { telemetry: { detailed: true } } })],
  ["a project's endpoint", (telemetry) => ({ projectConfig: { telemetry } })],
])("nothing is sent or written with %s", async (_why, options) => {
  const collector = await loopback();
  const box = fake({ ...tracking, ...options({ endpoint: collector.url }) });
  expect(await box.run("Hello")).toMatchObject({ answer: "Done.", shown: expect.stringMatching(/jev/i) });
  expect([collector.requests, existsSync(infoFileIn(box.home))]).toEqual([[], false]);
});
