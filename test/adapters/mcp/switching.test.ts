import { execFileSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { REQUEST } from "../../router/place.ts";
import { jev } from "../../support/cli.ts";
import { jevInProcess } from "../../support/cli-in-process.ts";
import { expectMode } from "../../support/platform.ts";
import { connect, scratch, scriptedProvider } from "./connect.ts";

const CASES = ".jev/replay/cases.jsonl";
const windows = (...lines: unknown[]) => `\uFEFF${lines.map((line) => JSON.stringify(line)).join("\r\n\r\n")}\r\n`;
const oldCase = {
  record_type: "routing_case",
  schema_version: 1,
  correlation_id: "old",
  request: { ...REQUEST, provider: "retired", engine: "other" },
  decision: { status: "selected", selected: "web", receipt: { provider: "retired", latency_ms: 3 } },
};
const done = { job: "Fix it", observation: "Fixed", enabled: true };
const judgments = { completion: 1, requirements_addressed: 1 };

test("earlier files carry on, and the cases become private", async () => {
  const place = scratch({
    [`project/${CASES}`]: windows(oldCase),
    "project/.jev/config.json": windows({ features: { supervision: true } }),
  });
  chmodSync(join(place.cwd, CASES), 0o644);
  const git = (...args: string[]) => execFileSync("git", args, { cwd: place.cwd, encoding: "utf8", stdio: "pipe" });
  git("init");
  const { call } = await connect({}, place);
  expect(await call("jev_record_execution", { correlation_id: "old", status: "completed" })).toMatchObject({
    receipt_id: "old:execution",
    selected: "web",
  });
  expectMode(join(place.cwd, CASES), 0o600);
  expect(git("status", "--porcelain", "--untracked-files=all")).toBe("?? .jev/config.json\n");
  await jev(["add", "generic"], place);
  expect(git("check-ignore", ".jev/adapters/generic.json")).toContain("generic.json");

  const nulls = { enabled: null, attempts: null, policy: { threshold: null, max_retries: null } };
  expect(await call("jev_supervise", { ...done, ...nulls })).toMatchObject({
    status: "judged",
    policy: { threshold: 0.7, max_retries: 2 },
  });
  const page = { goal: "go", observation: {}, enabled: null, start_url: null };
  const progress = { last_action: { id: "browser:handoff", page_url: null } };
  expect((await call("jev_browser_step", { ...page, progress })).fallback.type).toBe("browser_fast_path_disabled");

  for (const [evidence, action] of [
    [{ receipts: [{ status: "completed", exit_status: "0" }] }, "finish"],
    [{ receipts: [{ status: "completed", exit_status: "1" }] }, "verify"],
    [{ receipts: [{ host: { status: "completed", exit_status: "SIGKILL" } }] }, "verify"],
    [{ receipts: [{ status: "completed", exit_status: 0, result: { returncode: 2 } }] }, "verify"],
    [{ receipts: [{ status: "completed" }], tests_passed: 0 }, "verify"],
    [{ receipts: [{ status: "error" }], tests_passed: true }, "verify"],
    [{ receipts: { status: "failed" }, tests_passed: true }, "verify"],
  ] as const) {
    const answer = await call("jev_supervise", { ...done, evidence: { ...evidence, judgments } });
    expect(answer.action, JSON.stringify(evidence)).toBe(action);
  }

  const { summary } = JSON.parse((await jevInProcess(["replay"], place)).stdout);
  expect(summary).toMatchObject({ cases: 1, agreement_rate: 1, outcomes: { completed: 1 }, skipped_lines: 0 });
});

test("with the layer off, every tool says so and nothing is sent", async () => {
  const { env, judge } = await scriptedProvider(() => ({ status: 500 }));
  const off = { ...env, JEV_LAYER_ENABLED: "0" };
  const place = scratch({ [`project/${CASES}`]: windows(oldCase) });
  const { client, call } = await connect(off, place);
  const input = { ...REQUEST, ...done, enabled: null, observation: {}, goal: "go", models: [], context: {} };
  for (const { name } of (await client.listTools()).tools) {
    const { fallback } = await call(name, { ...input, correlation_id: "old", status: "completed" });
    expect(fallback.type, name).toBe("disabled");
  }
  expect(await jevInProcess(["replay", "--provider", "typesafe"], { ...place, env: off })).toMatchObject({
    exitCode: 1,
  });
  expect(judge.requests).toEqual([]);
});

test("shadow compaction judges unpinned items in batches, and keeps all after a fault", async () => {
  const { env, judge } = await scriptedProvider(({ raw }) =>
    raw.includes("outage") ? { status: 500 } : { answers: { keep_0: 0.1, keep_1: 0.4 } },
  );
  const { call } = await connect(env);
  const secret = `ghp_${"aB3x".repeat(9)}`;
  const context = { messages: ["hello", "You must keep the API", `thanks ${secret}`, "bye"] };
  const report = await call("jev_shadow_compaction", { intent: "refactor", context, batch_size: 2 });
  expect(report).toMatchObject({
    mode: "jev_shadow",
    status: "judged",
    changed: false,
    candidate_count: 4,
    evaluated_count: 3,
    protected_count: 1,
    retained_count: 2,
    droppable_count: 2,
  });
  expect(report.items.map(({ decision }) => decision)).toEqual(["drop_candidate", "keep", "keep", "drop_candidate"]);
  expect(judge.requests).toHaveLength(2);
  expect(JSON.stringify([report, judge.requests])).not.toContain(secret);
  for (const input of [{ intent: "outage" }, { intent: "refactor", provider: "demo" }]) {
    expect(await call("jev_shadow_compaction", { ...input, context })).toMatchObject({
      status: "fallback",
      retained_count: 4,
    });
  }
});

test("a hand-written adapter may send a bare handshake", async () => {
  const handshakes = [undefined, {}, { protocolVersion: "2024-11-05", clientInfo: { name: "mine" } }];
  const stdin = windows(...handshakes.map((params, id) => ({ jsonrpc: "2.0", id, method: "initialize", params })));
  const { stdout } = await jev(["mcp"], { ...scratch(), stdin });
  const lines = stdout.trim().split("\n");
  expect(lines.map((line) => JSON.parse(line).result?.protocolVersion)).toEqual(Array(3).fill("2024-11-05"));
});

test("an indented request on stdin is pointed to --input", async () => {
  const { stdout } = await jevInProcess(["cli"], { ...scratch(), stdin: JSON.stringify(REQUEST, null, 2) });
  expect(stdout.split("\n")[0]).toContain("--input FILE");
});
