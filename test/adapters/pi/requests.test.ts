import { expect, test } from "vitest";
import { anchorOf } from "../../../src/adapters/pi/messages.ts";
import { Requests } from "../../../src/adapters/pi/requests.ts";
import { stubOf } from "../../../src/transcript/edits.ts";

const system = { role: "system", timestamp: 0, content: "" };
const result = { role: "toolResult", timestamp: 1, toolCallId: "c", content: "SECRET" };

function requestsOn(isPi) {
  const store = { branch: () => [{ type: "message", message: system }] };
  const edits = { active: [stubOf(anchorOf(result), "ban", { text: "banned" })] };
  return new Requests({ edits }, { isPi, store, thinking: { settle() {}, applyTo: (view) => view } });
}

test("pi's request is edited once its system messages are in it", () => {
  const requests = requestsOn(true);
  expect(requests.onContext([result])).toBeUndefined();
  expect(requests.onContextWithSystem([system, result]).messages[1].content[0].text).toBe("banned");
});

test("another host, which has no such event, still edits a session that pi saved", () => {
  expect(requestsOn(false).onContext([result]).messages[0].content[0].text).toBe("banned");
});
