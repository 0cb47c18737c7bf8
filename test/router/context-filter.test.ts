import fc from "fast-check";
import { expect, test } from "vitest";
import { filterContext } from "../../src/router/context-filter.ts";
import { pinReasons } from "../../src/router/context-pins.ts";

const chat = (count: number) => Array.from({ length: count }, (_, at) => `chat ${at}`);

test.for([
  ["Thanks, that looks good. Make sure either/or is fine", []],
  [{ role: "tool", error: null, content: "fine" }, []],
  [{ content: "see src/cart/total.ts" }, ["path"]],
  ["C:\\work\\app", ["path"]],
  ["TypeError: x is undefined", ["error"]],
  ["then run npm test", ["command"]],
  [{ command: "ls" }, ["command"]],
  ["It must keep the old API", ["requirement"]],
  ["공개 API는 바꾸지 마세요", ["requirement"]],
  [{ pinned: true, content: "hello" }, ["marked"]],
] as const)("%j is pinned as %j", ([item, reasons]) => {
  expect(pinReasons(item)).toEqual(reasons);
});

test("conservative keeps the pinned and the last eight; shadow only counts", () => {
  const context = { messages: ["hi", "It must stay fast", ...chat(9)], files: chat(20) };
  const counts = {
    considered: 11,
    kept: 9,
    dropped: 2,
    pinned_reasons: { requirement: 1 },
    dropped_items: { messages: [0, 2] },
  };
  expect(filterContext(context, "conservative", 6000)).toMatchObject({
    context: { messages: ["It must stay fast", ...chat(9).slice(1)], files: chat(20) },
    report: { ...counts, changed: true },
  });
  expect(filterContext(context, "shadow", 6000)).toMatchObject({ context, report: { ...counts, changed: false } });
  expect(filterContext(context, "off", 6000)).toMatchObject({ context, report: { dropped: 0, changed: false } });
});

test.for(["off", "shadow", "conservative"] as const)("%s trims what is oversized, and keeps what matters", (mode) => {
  const messages = ["It must stay fast", ...chat(2000).map((text) => `${text} in a.ts`), "가".repeat(9000), "latest"];
  const { context, report } = filterContext({ dump: "x".repeat(50_000), branch: "main", messages }, mode, 6000);
  expect(context).toMatchObject({
    dump: expect.stringMatching(/^x{2000,}…$/),
    branch: "main",
    messages: expect.arrayContaining(["It must stay fast", "chat 1999 in a.ts", "latest"]),
  });
  expect(report.dropped_items.messages).toHaveLength(32);
  expect(report).toMatchObject({ trimmed: true, changed: true, kept: (context.messages as string[]).length });
});

test("any context comes out within the limit, and is left alone if it fits", () => {
  const value = fc.oneof(fc.jsonValue({ stringUnit: "binary" }), fc.array(fc.jsonValue(), { maxLength: 30 }));
  const contexts = fc.dictionary(fc.oneof(fc.constantFrom("messages", "logs"), fc.string()), value);
  const bytes = (it: unknown) => Buffer.byteLength(JSON.stringify(it));
  fc.assert(
    fc.property(contexts, fc.integer({ min: 2, max: 1500 }), (given, limit) => {
      const { context } = filterContext(given, "shadow", limit);
      expect(bytes(context)).toBeLessThanOrEqual(limit);
      if (bytes(given) <= limit) expect(JSON.stringify(context)).toBe(JSON.stringify(given));
    }),
    { seed: 6, numRuns: 200 },
  );
});
