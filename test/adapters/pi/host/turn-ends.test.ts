import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CHECKOUT, host } from "../../../support/host.ts";
import { sandbox } from "../../../support/real-host.ts";
import { bash, call } from "../../../support/scripted-model.ts";

/** Writes down each turn twice: as the host ends it, and as `onTurnEnd` does. */
const WITNESS = `
import { writeFileSync } from "node:fs";
import { onTurnEnd } from ${JSON.stringify(join(CHECKOUT, "src/adapters/pi/turn-ends.ts"))};
export default (pi) => {
  const seen = { theirs: [], ours: [], costly: 0 };
  const into = (list) => ({ message, toolResults, entries }) => {
    list.push([message.stopReason, ...toolResults.map(({ toolCallId }) => toolCallId)]);
    // Only the event that pi pays for has entries.
    if (list === seen.ours && entries) seen.costly += 1;
  };
  pi.on("turn_end", into(seen.theirs));
  onTurnEnd(pi, into(seen.ours));
  pi.on("tool_call", ({ toolName }) => (toolName === "write" ? { block: true, reason: "No." } : undefined));
  pi.on("session_shutdown", () => writeFileSync("../turns.json", JSON.stringify(seen)));
};`;

test.runIf(host.name === "pi")("on pi, the turns told from messages are those that the host ends", async () => {
  let release = () => {};
  const steered = new Promise((resolve) => {
    release = resolve;
  });
  const box = await sandbox({
    plugin: false,
    extensions: [WITNESS],
    replies: [
      [bash("true"), bash("false"), call("no_such_tool", {})],
      call("write", { path: "a", content: "" }),
      { text: "First.", until: steered },
      "Second.",
      [bash("touch ../started; sleep 60"), bash("sleep 60")],
    ],
  });
  const session = await box.open();
  const first = session.prompt("Begin");
  await box.model.received(3);
  await session.steer("One more thing");
  release();
  await first;
  const second = session.prompt("Wait");
  await expect.poll(() => readFileSync(join(box.root, "started"), "utf8"), { timeout: 10_000 }).toBe("");
  await session.abort();
  await second;
  await session.quit();

  const { theirs, ours, costly } = JSON.parse(readFileSync(join(box.root, "turns.json"), "utf8"));
  expect(theirs.slice(0, 5).map((turn) => turn.length - 1)).toEqual([3, 1, 0, 0, 2]);
  expect(ours).toEqual(theirs);
  expect(costly).toBe(0);
});
