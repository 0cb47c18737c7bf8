import fc from "fast-check";
import { expect, test } from "vitest";
import { mapJson } from "../../src/lib/json-walk.ts";

const keep = () => undefined;

test("data that nothing replaces is copied whole", () => {
  const isCopied = (data) => JSON.stringify(mapJson(data, { replace: keep })) === JSON.stringify(data);
  fc.assert(fc.property(fc.jsonValue({ maxDepth: 6 }), isCopied), { seed: 1 });
});

test("a value is replaced by the names that lead to it, before they are renamed", () => {
  const replace = (value, names) => (typeof value === "string" ? names.join(".") : undefined);
  const copy = mapJson({ a: [{ b: "" }, ""], c: 1 }, { replace, rename: (name) => name.toUpperCase() });
  expect(copy).toEqual({ A: [{ B: "a.b" }, "a"], C: 1 });
});

test.each([
  [
    { maxDepth: 1, tooDeep: "…" },
    { a: [1, "…"], b: 3 },
  ],
  [{ maxItems: 1 }, { a: [1], b: 3 }],
  [{ maxFields: 1 }, { a: [1, [2]] }],
])("the limits %j hold", (limits, expected) => {
  expect(mapJson({ a: [1, [2]], b: 3 }, { replace: keep, ...limits })).toEqual(expected);
});

test("data that holds itself is cut off", () => {
  const loop = [];
  loop.push(loop);
  expect(JSON.stringify(mapJson(loop, { replace: keep, tooDeep: "…" }))).toMatch(/^\[+"…"\]+$/);
});
