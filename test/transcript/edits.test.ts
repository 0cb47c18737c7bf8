import { expect, test } from "vitest";
import { anchorOf } from "../../src/adapters/pi/messages.ts";
import { Requests } from "../../src/adapters/pi/requests.ts";
import { render } from "../../src/adapters/pi/view.ts";
import { estimateTokens } from "../../src/lib/text/tokens.ts";
import { EditLog } from "../../src/runtime/edit-log.ts";
import { stubOf, undoOf } from "../../src/transcript/edits.ts";
import { branchOf, indexOf, messagesOf, PLACE, read } from "../features/prune/history.ts";
import { conversationReader } from "../support/conversation.ts";

const STEPS = ["Go", [read("a", "SECRET"), read("b", "plain")], "More"];
const messages = messagesOf(STEPS);
const anchor = anchorOf(messages[2]);
const [ban, prune] = ["ban", "prune"].map((cause) => stubOf(anchor, cause, { text: cause }));
const pin = { kind: "pin", id: "p", anchor, text: "pinned" };
const texts = (view) =>
  view.map(({ content }) => (typeof content === "string" ? content : (content[0].text ?? "calls")));

test.each([
  ["a ban outranks a later prune", [ban, prune], ["Go", "calls", "ban", "plain", "More"]],
  ["a prune outlasts a ban", [prune, ban, undoOf(ban)], ["Go", "calls", "prune", "plain", "More"]],
  ["a pin waits for the turn's results", [pin], ["Go", "calls", "SECRET", "plain", "pinned", "More"]],
  ["a pin is refreshed in place", [pin, { ...pin, text: "new" }], ["Go", "calls", "SECRET", "plain", "new", "More"]],
  ["a pin whose message is gone comes first", [{ ...pin, anchor: "" }], ["pinned", ...texts(messages)]],
  [
    "a pin outlives a summary",
    [pin, { kind: "summary", id: "b1", from: anchorOf(messages[1]), to: anchorOf(messages[1]), text: "summary" }],
    ["Go", "summary", "pinned", "More"],
  ],
])("%s", (_, edits, expected) => {
  expect(texts(render(messages, edits))).toEqual(expected);
});

test("banned content stays out when saving fails, and when rendering does", () => {
  const errors = [];
  let isFull = false;
  const appendEntry = () => {
    if (isFull) throw new Error("The disk is full");
  };
  const reportError = (error) => errors.push(error);
  const store = { append: appendEntry, history: () => [], branch: () => [] };
  const harness = { store, thinking: { settle() {}, applyTo: (view) => view } };
  const edits = new EditLog({ harness });
  const requests = new Requests({ edits, reportError }, harness);
  edits.append([{ kind: "summary", id: "b1", from: anchor, to: anchor, keeps: 5 }]);
  isFull = true;
  expect(() => edits.append([ban])).toThrow("full");
  expect(texts(requests.onContext(messages).messages)).toEqual(["Go", "calls", "ban", "plain", "More"]);
  expect(errors.at(-1)).toBeInstanceOf(TypeError);
});

test("the index takes an unsaved turn once, and knows what compaction left", () => {
  const branch = branchOf(messages);
  const follow = conversationReader(PLACE);
  const index = follow(branch.slice(0, 1), messages.slice(0, 4));
  expect(index.calls.map(({ paths }) => paths)).toEqual([["/project/a"], ["/project/b"]]);
  follow([...branch, { type: "compaction", id: "c", firstKeptEntryId: "4" }]);
  expect([index.calls.length, index.heldTurns.length]).toEqual([2, 1]);
});

test("a recall counts as a read of what it returned", () => {
  const recall = { tool: "jev_recall", input: { id: indexOf(STEPS).calls[0].id }, text: "SECRET" };
  expect(indexOf([...STEPS, recall]).calls.at(-1).paths).toEqual(["/project/a"]);
});

test("a CJK character counts as about a token", () => {
  expect(["a", "한", "中"].map((character) => estimateTokens(character.repeat(100)))).toEqual([25, 105, 105]);
});
