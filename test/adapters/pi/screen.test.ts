import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { clearGreeting, drawLook, showGreeting } from "../../../src/adapters/pi/screen.ts";

const plain = { fg: (_, text) => text };
const columns = (line) => line.length + (line.match(/[가-힣]/g)?.length ?? 0);

test("a card fits the terminal, keeps its words and holds no control codes", () => {
  const text = fc.string({ unit: fc.constantFrom("a", "path/", "검", " ", "\n", "\t", "\u001b[2J"), maxLength: 60 });
  fc.assert(
    fc.property(text, text, fc.integer({ min: 8, max: 80 }), (heading, detail, width) => {
      const lines = drawLook({ tone: "warning", heading, details: [detail] }, plain, width);
      expect(Math.max(...lines.map(columns))).toBeLessThanOrEqual(width);
      expect(lines.join("").replaceAll(" ", "")).toBe(
        (heading + detail).replaceAll("\u001b[2J", "").replace(/\s/g, ""),
      );
    }),
    { seed: 7, numRuns: 200 },
  );
});

test("in a terminal the startup lines are a widget, which the host's own notices cannot replace", () => {
  const context = { mode: "tui", hasUI: true, ui: { notify: vi.fn(), setWidget: vi.fn() } };
  showGreeting(context, []);
  showGreeting(context, ["one", "two"]);
  clearGreeting(context);
  expect(context.ui.setWidget.mock.calls).toEqual([
    ["jev:greeting", ["one", "two"]],
    ["jev:greeting", undefined],
  ]);
  expect(context.ui.notify).not.toHaveBeenCalled();
});

test("a card breaks between its facts before it breaks inside one", () => {
  const heading = "turn 1 in, 2 out · session 3 in, 4 out";
  expect(drawLook({ tone: "dim", heading }, plain, 32)).toEqual([" turn 1 in, 2 out ·", " session 3 in, 4 out"]);
});
