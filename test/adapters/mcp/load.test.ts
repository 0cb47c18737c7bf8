import { expect, test } from "vitest";
import { jev } from "../../support/cli.ts";
import { scratch, scriptedProvider } from "./connect.ts";

const request = {
  intent: "extract the tables from this PDF",
  capabilities: [{ id: "pdf", name: "pdf_extract", description: "Extract tables from a PDF document", risk: "low" }],
};
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const callLine = (id) =>
  JSON.stringify({ jsonrpc: "2.0", id, method: "tools/call", params: { name: "jev_route", arguments: request } });
const parsed = (stdout) =>
  stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

test("calls still waiting when stdin closes are answered, with only so many at the judge at once", async () => {
  let [asking, most] = [0, 0];
  const { env } = await scriptedProvider(async () => {
    most = Math.max(most, ++asking);
    await new Promise((resolve) => setTimeout(resolve, 300));
    asking--;
    return { answers: { capability: "pdf" } };
  });
  const options = { ...scratch(), env: { ...env, JEV_LAYER_TIMEOUT_S: "60" }, stdin: times(200, callLine).join("\n") };
  const { stdout, exitCode } = await jev(["mcp"], options);
  const answered = parsed(stdout).filter(({ result }) => result.structuredContent.selected === "pdf");
  expect([new Set(answered.map(({ id }) => id)).size, exitCode]).toEqual([200, 0]);
  expect(most).toBeGreaterThan(1);
  expect(most).toBeLessThanOrEqual(64);
});
