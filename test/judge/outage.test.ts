import { afterEach, describe, expect, test, vi } from "vitest";
import { connect, KEY, serve } from "./connect.ts";

afterEach(() => vi.useRealTimers());

const skip = (ms) => vi.setSystemTime(Date.now() + ms);
const ECHO = `echoed ${KEY}`;

describe.each(["jev_compatible", "respan-ai"])("%s", (selected) => {
  // The last column counts the requests that five questions make.
  test.each([
    ["rejected", { status: 400, body: { detail: ECHO } }, 5],
    ["too-large", { status: 413 }, 5],
    ["rejected", { status: 415 }, 5],
    ["rejected", { status: 422, body: { detail: [{ msg: "bad", input: ECHO }] } }, 5],
    ["firewall", { status: 403, body: `<html>${ECHO}</html>` }, 5],
    ["key", { status: 401, body: { error: { message: ECHO } } }, 1],
    ["key", { status: 403, body: { detail: { error_type: "authentication_error" } } }, 1],
    ["credit", { status: 402 }, 1],
    ["credit", { status: 429, body: { error: { message: "Out of credits" } } }, 1],
    ["credit", { status: 403, body: { error: { message: "Workspace monthly budget of $50 exceeded" } } }, 1],
    ["credit", { status: 403, body: { error: { message: "Daily limit reached for this guardrail" } } }, 1],
    ["credit", { status: 403, body: { error: "Forbidden", message: "No credit left" } }, 1],
    ["firewall", { status: 403, body: { error: { message: "Input flagged", metadata: { input: "my budget" } } } }, 5],
    ["rate-limit", { status: 429 }, 1],
    ["rate-limit", { status: 429, body: { error: { message: "Rate limit exceeded" } } }, 1],
    ["rate-limit", { status: 402, headers: { "retry-after": "2" }, body: { error: { message: "Add credits" } } }, 1],
    ["rate-limit", { status: 402, headers: { "retry-after": "0" } }, 1],
    ["overloaded", { status: 529 }, 3],
    ["unreachable", { status: 307, headers: { location: "/moved/v1/systemone" } }, 3],
    ["unreachable", { fail: "reset" }, 3],
    ["garbled", { body: `<html>${ECHO}</html>` }, 3],
    ["garbled", { body: `{"${ECHO}`, headers: { "content-type": "application/json" } }, 3],
    ["garbled", { status: 204 }, 3],
    ["garbled", { body: { answers: {} } }, 3],
    ["garbled", { body: { answers: { q: { noul: 1 } }, padding: "x".repeat(3_000_000) } }, 3],
  ])("%s (case %#)", async (kind, reply, sent) => {
    const { ask, judge, requests, exchanges, warnings } = await connect(() => reply, { selected });
    const faults = [];
    for (let count = 0; count < 5; count++) faults.push((await ask()).fault);
    expect(faults[0].kind).toBe(kind);
    expect([requests.length, exchanges.length, warnings.length]).toEqual([sent, sent, 1]);
    expect(judge.healthy()).toBe(sent === 5);
    expect(JSON.stringify([faults, warnings, exchanges])).not.toMatch(new RegExp(`echoed|${KEY}`));
  });

  test.each(["hang", "trickle"])("a server that does a %s is left at once, or at the hard limit", async (fail) => {
    const { ask, judge, requests } = await connect(() => ({ fail }), { selected });
    const arrived = (count) => vi.waitFor(() => expect(requests).toHaveLength(count), { timeout: 20_000 });
    const esc = new AbortController();
    const escaped = ask(undefined, undefined, esc.signal);
    await arrived(1);
    esc.abort();
    expect((await escaped).fault.kind).toBe("cancelled");

    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    const abandoned = ask();
    await arrived(2);
    vi.advanceTimersByTime(20_000);
    vi.useRealTimers();
    expect((await abandoned).fault.kind).toBe("timeout");

    const closed = ask();
    judge.close();
    expect((await closed).fault.kind).toBe("cancelled");
  });
});

test("twenty questions to a hanging judge cost three waits and one warning", async () => {
  const { ask, judge, warnings } = await connect(() => ({ fail: "hang" }));
  let waits = 0;
  for (let turn = 0; turn < 20; turn++, skip(10_000)) {
    const wait = judge.healthy();
    if (judge.available()) void ask();
    if (!wait) continue;
    waits++;
    judge.noteMissedWait();
  }
  expect([waits, warnings.length]).toEqual([3, 1]);
});

test("a judge that is always late is still heard, but waited for only three times", async () => {
  let lateness = 1500;
  const { ask, judge, warnings } = await connect(() => {
    skip(lateness);
    if (lateness && judge.healthy()) judge.noteMissedWait();
  });
  const waited = [];
  for (let turn = 0; turn < 6; turn++) {
    waited.push(judge.healthy());
    expect((await ask()).kind).toBe("answered");
  }
  expect(waited).toEqual([true, true, true, false, false, false]);
  expect(warnings).toHaveLength(1);
  lateness = 0;
  await ask();
  expect(judge.healthy()).toBe(true);
});

test("obeys Retry-After, backs off, and recovers", async () => {
  const replies = [{ status: 429, headers: { "retry-after": "60" } }, { status: 500 }];
  const { ask, judge, warnings } = await connect(() => replies.shift());
  for (const pauseMs of [60_000, 10_000]) {
    skip(0);
    await ask();
    skip(pauseMs - 1);
    expect((await ask()).fault.kind).toBe("outage");
    skip(1);
    expect([judge.available(), judge.healthy()]).toEqual([true, false]);
  }
  expect((await ask()).kind).toBe("answered");
  expect([judge.healthy(), warnings.length]).toEqual([true, 1]);
});

test("localFallback takes over for good when credit runs out, without the key", async () => {
  const spare = await serve();
  const localFallback = { endpoint: spare.url, model: "small" };
  const { ask, judge, requests, warnings } = await connect(() => ({ status: 402 }), { localFallback });
  const judgments = [...(await Promise.all([ask(), ask()])), await ask()];
  expect(judgments.map(({ kind }) => kind)).toEqual(["answered", "answered", "answered"]);
  expect([requests.length, warnings.length, judge.waitMs]).toEqual([2, 1, 10_000]);
  expect(spare.requests.map(({ body, headers }) => [body.model, headers.authorization])).toEqual(
    Array(3).fill(["small", undefined]),
  );
});

test("a 402 that passes is waited out, and localFallback does not take over", async () => {
  const spare = await serve();
  const { ask, requests } = await connect(
    () => (requests.length === 1 ? { status: 402, headers: { "retry-after": "2" } } : {}),
    { selected: "respan-ai", localFallback: { endpoint: spare.url, model: "small" } },
  );
  expect((await ask()).fault.message).toContain("is limiting requests (HTTP 402)");
  skip(2100);
  expect((await ask()).kind).toBe("answered");
  expect([requests.length, spare.requests.length]).toEqual([2, 0]);
});

test("keeps warm without the key, but not in an outage", async () => {
  const { ask, judge, server } = await connect(() => ({ status: 401 }));
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  const stop = judge.keepWarm();
  vi.advanceTimersByTime(3000);
  await ask();
  await vi.waitFor(() => expect(server.pings).toHaveLength(1));
  expect(server.pings[0].authorization).toBeUndefined();
  const fetched = vi.spyOn(globalThis, "fetch");
  vi.advanceTimersByTime(30_000);
  expect(fetched).not.toHaveBeenCalled();
  fetched.mockRestore();
  stop();
  expect(vi.getTimerCount()).toBe(0);
});
