import fc from "fast-check";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { appendItem, setValue } from "../../../src/lib/files/jsonc-edit.ts";

test.each([
  ["a plain list", '{\n  "a": [\n    1 // why\n  ]\n}', '{\n  "a": [\n    1, // why\n    2\n  ]\n}'],
  ["a trailing comma", '{\n\t"a": [\n\t\t1, // why\n\t]\n}', '{\n\t"a": [\n\t\t1, // why\n\t\t2\n\t]\n}'],
  ["CRLF", '{\r\n  "a": [] // why\r\n}', '{\r\n  "a": [\r\n    2\r\n  ] // why\r\n}'],
  ["no list", '{\n  "b": 1 // why\n}', '{\n  "b": 1, // why\n  "a": [2]\n}'],
])("with %s, a new item leaves each comment beside what it explains", (_, before, after) => {
  expect(appendItem(before, ["a"], 2)).toBe(after);
});

test("any value reads back from an edit, and the rest stays", () => {
  const plain = fc.oneof(fc.string(), fc.integer(), fc.boolean());
  const record = fc.dictionary(fc.string({ maxLength: 4 }), fc.oneof(plain, fc.array(plain)));
  const property = fc.property(fc.array(record, { minLength: 1 }), record, fc.nat(3), (list, item, indent) => {
    const text = JSON.stringify({ list }, null, indent);
    expect(parse(appendItem(text, ["list"], item))).toEqual({ list: [...list, item] });
    expect(parse(setValue(text, ["list", 0], item))).toEqual({ list: list.with(0, item) });
    expect(parse(setValue(text, ["a", "b"], list))).toEqual({ list, a: { b: list } });
  });
  fc.assert(property, { seed: 3, numRuns: 50 });
});
