import fc from "fast-check";
import { expect, test } from "vitest";
import { EDIT_ENTRY, editsIn, inForce, stubOf } from "../../src/context/edits.ts";
import { hasBoundThinking } from "../../src/context/thinking.ts";
import { anchorOf, render } from "../../src/context/view.ts";
import { Thinking } from "../../src/host/thinking.ts";
import { digest } from "../../src/text/digest.ts";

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
      const open = () => new Thinking({ host, branch: () => branch });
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
