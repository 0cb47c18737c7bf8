import fc from "fast-check";
import { expect, test } from "vitest";
import { contextTokens, isEarlyCompaction } from "../../../src/adapters/pi/context-size.ts";
import { anchorOf } from "../../../src/adapters/pi/messages.ts";
import { hasBoundThinking } from "../../../src/adapters/pi/signed-thinking.ts";
import { Thinking } from "../../../src/adapters/pi/thinking.ts";
import { render } from "../../../src/adapters/pi/view.ts";
import { digest } from "../../../src/lib/text/digest.ts";
import { EDIT_ENTRY, editsIn, inForce, stubOf } from "../../../src/transcript/edits.ts";

const digestOf = (messages) => digest(JSON.stringify(messages));
const ANTHROPIC = "anthropic-messages";

test.each([
  [true, ANTHROPIC, "claude-fable-5-1"],
  [true, "openai-completions", "anthropic/claude-opus-5.5:batch"],
  [true, "bedrock-converse-stream", "eu.anthropic.claude-haiku-6-20270101-v1:0"],
  [true, ANTHROPIC, "our-gateway-default"],
  [true, ANTHROPIC, "opus"],
  [false, ANTHROPIC, "claude-fable-5"],
  [false, ANTHROPIC, "claude-sonnet-4-20250514"],
  [false, ANTHROPIC, "claude-3-7-sonnet-20250219"],
  [false, ANTHROPIC, "kimi-for-coding"],
  [false, "openai-responses", "gpt-6.2"],
])("thinking is bound: %s for %s, %s", (bound, api, model) => {
  expect(hasBoundThinking({ role: "assistant", api, model, content: [{ type: "thinking" }] })).toBe(bound);
});

const kinds = fc.constantFrom("none", "none", "stub", "pin", "summary", "undo", "note");
const steps = fc.array(fc.record({ kind: kinds, at: fc.nat(20), resumes: fc.boolean() }), { maxLength: 14 });

function editOf(kind, at, messages) {
  const results = messages.filter(({ role }) => role === "toolResult");
  const result = results[at % results.length];
  const [id, text, end] = [`e${at % 3}`, `text ${at}`, anchorOf(messages.at(-1))];
  if (kind === "none" || result === undefined) return undefined;
  if (kind === "stub") return { ...stubOf(anchorOf(result), "ban", { text }), id };
  if (kind === "note") return { kind, anchor: end, advisor: "skills", key: id, text, last: true };
  const turn = `assistant:${result.timestamp}:`;
  return { kind, id, text, anchor: end, from: turn, to: turn, topic: "" };
}

test("under any edits and resumes, thinking is sent only after the history that it was made over", () => {
  fc.assert(
    fc.property(steps, (plan) => {
      const messages = [{ role: "user", timestamp: 0, content: "Go" }];
      const branch = [];
      const host = { appendEntry: (customType, data) => branch.push({ type: "custom", customType, data }) };
      const open = () => new Thinking({ host, tools: [], branch: () => branch });
      let thinking = open();
      let before = [];
      for (const [turn, { kind, at, resumes }] of plan.entries()) {
        const edit = editOf(kind, at, messages);
        if (edit) host.appendEntry(EDIT_ENTRY, edit);
        if (resumes) thinking = open();
        const edits = inForce(editsIn(branch));
        thinking.settle(edits, () => messages);
        const view = thinking.applyTo(render(messages, edits));

        for (const [index, message] of view.entries()) {
          if (hasBoundThinking(message)) expect(message.content[0].over).toBe(digestOf(view.slice(0, index)));
        }
        if (turn > 0 && (kind === "none" || kind === "note")) {
          expect(view.slice(0, before.length + 1)).toEqual([...before, messages.at(-2)]);
        }
        before = view;
        const content = [{ type: "thinking", over: digestOf(view) }, { type: "toolCall" }];
        messages.push(
          { role: "assistant", api: ANTHROPIC, timestamp: turn + 1, content },
          { role: "toolResult", timestamp: turn + 1, toolCallId: "c", content: "Output" },
        );
      }
    }),
    { seed: 7, numRuns: 200 },
  );
});

const ours = (customType, data = {}) => ({ type: "custom", customType, data });
const replyEntry = (input = 100) => ({
  type: "message",
  id: "reply",
  message: { role: "assistant", api: ANTHROPIC, timestamp: 1, content: [{ type: "thinking" }], usage: { input } },
});

function start(branch, tools) {
  const host = { appendEntry: (customType, data) => branch.push(ours(customType, data)) };
  const appendContextEdit = (targetId) => branch.push({ type: "context_edit", targetId });
  return new Thinking({ host, tools, context: { sessionManager: { appendContextEdit } }, branch: () => branch });
}

test.each([
  ["the same tools", [ours("jev:tools", { tools: ["a"] })], ["a"], 0],
  ["a new tool", [ours("jev:tools", { tools: [] })], ["a"], 1],
  ["a tool less", [ours("jev:tools", { tools: ["a"] })], [], 1],
  ["tools, after a start without the plugin", [], ["a"], 1],
  ["no tools, after a start without the plugin", [], [], 0],
  ["tools, after a version that saved no list", [ours("jev:decision")], ["a"], 0],
])("resumed with %s, a session loses only the thinking that would be refused", (_, before, tools, lost) => {
  const thinking = start([...before, replyEntry()], tools);
  thinking.settle([], () => []);
  expect(thinking.lost.size).toBe(lost);
});

test.each([
  [[], []],
  [["a"], ["reply"]],
])("with the tools %j, shutdown releases %j", (tools, released) => {
  const branch = [];
  const thinking = start(branch, tools);
  thinking.replying(replyEntry().message);
  branch.push(replyEntry());
  thinking.release();
  expect(branch.flatMap(({ targetId }) => targetId ?? [])).toEqual(released);
});

const RELEASE = [ours("jev:thinking", { released: ["reply"] }), { type: "context_edit" }];

test.each([
  ["a release", [replyEntry(400), ...RELEASE], "threshold", 400, true],
  ["a release and a failed request", [replyEntry(400), ...RELEASE, replyEntry(0)], "threshold", 400, true],
  ["a release of a full context", [replyEntry(950), ...RELEASE], "threshold", 950, false],
  ["a release, by command", [replyEntry(400), ...RELEASE], "manual", 400, false],
  ["a release and a reply", [replyEntry(400), ...RELEASE, replyEntry(500)], "threshold", 2000, false],
  ["another's edit", [replyEntry(400), { type: "context_edit" }], "threshold", 2000, false],
])("the context's size, and whether a compaction is early, after %s", (_, branch, reason, tokens, isEarly) => {
  expect(contextTokens({ getContextUsage: () => ({ tokens: 2000 }) }, branch)).toBe(tokens);
  expect(isEarlyCompaction({ reason, preparation: { settings: { reserveTokens: 100 } } }, branch, 1000)).toBe(isEarly);
});
