import { expect, test } from "vitest";
import { parseResult } from "../../../src/adapters/pi/messages.ts";
import { jobNoticeOutcome, outcomeOf } from "../../../src/adapters/pi/outcome.ts";
import { printedText } from "../../../src/evidence/call.ts";

test("a command that omp moves to the background is still running", () => {
  const details = { async: { state: "running", jobId: "bg_1", type: "bash" } };
  const result = parseResult({ toolCallId: "1", content: "3 passed so far", details });
  const call = { id: "1", tool: "bash", input: { command: "npm test" } };
  expect(outcomeOf(call, result)).toMatchObject({ status: "running", jobId: "bg_1" });
});

test.each([
  ["fine\n\nWall time: 61.20 seconds", "ok"],
  ["wrong\n\nWall time: 61.20 seconds\n\nCommand exited with code 1", "failed"],
  ["the start of a long log", undefined],
])("omp's notice of a job that printed %j is %s", (output, status) => {
  const heading = "Background job bg_1 has completed. Resume your work using the result below.";
  expect(jobNoticeOutcome(`<system-notice>\n${heading}\n${output}\n</system-notice>`)?.status).toBe(status);
});

test.each([
  ["bash", "a\n\nCommand exited with code 1", false, { printed: "a" }],
  ["bash", "(no output)\n\nCommand exited with code 1", false, { printed: "" }],
  ["bash", "a\n[Showing last 2 lines. Full output: /t]", false, { isCut: true, fullOutputNotice: expect.any(String) }],
  ["read", "a\n", false, { isFileText: true }],
  ["read", "a\n\n[Showing lines 3-4 of 9.]", false, { printed: "a", lines: { from: 3, to: 4 }, isFileText: undefined }],
  ["deploy", "Tool deploy not found", true, { failure: "missing-tool" }],
  ["edit", "Could not find the exact text in a.ts", true, { failure: "edit-mismatch" }],
  ["apply_patch", "apply_patch partially failed", true, { isPartlyApplied: true }],
])("the host's words in %s's result %j become facts", (tool, content, isError, facts) => {
  const outcome = outcomeOf({ id: "1", tool, input: {} }, parseResult({ toolCallId: "1", content, isError }));
  expect({ ...outcome, printed: printedText(outcome) }).toMatchObject(facts);
});
