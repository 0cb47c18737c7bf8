import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parseJson } from "../../../src/lib/files/parse.ts";
import { place, REQUEST } from "../../router/place.ts";
import { jev } from "../../support/cli.ts";
import { jevInProcess } from "../../support/cli-in-process.ts";

const line = JSON.stringify(REQUEST);
const parsed = (text) => text.trimEnd().split("\n").map(parseJson);

test("a bad line gets its own error, and the rest go on", async () => {
  const twice = { ...REQUEST, capabilities: [REQUEST.capabilities[0], REQUEST.capabilities[0]] };
  const stdin = [`\ufeff${line}`, "", '{"intent": hunter2', "[]", '{"capabilities":[]}', JSON.stringify(twice), line];
  const { exitCode, stdout, stderr } = await jev(["cli"], { ...place(), stdin: stdin.join("\r\n") });
  expect(parsed(stdout).map(({ status, selected, error }) => `${status} ${error?.message ?? selected}`)).toEqual([
    "selected web",
    expect.stringMatching(/^error Line 3: broken JSONC.* column 12$/),
    expect.stringMatching(/^error Line 4: request: .*expected object/),
    expect.stringMatching(/^error Line 5: intent: required/),
    expect.stringMatching(/^error Line 6: capabilities\[1\]\.id: duplicate/),
    "selected web",
  ]);
  expect(stdout).not.toContain("hunter2");
  expect([exitCode, stderr]).toEqual([1, ""]);
});

test("the built command finds its Korean vocabulary", async () => {
  const capabilities = ["read_file", "run_tests"].map((name) => ({ id: name, name, description: "", risk: "low" }));
  const { stdout } = await jev(["cli"], { ...place(), stdin: JSON.stringify({ intent: "파일 읽어줘", capabilities }) });
  expect(parsed(stdout)).toMatchObject([{ selected: "read_file" }]);
});

test("--input takes one request as an editor saves it, or lines; a request's provider outranks the flag", async () => {
  const here = place({
    "one.json": `\ufeff// mine\r\n${JSON.stringify(REQUEST, null, 2).replace(/\n}$/, ",\n}").replaceAll("\n", "\r\n")}`,
    "two.jsonl": `${line}\n${JSON.stringify({ ...REQUEST, provider: "demo" })}\n`,
  });
  const [one, two, none] = await Promise.all([
    jevInProcess(["cli", "--input", "one.json"], here),
    jevInProcess(["cli", "--input", "two.jsonl", "--provider", "typesafe"], here),
    jevInProcess(["cli", "--input", "none.json"], here),
  ]);
  expect([one.exitCode, parsed(one.stdout)]).toMatchObject([0, [{ selected: "web" }]]);
  expect(parsed(two.stdout).map(({ receipt }) => receipt.provider)).toEqual(["typesafe", "demo"]);
  expect(none).toMatchObject({ exitCode: 1, stdout: "", stderr: expect.stringContaining("none.json") });
});

test("replay decides again offline, and reports every kind of record", async () => {
  const here = place();
  const { route, call } = await here.open({ JEV_SUPERVISION: "1" });
  const { correlation_id } = await route();
  await call("jev_record_execution", { correlation_id, status: "completed" });
  appendFileSync(here.casesFile, '{"case_id":"torn');
  await route({ intent: "bake a cake" });
  await route({ capabilities: [] });
  const keyless = await route({ provider: "typesafe" });
  await call("jev_supervise", {
    job: "j",
    observation: "o",
    attempts: 2,
    evidence: { judgments: { worker_stuck: 1 } },
  });
  appendFileSync(
    here.casesFile,
    `${here.casesText().trimEnd().split("\n").at(-1).replace('"escalate"', '"finish"')}\n`,
  );
  const before = here.casesText();

  const whole = await jev(["replay", "--output", "report.json"], { ...here, env: { JEV_LAYER_PROVIDER: "typesafe" } });
  const [limited, over, missing] = await Promise.all([
    jevInProcess(["replay", "--limit", "1"], here),
    jevInProcess(["replay", "--output", here.casesFile], here),
    jevInProcess(["replay"], place()),
  ]);
  expect(JSON.parse(whole.stdout)).toMatchObject({
    provider: "demo",
    summary: {
      cases: 4,
      agreement_rate: 0.75,
      selected_rate: 0.5,
      fallback_rate: 0.25,
      no_decision_rate: 0.25,
      total_cost_usd: 0,
      p95_latency_ms: expect.any(Number),
      recorded: { status_counts: { selected: 1, fallback: 2, no_decision: 1 } },
      outcomes: { completed: 1 },
      supervision_policy_match_rate: 0.5,
      skipped_lines: 1,
    },
    disagreements: [{ correlation_id: keyless.correlation_id, recorded: null, replayed: "web" }],
  });
  expect(whole.stderr).toContain("cases.jsonl:3: not JSON");
  expect(readFileSync(join(here.cwd, "report.json"), "utf8")).toBe(whole.stdout);
  expect(JSON.parse(limited.stdout).summary).toMatchObject({ cases: 1, outcomes: { completed: 1 } });
  expect([whole, over, missing].map(({ exitCode }) => exitCode)).toEqual([0, 1, 1]);
  expect(here.casesText()).toBe(before);
});
