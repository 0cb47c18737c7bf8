import { expect, test } from "vitest";
import { parseResult } from "../../../src/adapters/pi/messages.ts";
import { jobNoticeOutcome, outcomeOf } from "../../../src/adapters/pi/outcome.ts";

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
