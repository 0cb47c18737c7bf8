import { expect, test } from "vitest";
import { askHostModel } from "../../../src/adapters/pi/side-model.ts";
import { askSideModel } from "../../../src/runtime/side-model.ts";

const models = ["a/big", "a/small", "b/small", "b/twin", "c/twin", "router/lab/tiny"].map((name) => {
  const [provider, ...id] = name.split("/");
  return { provider, id: id.join("/") };
});
const answers = async () => ({ role: "assistant", content: [{ type: "text", text: "Cause: x" }], stopReason: "stop" });
const ask = (complete, question = {}) =>
  askSideModel(
    {
      askModel: (asked) =>
        askHostModel({ model: models[0], modelRegistry: { getAvailable: () => models, complete } }, asked),
    },
    { instructions: "", text: "log", redact: (text) => text.replaceAll("sesame", "*"), timeoutMs: 50, ...question },
  );

test.each([
  [undefined, { model: "a/big" }],
  ["b/small", { model: "b/small" }],
  ["small", { model: "a/small" }],
  ["lab/tiny", { model: "router/lab/tiny" }],
  ["twin", { reason: '"twin" could be b/twin or c/twin; give the full id' }],
  ["gone", { reason: expect.stringContaining('no model "gone"') }],
])("the id %s gives %j", async (model, outcome) => {
  expect(await ask(answers, { model })).toMatchObject(outcome);
});

test.each([
  ["this host lets no extension ask a model", undefined],
  ["no answer came in 0.05 s", () => new Promise(() => {})],
  ["bad key *", () => Promise.reject(new Error("bad key sesame"))],
  ["a/big: 429", async () => ({ role: "assistant", content: [], stopReason: "error", errorMessage: "429" })],
])("a fault becomes the reason %j", async (reason, complete) => {
  expect(await ask(complete)).toEqual({ ok: false, reason });
});

test("nothing is sent when redaction fails", async () => {
  const sent = [];
  const redact = () => {
    throw new Error("too costly");
  };
  expect((await ask((...request) => sent.push(request), { redact })).ok).toBe(false);
  expect(sent).toEqual([]);
});
