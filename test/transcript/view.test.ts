import fc from "fast-check";
import { expect, test } from "vitest";
import { anchorOf } from "../../src/adapters/pi/messages.ts";
import { render } from "../../src/adapters/pi/view.ts";

const RUNS = { seed: 7, numRuns: 200 };

/** A step is a prompt (no calls) or a turn with its results. A note may follow any message but the assistant's. */
const steps = fc.array(fc.record({ calls: fc.nat(3), noteAt: fc.option(fc.nat(2)) }), { minLength: 1, maxLength: 12 });

/** What the view is given at each request. Call ids repeat from turn to turn, as some providers' do. */
function requestsOf(plan) {
  const messages = [];
  const edits = [];
  return plan.map(({ calls, noteAt }, timestamp) => {
    const results = Array.from({ length: calls }, (_, id) => ({ role: "toolResult", toolCallId: `c${id}`, timestamp }));
    const added = calls === 0 ? [{ role: "user", timestamp }] : results;
    if (timestamp > 0 || calls > 0) messages.push({ role: "assistant", timestamp });
    messages.push(...added);
    if (noteAt !== null) {
      const anchor = anchorOf(added[noteAt % added.length]);
      edits.push({ kind: "note", anchor, advisor: "skills", key: `k${timestamp}`, text: `note ${timestamp}` });
    }
    return { messages: Object.freeze([...messages]), edits: Object.freeze([...edits]) };
  });
}

const isNote = ({ role }) => role === "custom";

test("each view extends the one before, and so does one rebuilt from a saved session", () => {
  fc.assert(
    fc.property(steps, (plan) => {
      let before = [];
      for (const request of requestsOf(plan)) {
        const saved = JSON.parse(JSON.stringify(request));
        expect(render(saved.messages, saved.edits).slice(0, before.length)).toEqual(before);
        before = render(request.messages, request.edits);
      }
    }),
    RUNS,
  );
});

test("adds each note once, never among one message's results, and changes nothing else", () => {
  fc.assert(
    fc.property(steps, (plan) => {
      const { messages, edits } = requestsOf(plan).at(-1);
      const view = render(messages, edits);
      expect(view.filter((message) => !isNote(message))).toEqual(messages);
      expect(view.filter(isNote).map(({ content }) => content)).toEqual(edits.map(({ text }) => text));
      expect(view.map(({ role }) => role).join()).not.toMatch(/custom,toolResult|assistant,custom/);
    }),
    RUNS,
  );
});

test("a note goes when compaction takes its message", () => {
  fc.assert(
    fc.property(steps, fc.nat(12), (plan, keptFrom) => {
      const { messages, edits } = requestsOf(plan).at(-1);
      const isKept = ({ timestamp }) => timestamp >= keptFrom;
      expect(render(messages.filter(isKept), edits)).toEqual(render(messages, edits).filter(isKept));
    }),
    RUNS,
  );
});
