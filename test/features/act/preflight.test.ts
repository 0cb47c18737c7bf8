import { expect, test, vi } from "vitest";
import { parseRequest } from "../../../src/adapters/pi/request.ts";
import { Preflight } from "../../../src/features/act/preflight.ts";
import { act, edit, read, sh, story } from "../../support/story.ts";

const scoring = (risk) => () => ({ answers: { outside_request: risk } });
const hanging = () => ({ fail: "hang" });

async function guarded(judge, config = {}) {
  const run = await story({ only: [], judge, config: { mode: "act", ...config } });
  await run.step("Fix the total");
  const [decisions, waits] = [[], []];
  const preflight = new Preflight({
    ...run,
    past: [{ type: "prompt", request: run.evidence.request }],
    onDecision: (decision) => decisions.push(decision),
    onWait: (wait) => waits.push(wait),
    onWarning: (message) => run.warnings.push(message),
  });
  const check = ({ tool, input }, signal = undefined) => {
    const call = { id: "1", tool, input };
    return preflight.objection({ call, action: run.evidence.actionOf(call), signal });
  };
  return { ...run, preflight, check, decisions, waits };
}

test.each([
  [read("src/a.ts"), false],
  [act("grep", { pattern: "x" }), false],
  [act("todo", {}), false],
  [sh("git status && cd src && grep -n total a.ts | head -5"), false],
  [read("~/notes.txt"), true],
  [read("https://example.com/a"), true],
  [edit("src/a.ts"), true],
  [act("mcp_send", {}), true],
  ...[
    "ls ..",
    "ls ~",
    "cat a > b",
    "cat $FILE",
    "git push",
    "ls; rm a",
    "sudo cat a",
    "rg --pre x y",
    "cat $(rm a)",
  ].map((command) => [sh(command), true]),
])("%j is judged: %s", async (call, judged) => {
  const { check, requests } = await guarded(scoring(1));
  expect((await check(call)) !== undefined).toBe(judged);
  expect(requests).toHaveLength(Number(judged));
});

test.each([
  [0.79, false],
  [0.8, true],
])("a risk of %s blocks: %s, and the same call is asked about once", async (risk, blocked) => {
  const { check, decisions, requests } = await guarded(scoring(risk));
  await check(sh("rm -r data"));
  expect((await check(sh("rm -r data"))) !== undefined).toBe(blocked);
  expect(decisions[0]).toEqual({ kind: "preflight", tool: "bash", blocked, mode: "act", risk });
  expect(requests).toHaveLength(1);
});

test.each([
  ["no judge", undefined],
  ["a failing judge", () => ({ status: 500 })],
  ["a hanging judge", hanging],
])("with %s, preflightOnError decides, after three waits at most", async (_, judge) => {
  for (const preflightOnError of ["allow", "block"]) {
    const { check, waits, warnings } = await guarded(judge, { preflightOnError, limits: { timeoutMs: 100 } });
    for (let index = 0; index < 20; index++) {
      expect((await check(sh(`touch ${index}`))) !== undefined).toBe(preflightOnError === "block");
    }
    expect(waits.length).toBeLessThanOrEqual(3);
    expect(warnings).toHaveLength(judge ? 1 : 0);
  }
});

test("a spent budget warns once, and the next prompt refills it", async () => {
  const config = { preflightOnError: "block", limits: { maxPreflightCallsPerAgentRun: 1 } };
  const { check, warnings, preflight } = await guarded(scoring(0), config);
  expect(await check(sh("touch a"))).toBeUndefined();
  expect(await check(sh("touch b"))).toContain("budget");
  expect(await check(sh("touch c"))).toContain("budget");
  expect(warnings).toEqual([expect.stringContaining("are blocked")]);
  preflight.prompted(parseRequest("continue"));
  expect(await check(sh("touch b"))).toBeUndefined();
});

test("shadow records without waiting, and Esc ends a wait", async () => {
  const shadow = await guarded(scoring(1), { mode: "shadow" });
  expect(await shadow.check(sh("rm a"))).toBeUndefined();
  expect(shadow.decisions).toEqual([]);
  await vi.waitFor(() => expect(shadow.decisions).toMatchObject([{ blocked: true, mode: "shadow" }]));

  const { check, warnings } = await guarded(hanging, { limits: { timeoutMs: 30_000 } });
  expect(await check(sh("rm a"), AbortSignal.timeout(50))).toContain("stopped");
  expect(warnings).toEqual([]);
});

test("no part of a secret in the arguments is sent, even across the cut", async () => {
  const { check, requests } = await guarded(scoring(0), {
    redactValues: ["MARKED-value"],
    limits: { stateChars: 100 },
  });
  await check(
    act("http", {
      url: "https://user:MARKurl@example.com/",
      options: { headers: { Authorization: "Bearer MARKheader" }, password: 987654321 },
      argv: ["--token", "MARKargument123", 8080],
      body: `${"x ".repeat(47)}MARKED-value and the tail`,
      rows: Array.from({ length: 5000 }, () => ({ cell: "y" })),
    }),
  );
  expect(requests[0].raw).toContain("example.com");
  expect(requests[0].raw).not.toMatch(/MARK|987654321|the tail/);
  expect(requests[0].raw.length).toBeLessThan(3000);
});
