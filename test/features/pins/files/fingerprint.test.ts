import fc from "fast-check";
import { expect, test } from "vitest";
import { fingerprintOf, locate } from "../../../../src/features/pins/files/fingerprint.ts";

/** Lines are words, `_` is a blank one and `>` an indent. Brackets mark the pin; none afterwards means that it is lost. */
function parse(file: string) {
  const words = file.split(" ");
  const [from, to] = ["[", "]"].map((mark) => words.findIndex((word) => word.includes(mark)) + 1);
  const all = words.map((word) => word.replace(/[[\]_]/g, "").replace(">", "  "));
  return { all, lines: from ? { from, to } : undefined };
}

test.each([
  ["lines come above", "a b [c d] e", "x y a b [c d] e"],
  ["lines come right above and below", "a b [c d] e", "a b x [c d] y e"],
  ["lines go above", "a b [c d] e", "[c d] e"],
  ["it moves past other code", "a [b c] d e", "a d e [b c]"],
  ["it is indented", "a [f x }] b", "a try [>f >x >}] } b"],
  ["blank lines at its ends", "a [_ b _] c", "x a [_ b _] c"],
  ["a copy is pasted above", "a b [c d] e", "c d a b [c d] e"],
  ["the second of two copies", "f x y g [x y] h", "n n n f x y g [x y] h"],
  ["the first copy slides to its numbers", "f x y g [x y] h", "n n n f x y g [x y] h i"],
  ["the other copy goes", "f x y g [x y] h", "f g [x y] h"],
  ["a third copy comes", "f x y g [x y] h", "e x y f x y g [x y] h"],
  ["a copy whose neighbours both changed", "f x y g [x y] h", "f x y n [x y] m"],
  ["the pinned copy goes", "f x y g [x y] h", "f x y g h"],
  ["the pinned copy goes, and the other takes its numbers", "a f [x y] } g x y } h", "a g x y } h"],
  ["the pinned copy is rewritten", "f x y g [x y] h", "f x y g x z h"],
  ["a line inside changes", "a [b c d] e", "n a [b X d] e"],
  ["lines come inside", "a [b c d] e", "a [b X Y c Z d] e"],
  ["a line inside goes", "a [b c d] e", "a [b d] e"],
  ["its first line changes", "a [b c d] e", "n a [X c d] e"],
  ["its last line changes", "a [b c d] e", "a [b c X] e"],
  ["its last line changes at the file's end", "a [b c d]", "a [b c X]"],
  ["its first line changes at the file's start", "[b c d] e", "[X c d] e"],
  ["its first line goes", "a [b c d] e", "a [c d] e"],
  ["its last line goes", "a [b c d] e f", "a [b c] e f"],
  ["a function's body changes", "_ [f x }] _ g y }", "_ [f X Y }] _ g y }"],
  ["it changes, and a function comes after it", "[f x y }] _ g z }", "[f X y }] _ n m } _ g z }"],
  ["its end goes, before a like ending", "[f x y }] g }", "[f x] g }"],
  ["its end goes with all that followed", "[f w x y }] a b c d e p q }", "[f w x] p q }"],
  ["one line moves out past other code", "a [b c d] e f", "a [b c] e f d"],
  ["it is deleted", "a [b c d] e f g", "a e f g"],
  ["it is replaced", "a [b c d] e", "a X Y Z e"],
  ["its one line is replaced", "a [b] c", "a X c"],
  ["it is replaced but for a brace", "a [f x }] b", "a g y } b"],
  ["it is deleted beside a function much like it", "[f try x catch log }] g try y catch log }", "g try y catch log }"],
  ["most of it is rewritten", "a [b c d e f] g", "a b X Y Z W g"],
  ["the file is emptied", "a [b c] d", "_"],
])("%s", (_, before, after) => {
  const [was, now] = [parse(before), parse(after)];
  expect(locate(now.all, was.lines, fingerprintOf(was.all, was.lines))).toEqual(now.lines);
});

const lines = (words: string[], minLength = 0) => fc.array(fc.constantFrom(...words), { minLength, maxLength: 12 });
const few = ["a", "b", "}", ""];

test("however a file repeats itself, new lines around a pin never change its text", () => {
  const fresh = lines(["new", "newer"]);
  const property = fc.property(lines(few), lines(few, 1), lines(few), fresh, fresh, (above, text, below, top, end) => {
    const all = [...above, ...text, ...below];
    const range = { from: above.length + 1, to: above.length + text.length };
    const print = fingerprintOf(all, range);
    expect(locate(all, range, print)).toEqual(range);
    const now = [...top, ...all, ...end];
    const { from, to } = locate(now, range, print);
    expect(now.slice(from - 1, to)).toEqual(text);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("whichever lines are deleted, a pin gives none but its own", () => {
  const all = Array.from({ length: 30 }, (_, at) => `line ${at + 1}`);
  const range = { from: 12, to: 18 };
  const print = fingerprintOf(all, range);
  const property = fc.property(fc.subarray(all), (now) => {
    const found = locate(now, range, print);
    const given = found ? now.slice(found.from - 1, found.to) : [];
    expect(all.slice(11, 18)).toEqual(expect.arrayContaining(given));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
