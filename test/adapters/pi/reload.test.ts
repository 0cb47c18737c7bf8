import { expect, onTestFinished, test, vi } from "vitest";
import { reloadWhenIdle } from "../../../src/adapters/pi/reload.ts";

test("asks at each idle moment until the session closes", async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const listeners = {};
  let idle = false;
  const requestReload = vi.fn(async () => {});
  const on = (name, listener) => Object.assign(listeners, { [name]: listener });
  const session = { closed: false, context: { hasUI: true, isIdle: () => idle, requestReload }, on };
  const requestsAfter = async (event) => {
    listeners[event]?.();
    await vi.runAllTimersAsync();
    return requestReload.mock.calls.length;
  };

  expect(reloadWhenIdle({ ...session, context: { hasUI: false, requestReload } })).toBe(false);
  expect(reloadWhenIdle(session)).toBe(true);
  expect(await requestsAfter("nothing")).toBe(0);
  idle = true;
  expect(await requestsAfter("agent_settled")).toBe(1);
  expect(await requestsAfter("session_compact")).toBe(2);
  session.closed = true;
  expect(await requestsAfter("agent_settled")).toBe(2);
});
