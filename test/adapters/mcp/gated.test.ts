import { expect, test } from "vitest";
import { connect, scratch, scriptedProvider } from "./connect.ts";

const DONE = { completion: 0.9, requirements_addressed: 0.9 };
const job = { job: { goal: "Fix the rounding" }, observation: "Edited total.js" };
const page = {
  goal: "Open the pricing plans",
  observation: {
    url: "https://shop.test/",
    targets: [{ id: "p", role: "link", name: "Pricing plans", href: "/plans" }],
  },
};
const BOTH = { JEV_SUPERVISION: "1", JEV_BROWSER_FAST_PATH: "1" };
const FEATURES = { "project/.jev/config.json": { features: { supervision: true, browser_fast_path: true } } };

test.for([
  ["nothing", {}, {}, ["disabled", "browser_fast_path_disabled"], [undefined, undefined]],
  ["the variables", BOTH, {}, [undefined, undefined], [undefined, undefined]],
  ["the file", {}, FEATURES, [undefined, undefined], [undefined, undefined]],
  ["the layer off", { ...BOTH, JEV_LAYER_ENABLED: "0" }, {}, ["disabled", "disabled"], ["disabled", "disabled"]],
] as const)("the gates, with %s", async ([, env, files, plain, enabled]) => {
  const { call } = await connect(env, scratch(files));
  const fallbacks = async (more: object) =>
    [await call("jev_supervise", { ...job, ...more }), await call("jev_browser_step", { ...page, ...more })].map(
      ({ fallback }) => fallback?.type,
    );
  expect(await fallbacks({})).toEqual(plain);
  expect(await fallbacks({ enabled: true })).toEqual(enabled);
  expect(await fallbacks({ enabled: false })).not.toContain(undefined);
});

test("supervision puts facts above the judge, fails open, and keeps secrets in", async () => {
  const { env, judge } = await scriptedProvider(({ raw }) =>
    raw.includes("outage") ? { status: 500 } : { answers: DONE },
  );
  const { call, records } = await connect({ ...env, ...BOTH, JEV_CONTEXT_FILTER: "conservative" });
  const secret = `ghp_${"aB3x".repeat(9)}`;
  const observation = { note: `pushed with ${secret}`, messages: Array.from({ length: 20 }, (_, at) => `chat ${at}`) };

  const passed = await call("jev_supervise", { ...job, observation, evidence: { tests_passed: true } });
  expect(passed).toMatchObject({
    status: "judged",
    action: "finish",
    evidence_state: { state: "present", sources: ["tests_passed"] },
    receipt: { replay_persisted: true, context_filter: { observation: { dropped: 12 } } },
    metrics: { jev_calls: 1, failures: 0 },
  });
  expect(records()[0]).toMatchObject({
    record_type: "supervision_case",
    request: { context: { job: job.job, evidence: { tests_passed: true } } },
    supervision: { action: "finish", assessment: DONE },
  });
  expect(judge.requests[0]?.raw).not.toContain("chat 11");
  expect(JSON.stringify([judge.requests, records(), passed])).not.toContain(secret);

  const output = `${"ok\n".repeat(5000)}Tests: 1 failed, 4 passed, 5 total`;
  const masked = { tests_passed: true, commands: [{ command: "npx jest | tail", exit_status: 0, output }] };
  expect((await call("jev_supervise", { ...job, evidence: masked })).action).toBe("verify");
  const empty = { tests_passed: true, commands: [{ command: "make test", exit_status: 0, output: "2 skipped" }] };
  expect((await call("jev_supervise", { ...job, evidence: empty })).action).toBe("verify");
  expect((await call("jev_supervise", job)).action).toBe("verify");
  expect(await call("jev_supervise", { ...job, observation: "outage" })).toMatchObject({
    status: "fallback",
    action: "continue",
    fallback: { type: "provider_error" },
    metrics: { failures: 1 },
  });

  const stuck = { ...job, provider: "demo", evidence: { judgments: { worker_stuck: 0.8 } } };
  expect(await call("jev_supervise", stuck)).toMatchObject({ action: "retry", assessment: { completion: 0.5 } });
  expect((await call("jev_supervise", { ...stuck, attempts: 2 })).action).toBe("escalate");
});

test("a browser step needs approval under any policy, abstains when unsure, and records no secret of a link", async () => {
  const { call, records } = await connect(BOTH);
  const secret = `ghp_${"aB3x".repeat(9)}`;
  const targets = [{ ...page.observation.targets[0], href: `/plans?token=${secret}` }];
  const request = { ...page, observation: { ...page.observation, targets } };
  expect(await call("jev_browser_step", { ...request, policy: { confirmation_risk_levels: [] } })).toMatchObject({
    status: "needs_confirmation",
    browser_action: { operation: "navigate", url: `https://shop.test/plans?token=${secret}`, consequential: true },
  });
  expect(JSON.stringify(records())).not.toContain(secret);
  expect(await call("jev_browser_step", { ...page, goal: "Water my garden" })).toMatchObject({
    fallback: { type: "low_confidence" },
    browser_action: null,
  });
});
