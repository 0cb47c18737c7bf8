import { expect, test } from "vitest";
import { historyOf } from "../../../src/adapters/pi/history-reader.ts";
import { eventsIn } from "../../../src/transcript/replay.ts";

const saved = (message) => ({ type: "message", message: { timestamp: 1, ...message } });
const asked = saved({ role: "assistant", content: [{ type: "toolCall", id: "a", name: "bash", arguments: {} }] });
const failed = saved({ role: "toolResult", toolCallId: "a", toolName: "bash", content: "Not now.", isError: true });
const refusal = { type: "custom", customType: "jev:refused", data: { toolCallId: "a" } };

test.each([
  ["after its call, as on pi", [asked, refusal, failed]],
  ["before its call, as on omp", [refusal, asked, failed]],
])("a refusal that is saved %s marks that call, and no later one with its id", (_, entries) => {
  const turns = eventsIn(historyOf([...entries, asked, failed]));
  expect(turns.map(({ calls }) => calls[0].outcome.status)).toEqual(["refused", "failed"]);
});
