import fc from "fast-check";
import { getNodeValue } from "jsonc-parser";
import { expect, test } from "vitest";
import * as z from "zod";
import { lineAt, parseJsonc } from "../../src/lib/files/jsonc.ts";
import { parseAs } from "../../src/lib/files/parse.ts";
import { SEEDED, soup } from "../faults/arbitraries.ts";

test("any JSON keeps its value among comments and trailing commas", () => {
  const property = fc.property(fc.json({ maxDepth: 4 }), fc.constantFrom("\n", "\r\n", "\r"), (json, newline) => {
    const { root, error } = parseJsonc(`// a note${newline}[/* another */ ${json},${newline}]`);
    expect([error, JSON.stringify(getNodeValue(root)[0])]).toEqual([undefined, JSON.stringify(JSON.parse(json))]);
  });
  fc.assert(property, SEEDED);
});

test("any text, however deep, gives a value or a fault on one of its lines", () => {
  const texts = soup("{", "}", "[", "]", '"a"', ":", ",", "1", "//", "/*", '"', "\\", "[".repeat(20_000));
  const property = fc.property(texts, (text) => {
    const { error } = parseJsonc(text);
    if (error === undefined) return;
    expect(lineAt(text, error.offset)).toBeLessThanOrEqual(text.split(/[\r\n]/).length);
    expect(parseAs(z.unknown(), text)).toBeUndefined();
  });
  fc.assert(property, SEEDED);
});
