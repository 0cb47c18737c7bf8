import { expect, test } from "vitest";
import { firstObjection } from "../../src/runtime/call-gate.ts";

test("guards run in the gate's order, whenever their features started, and stop at an objection", async () => {
  const ran = [];
  const guards = ["revert snapshot", "preflight", "ban list", "permission preset"].map((name) => ({
    name,
    onError: "allow",
    async objection() {
      ran.push(name);
      return name === "preflight" ? "No." : undefined;
    },
  }));
  expect(await firstObjection(guards, {})).toBe("No.");
  expect(ran).toEqual(["permission preset", "ban list", "preflight"]);
});

test("each guard's exception is reported, and blocks the call only if that guard fails closed", async () => {
  const throwing = (name, onError) => ({ name, onError, objection: () => Promise.reject(new Error(`in ${name}`)) });
  const reports = [];
  const report = (error, guard) => reports.push([guard, error.message]);
  const guards = [throwing("ban list", "allow"), throwing("preflight", "block")];
  expect(await firstObjection(guards.slice(0, 1), {}, () => {})).toBeUndefined();
  expect(await firstObjection(guards, {}, report)).toBe(
    "Jev's preflight could not check this call, so it did not run.",
  );
  expect(reports).toEqual([
    ["ban list", "in ban list"],
    ["preflight", "in preflight"],
  ]);
});
