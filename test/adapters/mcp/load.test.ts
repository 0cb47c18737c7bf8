import { appendFileSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { jev } from "../../support/cli.ts";
import { connect, scratch, scriptedProvider } from "./connect.ts";

/** Many times what the server runs at once. `npm run bench -- --only mcp` sends 2,000. */
const CALLS = 600;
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

test("600 requests at once, through the client and through jev cli, are answered and kept across a rotation", async () => {
  const place = scratch();
  const folder = join(place.cwd, ".jev/replay");
  const { call } = await connect({}, place);
  const outcome = ({ correlation_id }) => call("jev_record_execution", { correlation_id, status: "completed" });
  const [open, closed] = [await call("jev_route", request), await call("jev_route", request)];
  await outcome(closed);
  // The file fills up while both processes are writing to it.
  appendFileSync(join(folder, "cases.jsonl"), `${" ".repeat(1023)}\n`.repeat(15.75 * 1024));

  const [served, piped] = await Promise.all([
    Promise.all(times(CALLS, () => call("jev_route", request))),
    jev(["cli"], { ...place, stdin: `${JSON.stringify(request)}\n`.repeat(CALLS) }),
  ]);
  const kept = [...served, ...parsed(piped.stdout)].filter((one) => one.selected && one.receipt.replay_persisted);
  expect(new Set(kept.map(({ correlation_id }) => correlation_id)).size).toBe(2 * CALLS);
  expect(readdirSync(folder).sort()).toEqual([".gitignore", "cases.jsonl", "cases.jsonl.000001"]);
  expect(statSync(join(folder, "cases.jsonl.000001")).size).toBeLessThan(17 * 1024 * 1024);

  await outcome(open);
  for (const used of [open, closed]) await expect(outcome(used)).rejects.toThrow("already recorded");
  expect(JSON.parse((await jev(["replay"], place)).stdout).summary).toMatchObject({
    cases: 2 * CALLS + 2,
    outcomes: { completed: 2 },
    skipped_lines: 0,
  });
}, 180_000);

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
