import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Telemetry } from "../../../src/features/telemetry/events.ts";
import { countRun, infoFileIn } from "../../../src/features/telemetry/id.ts";
import { MAX_QUEUED, TelemetryQueue } from "../../../src/features/telemetry/queue.ts";
import { loopback } from "../../support/loopback.ts";
import { put, scratchFolder } from "../update/registry.ts";

function recorded(act, facts = {}, detailed = true) {
  const sent = [];
  const all = { sessionId: "s", mode: "act", judge: { kind: "local" }, ...facts };
  act(new Telemetry({ detailed, facts: () => all, redact: (text) => text, send: (event) => sent.push(event) }));
  return sent.map(({ properties }) => properties);
}

test.each([
  ["anthropic/claude-x.1:free", "anthropic/claude-x.1:free"],
  ["/home/kim/model", "custom"],
  ["~/model", "custom"],
  ["C:/models/one", "custom"],
  ["models/private.gguf", "custom"],
  ["my own model", "custom"],
])("model %s is sent as %s", (agentModel, sent) => {
  expect(recorded((events) => events.started(), { agentModel })).toMatchObject([{ agent_model: sent }]);
});

test("no text of a decision, an exchange or a session reaches an event", () => {
  const property = fc.property(fc.string(), (tail) => {
    const text = `zebra${tail}`;
    const act = (events) => {
      events.exchanged({ model: text, endpoint: text, body: text, fault: { kind: "key", message: text } });
      const verdict = { kind: "note", note: { text }, findings: { skill: text } };
      events.decided({ verdicts: new Map([[{ id: "skills" }, verdict]]) });
      events.acted({ kind: "preflight", blocked: true, tool: text });
      events.acted({ kind: "switch", model: text, activatedTools: [text] });
      events.turnEnded();
      events.ended();
    };
    const sent = recorded(act, { sessionId: text, thinkingLevel: text });
    expect(sent).toMatchObject([
      { outcome: "note" },
      { outcome: "blocked" },
      { kind: "switch" },
      { failed_calls: 1 },
      { decisions: 3 },
    ]);
    expect(JSON.stringify(sent)).not.toContain("zebra");
    expect(recorded(act, {}, false)).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});

test("runs are counted under one id, and the file keeps whatever else it holds", async () => {
  const home = scratchFolder();
  put(infoFileIn(home), '\uFEFF// mine\r\n{ "other": 1, }\r\n');
  const senders = await Promise.all([countRun(home), countRun(home), countRun(home)]);
  expect(senders.map(({ runCount }) => runCount).sort()).toEqual([1, 2, 3]);
  expect(new Set(senders.map(({ installId }) => installId)).size).toBe(1);
  expect(readFileSync(infoFileIn(home), "utf8")).toMatch(/\/\/ mine[\s\S]*"other": 1/);

  put(infoFileIn(home), "{broken");
  await expect(countRun(home)).rejects.toThrow("mend or delete it");
  expect(readFileSync(infoFileIn(home), "utf8")).toBe("{broken");
});

test.each(["/ph", "/ph/", "/ph/batch", "/ph/batch/"])("the queue is bounded, and posts below %s", async (path) => {
  const collector = await loopback((response) => response.writeHead(307, { location: "/elsewhere" }).end());
  const queue = new TelemetryQueue(collector.url + path, "", Promise.resolve({ installId: "i", runCount: 1 }));
  for (let count = 0; count < 2 * MAX_QUEUED; count++) queue.add({ event: "e", properties: {} });
  await expect.poll(() => collector.requests, { timeout: 5000 }).not.toEqual([]);
  await queue.close();
  expect(collector.requests.map(({ path, body }) => [path, JSON.parse(body).batch.length])).toEqual([
    ["/ph/batch/", MAX_QUEUED],
  ]);
});
