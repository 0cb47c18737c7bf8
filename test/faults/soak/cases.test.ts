import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parseJson } from "../../../src/lib/files/parse.ts";
import { connect, scratch } from "../../adapters/mcp/connect.ts";
import { REQUEST, place as routerPlace } from "../../router/place.ts";
import { jev } from "../../support/cli.ts";
import { CHECKOUT } from "../../support/host.ts";

/** Many times what the server runs at once. `npm run bench -- --only mcp` sends 2,000. */
const CALLS = 600;
const request = {
  intent: "extract the tables from this PDF",
  capabilities: [{ id: "pdf", name: "pdf_extract", description: "Extract tables from a PDF document", risk: "low" }],
};
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const parsed = (text) => text.trimEnd().split("\n").map(parseJson);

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
});

test("eight writers, half of them killed, lose no acknowledged case", async () => {
  const here = routerPlace();
  const large = JSON.stringify({
    ...REQUEST,
    capabilities: REQUEST.capabilities.map((one) => ({ ...one, description: "word ".repeat(400) })),
  });
  const writers = Array.from({ length: 8 }, async (_, index) => {
    const child = spawn(process.execPath, [join(CHECKOUT, "dist/cli.js"), "cli"], {
      cwd: here.cwd,
      env: { HOME: here.home },
    });
    let output = "";
    child.stdin.on("error", () => {}).end(`${large}\n`.repeat(40));
    child.stdout.on("data", (chunk) => {
      output += chunk;
      if (index % 2 === 0 || child.killed || output.split("\n").length < 5) return;
      child.kill("SIGKILL");
      // A kill seldom lands inside a write, so its trace is added as well.
      appendFileSync(here.casesFile, '{"case_id":"torn');
    });
    await once(child, "close");
    return parsed(output).flatMap((decision) => decision?.receipt.replay_case_id ?? []);
  });
  const acknowledged = (await Promise.all(writers)).flat();
  const stored = parsed(here.casesText()).map((record) => record?.case_id);
  expect(acknowledged.length).toBeGreaterThan(160);
  expect(acknowledged.filter((id) => stored.filter((other) => other === id).length !== 1)).toEqual([]);
});
