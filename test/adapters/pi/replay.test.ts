import fc from "fast-check";
import { expect, test } from "vitest";
import { historyOf } from "../../../src/adapters/pi/history-reader.ts";
import { eventsIn } from "../../../src/transcript/replay.ts";
import { damaged, SEEDED } from "../../faults/arbitraries.ts";
import { bash, FAILED, LOOPING, reply, user } from "../../features/audit/saved.ts";

test("messages of any shape leave the reading of the next request as it would be alone", () => {
  const next = [user("Test it"), ...bash("last", "npm test", FAILED), reply()];
  const alone = eventsIn(historyOf(next));
  expect(alone).toHaveLength(3);
  const property = fc.property(fc.tuple(...LOOPING.map(({ message }) => damaged(message))), (messages) => {
    const events = eventsIn(
      historyOf([...messages.map((message) => ({ type: "message", message })), reply(), ...next]),
    );
    expect(events.slice(-alone.length)).toEqual(alone);
  });
  fc.assert(property, SEEDED);
});
