import { expect, onTestFinished, test, vi } from "vitest";
import { reloadWhenIdle } from "../../../src/features/update/reload.ts";

test("asks at each idle moment until the session closes", async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const listeners = {};
  let idle = false;
  const reload = vi.fn(async () => {});
  const on = (name, listener) => Object.assign(listeners, { [name]: listener });
  const session = { closed: false, harness: { isIdle: () => idle, reload }, on };
  const requestsAfter = async (event) => {
    listeners[event]?.();
    await vi.runAllTimersAsync();
    return reload.mock.calls.length;
  };

  expect(reloadWhenIdle({ ...session, harness: {} })).toBe(false);
  expect(reloadWhenIdle(session)).toBe(true);
  expect(await requestsAfter("nothing")).toBe(0);
  idle = true;
  expect(await requestsAfter("idle")).toBe(1);
  expect(await requestsAfter("compacted")).toBe(2);
  session.closed = true;
  expect(await requestsAfter("idle")).toBe(2);
});
