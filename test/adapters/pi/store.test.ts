import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { contextTokens } from "../../../src/adapters/pi/context-size.ts";
import { SessionStore } from "../../../src/adapters/pi/store.ts";

function open() {
  const tree = { entries: new Map(), leaf: null };
  const pathTo = (id) => (id ? [...pathTo(tree.entries.get(id).parentId), tree.entries.get(id)] : []);
  const sessionManager = {
    getLeafId: () => tree.leaf,
    getEntry: (id) => tree.entries.get(id),
    getBranch: vi.fn(() => pathTo(tree.leaf)),
  };
  const append = (entry) => {
    const id = `e${tree.entries.size}`;
    tree.entries.set(id, { ...entry, id, parentId: tree.leaf });
    tree.leaf = id;
  };
  return { tree, pathTo, append, sessionManager, store: new SessionStore({}, { sessionManager }) };
}

test("the branch is the host's, however the session grows, moves or loses an entry", () => {
  const step = fc.tuple(fc.constantFrom("append", "append", "move", "discard"), fc.nat(12), fc.boolean());
  const followsHost = fc.property(fc.array(step, { minLength: 10, maxLength: 30 }), (steps) => {
    const { tree, pathTo, append, store } = open();
    for (const [kind, at, isRead] of steps) {
      const last = tree.entries.get(tree.leaf);
      if (kind === "move") tree.leaf = tree.entries.has(`e${at}`) ? `e${at}` : null;
      else if (kind === "discard" && last?.parentId) {
        last.parentId = tree.entries.get(last.parentId).parentId;
        append({ type: "branch_summary" });
        expect(store.branch()).toEqual(pathTo(tree.leaf));
      } else append({ type: "custom" });
      if (isRead) expect(store.branch()).toEqual(pathTo(tree.leaf));
    }
  });
  fc.assert(followsHost, { seed: 1 });
});

test("a branch that only grows is walked once", () => {
  const { append, store, sessionManager } = open();
  for (let count = 1; count <= 5; count++) {
    append({ type: "custom" });
    expect(store.branch()).toHaveLength(count);
  }
  expect(sessionManager.getBranch).toHaveBeenCalledOnce();
});

const HOSTS_COUNT = 9999;
const context = { getContextUsage: () => ({ tokens: HOSTS_COUNT }) };
const saved = (message) => ({ type: "message", message });
const reply = (input, stopReason = "toolUse") => ({
  role: "assistant",
  timestamp: input,
  content: [],
  stopReason,
  usage: { input, cacheRead: 20, cacheWrite: 3, output: 7 },
});
const result = { role: "toolResult", toolCallId: "c", content: [{ type: "text", text: "x".repeat(400) }] };

test.each([
  ["a reply", [], 530],
  ["a result", [saved(result)], 630],
  ["a note, and an entry that is never sent", [{ type: "custom_message", content: "1234" }, { type: "custom" }], 531],
  ["a reply that was cut short", [saved(reply(1, "aborted"))], 530],
  ["a compaction", [{ type: "compaction" }], HOSTS_COUNT],
  ["a compaction and a reply", [{ type: "compaction" }, saved(reply(70))], 100],
  ["a summary of another branch", [{ type: "branch_summary" }], HOSTS_COUNT],
  ["the user's own command", [saved({ role: "bashExecution", output: "ok" })], HOSTS_COUNT],
])("the context's size after %s", (_, later, tokens) => {
  expect(contextTokens(context, [saved(reply(500)), ...later])).toBe(tokens);
});

test("the context's size counts a turn that the host has not saved yet, and then only once", async () => {
  const { append, store } = open();
  const request = [reply(100), reply(500), result];
  append(saved(request[0]));
  await store.during(request, async () => {
    expect(contextTokens(context, store.branchWithUnsaved())).toBe(630);
    for (const message of request.slice(1)) append(saved(message));
    expect(store.branchWithUnsaved()).toHaveLength(3);
  });
});
