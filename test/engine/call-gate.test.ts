import { expect, test } from "vitest";
import { firstObjection } from "../../src/engine/call-gate.ts";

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
