import { expect, test } from "vitest";
import { historyOf } from "../../../src/adapters/pi/history-reader.ts";
import { PI_VOCABULARY } from "../../../src/adapters/pi/vocabulary.ts";
import { Evidence } from "../../../src/evidence/record.ts";
import { feedbackSchema, shadowReport, summariseFeedback } from "../../../src/features/shadow/feedback.ts";
import { ShadowLog } from "../../../src/features/shadow/log.ts";
import { eventsIn } from "../../../src/transcript/replay.ts";
import { fake, shell } from "../../support/fake-harness.ts";
import { SKILLS } from "../../support/scenario.ts";
import { bash, FAILED, reply, turn, user, write } from "../audit/saved.ts";

function play(...entries) {
  const evidence = new Evidence({
    place: { cwd: "/p", home: "/h", vocabulary: PI_VOCABULARY },
    checkPatterns: [],
    countsBehavior: false,
  });
  const cards = [];
  const log = new ShadowLog(evidence, (card) => cards.push(card));
  for (const event of eventsIn(historyOf([user("Mend the total"), ...entries.flat()]))) {
    evidence.apply(event);
    log.observe(event);
  }
  return { log, cards };
}

test.each([
  ["a pick that was used", "bash", bash("a", "npm test"), { followed: true, succeeded: true, checkSucceeded: true }],
  ["a pick that was not", "read", write("a"), { followed: false, succeeded: undefined, firstTool: "write" }],
  [
    "only the first result",
    "bash",
    turn(["a", "read", { path: "a" }], ["b", "bash", { command: "x" }, FAILED], ["c", "bash", { command: "y" }]),
    { followed: true, succeeded: false, firstTool: "read", toolCalls: 3, checkSucceeded: false },
  ],
  [
    "a job still running",
    "bash",
    bash("a", "npm test", "Command is still running"),
    { followed: true, succeeded: undefined },
  ],
  ["a reply", "bash", reply(), { followed: false, firstTool: undefined, toolCalls: 0 }],
])("%s", (_name, tool, entries, expected) => {
  const { log, cards } = play(entries);
  log.addPicks(0, { tool });
  expect(cards).toMatchObject([{ turnIndex: 0, recommended: tool, ...expected }]);
});

test("late answers, in any order or never, count against the turns that they were asked for", () => {
  const { log, cards } = play(bash("a", "x", FAILED), bash("b", "y", FAILED), write("c"), bash("d", "x", FAILED));
  log.addPicks(2, { tool: "write" });
  log.addPicks(0, { tool: "write" });
  log.close();
  log.close();
  expect(cards.map((card) => [card.turnIndex, card.recommended, card.followed, card.repeatedErrors])).toEqual([
    [2, "write", true, 0],
    [0, "write", false, 0],
    [1, undefined, false, 1],
    [3, undefined, false, 0],
  ]);
});

test("the report counts the earlier plugin's entries, and explains itself", () => {
  const turns = [
    { recommended: "bash", followed: true, succeeded: true, firstTool: "read", checkSucceeded: true },
    { recommended: "bash", followed: true, succeeded: false, firstTool: "bash", repeatedErrors: 2 },
    { recommended: "read", followed: false },
    { followed: false, firstTool: "bash", checkSucceeded: true, repeatedErrors: 1 },
  ].map((data) => feedbackSchema.parse({ turnIndex: 0, ...data }));
  expect(summariseFeedback(turns)).toMatchObject({
    recommendations: 3,
    used: 2,
    firstResultSuccesses: 1,
    checksPassedAfterFollowing: 1,
    firstToolDiffered: 1,
    consecutiveErrorCalls: 3,
  });
  expect(shadowReport(turns, undefined).at(-1)).toMatch(/observations, not causal/);
  expect(shadowReport(turns.slice(3), "It is off.")).toContain("No tool was recommended. It is off.");
});

test("every turn is saved, and only one with a pick is drawn", async () => {
  const config = { mode: "shadow", provider: { selected: "local" } };
  const box = fake({ config, skills: SKILLS, replies: [shell("true"), shell("pwd"), "Done."] });
  const session = await box.open();
  await session.prompt("Fill in and flatten this PDF form, as in pdf-forms");
  await expect.poll(() => box.saved("jev:feedback"), { timeout: 10_000 }).toHaveLength(3);
  expect(session.notifications.slice(1)).toEqual([{ level: "info", message: expect.stringContaining("pdf-forms") }]);
});
