import { expect, test } from "vitest";
import { outcomeOf } from "../../../src/adapters/hermes/outcome.ts";

const json = JSON.stringify;
const ran = (output, exit_code, more = {}) => json({ output, exit_code, error: null, ...more });

test.each([
  ["terminal", ran("2 passed", 0), { status: "ok", exitCode: 0, text: "2 passed" }],
  ["terminal", ran("a\n\n}\n\nb", 1), { status: "failed", exitCode: 1, text: "a\n\n}\n\nb" }],
  ["terminal", `${ran("no", 1)}\n\n[Tool loop warning: x]\n\n[jev] A note.`, { status: "failed", text: "no" }],
  ["terminal", ran("", 124, { error: "Command timed out" }), { status: "failed", text: "Command timed out" }],
  ["terminal", ran("", -1, { error: "Command denied", status: "blocked" }), { status: "refused" }],
  ["terminal", ran("started", 0, { session_id: "proc_1" }), { status: "running", jobId: "proc_1" }],
  ["terminal", ran("a\n\n... [OUTPUT TRUNCATED - 9 chars omitted", 0), { status: "ok", isCut: true }],
  ["process", json({ status: "timeout", output: "so far" }), { status: "running", jobId: "proc_1" }],
  ["process", json({ status: "exited", output: "a log" }), { status: "running" }],
  ["process", json({ status: "exited", exit_code: 2, output: "no" }), { status: "failed", jobId: "proc_1" }],
  ["read_file", json({ content: "3|a\n4|b" }), { status: "ok", text: "3|a\n4|b", lines: { from: 3, to: 4 } }],
  ["read_file", json({ content: "", error: "File not found: a" }), { status: "failed", text: "File not found: a" }],
  ["read_file", json({ error: "[jev] The preset denies a." }), { status: "refused" }],
  ["patch", json({ error: "Could not find a match for old_string" }), { status: "failed", failure: "edit-mismatch" }],
  ["search_files", json({ matches: [{ path: "a", line: 2, content: "x" }] }), { status: "ok", text: "a:2:x" }],
  ["delegate_task", json({ status: "dispatched", mode: "background" }), { status: "running" }],
  ["todo", "Error executing tool 'todo': no", { status: "failed" }],
  ["todo", "[1, 2]", { status: "ok", text: "[1, 2]" }],
])("%s gives %s", (tool, result, expected) => {
  const input = tool === "process" ? { session_id: "proc_1" } : {};
  expect(outcomeOf({ id: "1", tool, input }, result)).toMatchObject(expected);
});
