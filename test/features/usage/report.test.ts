import { expect, test } from "vitest";
import { historyOf } from "../../../src/adapters/pi/history-reader.ts";
import { PI_VOCABULARY } from "../../../src/adapters/pi/vocabulary.ts";
import { defaultConfig } from "../../../src/config/schema.ts";
import { UsageTally } from "../../../src/features/usage/report.ts";
import { bash, FAILED, reply, turn, user, write } from "../audit/saved.ts";

const uses = (tool, path = "a") => turn([`${tool}-${path}`, tool, { path }]);
const idle = ["a", "b", "c"].map((path) => uses("read", path));
const NO_VERDICT = undefined;

test.each([
  ["skills", "skill:pdf", [uses("read", "/s/pdf/SKILL.md")], true],
  ["skills", "skill:pdf", [uses("read", "/s/sql/SKILL.md"), reply()], false],
  ["nextAction", "tool:1:mcp:find", [write("a"), uses("mcp:find")], true],
  ["nextAction", "tool:1:find", [...idle, uses("find")], false],
  ["nextAction", "tool:1:bash", [reply()], false],
  ["nextAction", "tool:1:find", [write("a"), user("Do something else"), uses("find")], NO_VERDICT],
  ["toolDiscovery", "discover:1", [uses("tool_search")], true],
  ["loopDetection", "loop:1:x", [write("a"), bash("again", "npm test", FAILED)], false],
  ["loopDetection", "loop:1:x", [write("a"), bash("again", "npm test"), reply()], true],
  ["loopDetection", "loop:1:x", [write("a")], NO_VERDICT],
  ["resultAssessment", "stall:1:bash:other", idle, true],
  ["completion", "masked:1:test:piped", [bash("again", "npm test")], true],
  ["completion", "masked:1:test:piped", [bash("again", "npm test | tail"), reply()], false],
  ["completion", "proof:1:false:0", [reply()], false],
  ["completion", "proof:1:true:0", [reply()], NO_VERDICT],
])("%#: a note by %s, %s", async (advisor, key, after, followed) => {
  const details = { kind: "note", anchor: "toolResult:0:first", advisor, key, callId: "first" };
  const asEdit = { type: "custom", customType: "jev:edit", data: { ...details, text: "[jev] Look." } };
  const asMessage = { type: "custom_message", customType: "jev:advice", content: "[jev] Look.", details };
  for (const note of [asEdit, asMessage]) {
    const branch = [user("Mend the total"), bash("first", "npm test", FAILED), note, ...after].flat();
    const tally = new UsageTally(defaultConfig(), "/h");
    await tally.add({ cwd: "/p", vocabulary: PI_VOCABULARY, history: () => historyOf(branch) });
    expect(tally.report.advisors[advisor]).toMatchObject({
      notes: 1,
      assessed: followed === NO_VERDICT ? 0 : 1,
      followed: followed ? 1 : 0,
    });
  }
});
