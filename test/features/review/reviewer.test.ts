import fc from "fast-check";
import { expect, test } from "vitest";
import { historyOf } from "../../../src/adapters/pi/history-reader.ts";
import { choiceIn } from "../../../src/features/review/keywords.ts";
import { readModelFindings } from "../../../src/features/review/questions.ts";
import { promptLimit, recentPrompts, recurringReport } from "../../../src/features/review/report.ts";
import { reviewPrompt } from "../../../src/features/review/reviewer.ts";
import { damaged, SEEDED } from "../../faults/arbitraries.ts";

const redact = (text) => text.replaceAll("sesame", "*");
const GOD = { pattern: "god_object", severity: "Warning", why: "Too much.", fix: "Split." };
const json = (...findings) => JSON.stringify({ findings });
const judging = (probability) => ({
  ask: async () => ({ kind: "answered", answers: { architecture_god_object: { type: "noul", probability } } }),
});
const failing = (kind) => ({ ask: async () => ({ kind: "unavailable", fault: { kind } }) });
function reviewers(judge, reply) {
  const sent = [];
  const askModel = async (_instructions, text) => {
    sent.push(text);
    return reply === undefined ? { ok: false, reason: "down" } : { ok: true, text: reply };
  };
  return { judge, redact, askModel, sent, signal: new AbortController().signal };
}

test.each([
  ["a clean verdict asks no model", judging(0.59), json(GOD), { findings: [] }, 0],
  ["the judge sets the severity", judging(0.9), json(GOD), { findings: [{ ...GOD, severity: "Critical" }] }, 1],
  ["a finding needs no explanation", judging(0.6), undefined, { findings: [{ severity: "Advisory" }] }, 1],
  ["the model cannot overrule the judge", judging(0.8), json(), { findings: [{ severity: "Warning" }] }, 1],
  ["with no judge the model reviews", undefined, json(GOD), { findings: [GOD] }, 1],
  ["in an outage too", failing("outage"), json(GOD), { findings: [GOD] }, 1],
  ["but not at shutdown", failing("cancelled"), json(GOD), { kind: "failed" }, 0],
  ["prose is no clean bill", undefined, "Looks fine.", { kind: "failed" }, 1],
])("%s", async (_name, judge, reply, review, asked) => {
  const setup = reviewers(judge, reply);
  expect(await reviewPrompt("open sesame", setup)).toMatchObject(review);
  expect(setup.sent).toEqual(Array(asked).fill("Request 1:\nopen *"));
});

test("a model's answer is read through fences, other spellings, repeats and unknown patterns", () => {
  const loose = { pattern: "God Object", severity: "CRITICAL", why: "\u001b[2Jsesame\nx", fix: 3 };
  expect(
    readModelFindings(`Here:\n\`\`\`json\n${json(GOD, loose, { pattern: "slow" }, null)}\n\`\`\``, 1, redact),
  ).toEqual([[{ pattern: "god_object", severity: "Critical", why: "* x" }]]);
});

test.each([
  ["keep", ["keep", " OK. ", "유지", "적용", "진행", "계속", "오케이"]],
  ["revert", ["Revert", "rollback", "undo!", "되돌리기", "되돌리기".normalize("NFD"), "되돌려", "취소"]],
  [undefined, ["", "revert the last commit", "keep going", "revert?", "되돌리기 기능을 추가해 줘"]],
])("the choice %s", (choice, words) => {
  expect(words.map(choiceIn)).toEqual(words.map(() => choice));
});

test("the report counts a fork's prompts once, skips go-aheads, and says what it could not review", async () => {
  const said = (content, timestamp) => ({ type: "message", timestamp, message: { role: "user", content } });
  async function* branches() {
    yield () => historyOf([said("one class", 1), said("continue", 2), said("one class", 3), said("fix typo", 4)]);
    yield () => historyOf([said("older sesame", 0), said("one class", 1)]);
  }
  const prompts = await recentPrompts(branches(), 20);
  expect(prompts.map(({ text }) => text)).toEqual(["fix typo", "one class", "one class", "older sesame"]);
  expect(await recentPrompts(branches(), 1)).toHaveLength(1);
  const reply = json({ ...GOD, request: 2 }, { ...GOD, request: 3, severity: "Critical" });
  expect(await recurringReport(prompts, reviewers(undefined, reply))).toEqual([
    "Architecture review of the last 4 prompts: 4 reviewed, 3 with findings.",
    "god object: 3 prompts (1 Critical, 2 Warning)",
    '  "one class"',
    '  "older *"',
    "  Fix: Split.",
  ]);
  const down = reviewers(undefined, undefined);
  const many = Array.from({ length: 30 }, (_, index) => ({ text: `p${index}`, findings: undefined }));
  expect((await recurringReport(many, down)).at(-1)).toBe("30 prompts not reviewed: down.");
  expect(down.sent).toHaveLength(1);
  expect([undefined, 0, 30, 1e9].map(promptLimit)).toEqual([20, 5, 30, 100]);
});

test("a model's findings of any shape give known patterns, once each, or no reading", () => {
  const property = fc.property(damaged({ findings: [GOD, GOD] }), (reply) => {
    const [findings] = readModelFindings(`Here: ${JSON.stringify(reply)}.`, 1, redact) ?? [[]];
    expect([[], ["god_object"]]).toContainEqual(findings.map(({ pattern }) => pattern));
  });
  fc.assert(property, { ...SEEDED, examples: [[{ findings: [{ ...GOD, pattern: { toString: 1 } }] }]] });
});
