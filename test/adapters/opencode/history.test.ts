import { describe, expect, test } from "vitest";
import { historyOf } from "../../../src/adapters/opencode/history.ts";
import { fullOutputPathOf } from "../../../src/adapters/opencode/outcome.ts";
import { withMcpServers } from "../../../src/adapters/opencode/vocabulary.ts";
import { toolCategories } from "../../../src/evidence/vocabulary.ts";
import { VERSION_1, VERSION_2 } from "./saved.ts";

describe.each([
  [1, VERSION_1],
  [2, VERSION_2],
])("version %i", (_version, { user, reply }) => {
  test.each([
    ["a pass", { tool: "bash", text: "fine", metadata: { exit: 0 } }, { status: "ok", exitCode: 0 }],
    ["a silent failure", { tool: "bash", text: "hi", metadata: { exit: 3 } }, { status: "failed", exitCode: 3 }],
    ["a timeout", { tool: "shell", text: "", metadata: { timeout: true } }, { status: "failed", exitCode: undefined }],
    ["a job", { tool: "shell", text: "", metadata: { status: "running" } }, { status: "running" }],
    ["our refusal", { tool: "read", error: "[jev] Not run." }, { status: "refused" }],
    ["the user's refusal", { tool: "bash", error: "The user rejected permission to use this" }, { status: "refused" }],
    ["a file that quotes a refusal", { tool: "read", text: "[jev] Not run." }, { status: "ok" }],
    ["a mismatch", { tool: "edit", error: "Could not find oldString in a" }, { failure: "edit-mismatch" }],
    ["no such tool", { tool: "invalid", text: "Model tried to call unavailable tool" }, { failure: "missing-tool" }],
    [
      "a part of a file",
      { tool: "read", text: "Read file a, lines 3-4\n3: x", metadata: { truncated: true } },
      { isCut: true, lines: { from: 3, to: 4 } },
    ],
  ])("the outcome of %s", (_name, call, outcome) => {
    expect(historyOf([reply("a", "", [call])])[1]).toMatchObject({ kind: "result", outcome });
  });

  test("results with one call id get their own anchors, and usage counts the cache", () => {
    const calls = [{ tool: "read", text: "x" }];
    const history = historyOf([user("u", "Mend it"), reply("a", "", calls), reply("b", "", calls)]);
    expect(history.map(({ message }) => message.anchor)).toEqual(["u", "a", "a:call_0", "b", "b:call_0"]);
    expect(history[0].request.text).toBe("Mend it");
    expect(history[1].usage()).toMatchObject({ promptTokens: 150, cacheReadTokens: 50 });
  });
});

const said = (...parts) => ({ info: { id: "u", role: "user" }, parts });

test.each([
  ["a card of ours", said({ type: "text", text: "Jev", ignored: true }), { kind: "other" }],
  ["a follow-up", said({ type: "text", text: "Go on", synthetic: true }), { kind: "prompt", request: undefined }],
  [
    "an attachment",
    said({ type: "text", text: "Fix" }, { type: "text", text: "- a", synthetic: true }),
    { text: "Fix\n- a", request: { text: "Fix" } },
  ],
  ["a notice", { id: "s", type: "synthetic", text: "Done" }, { kind: "prompt", request: undefined }],
  ["a failed compaction", { id: "c", type: "compaction", status: "failed" }, { kind: "other" }],
  ["an unfinished reply", { id: "a", type: "assistant", content: 7 }, { kind: "reply", interrupted: true }],
  ["nothing known", null, { kind: "other" }],
])("%s is read for what it is", (_name, message, item) => {
  expect(historyOf([message])).toMatchObject([item]);
});

test("version 1's compaction names what it keeps", () => {
  const summary = { info: { role: "assistant", summary: true, finish: "stop" }, parts: [{ type: "text", text: "S" }] };
  const [, item] = historyOf([said({ type: "compaction", tail_start_id: "kept" }), summary]);
  expect(item).toMatchObject({ kind: "compaction", summary: "S", firstKeptId: "kept" });
});

test.each([
  ["/data/opencode/shell/p/sh_1.out", true, "/data/opencode/shell/p/sh_1.out"],
  ["/data/opencode/shell/p/sh_1.out", false, undefined],
  ["/home/me/notes", true, undefined],
])("a notice of %s, cut: %s", (path, truncated, expected) => {
  const text = `x\n\n[showing lines 2-3 of 3; full output saved to ${path}]`;
  expect(fullOutputPathOf({ text, isError: false, isAllText: true, metadata: { truncated } })).toBe(expected);
});

test.each([
  ["my_docs_search", ["mcp"]],
  ["apply_patch", ["file-write"]],
  ["task", ["shell"]],
  ["browser_click", ["web"]],
  ["question", []],
])("%s needs %j", (tool, categories) => {
  expect(toolCategories(withMcpServers(["my.docs", "apply"]), tool)).toEqual(categories);
});
