import fc from "fast-check";
import { expect, test } from "vitest";
import { linesInContext, selectedLines } from "../../../src/adapters/vscode/model/lines.ts";
import { escapeMarkup } from "../../../src/adapters/vscode/model/text.ts";
import { type Row, rowsOf } from "../../../src/adapters/vscode/model/tree.ts";
import { COVERED } from "../../../src/features/pins/pin-reader.ts";
import { partsIn } from "./project.ts";

const place = { cwd: "/home/me/app", home: "/home/me" };
const lines = (from: number, to: number) => ({ from, to });
const tree = (parts) => rowsOf(partsIn(place.cwd, parts), place);
const all = (rows: Row[]): Row[] => rows.flatMap((row) => [row, ...all(row.children?.() ?? [])]);
const drawn = (rows: Row[]): string[] =>
  rows.flatMap((row) => [`${row.label}: ${row.description}`, ...drawn(row.children?.() ?? []).map((one) => ` ${one}`)]);

test.each([
  ["nothing", [], ["No files yet: drop one here"]],
  [
    "folders first, numbers in order, and a chain of folders as one row",
    [{ path: "b10" }, { path: "b9" }, { path: "src/deep/er/a", lines: lines(3, 4) }],
    [
      "src/deep/er: ~10 tokens",
      " a: lines 3-4 · ~10 tokens",
      "b9: full file · ~10 tokens",
      "b10: full file · ~10 tokens",
    ],
  ],
  [
    "a file's parts",
    [
      { path: "a", lines: lines(5, 9), standing: "pinned" },
      { path: "a", lines: lines(1, 4), tool: "bash" },
    ],
    ["a: lines 1-9 · ~20 tokens · pinned", " lines 1-4: ~10 tokens · bash", " lines 5-9: ~10 tokens · pinned"],
  ],
  ["a withheld pin", [{ path: "a", standing: "withheld", title: "it is banned" }], ["a: left out: it is banned"]],
  [
    "a result that is no file",
    [{ tool: "bash", title: "npm\n  test" }],
    ["Other results: 1 result · ~10 tokens", " npm test: ~10 tokens · bash"],
  ],
  [
    "one Korean name in two spellings",
    [{ path: "설계".normalize("NFD") }, { path: "설계" }],
    ["설계: full file, in 2 parts · ~20 tokens", " full file: ~10 tokens · read", " full file: ~10 tokens · read"],
  ],
  ["a name with a line break", [{ path: "a\nb" }], ["a b: full file · ~10 tokens"]],
  ["a name that starts with @", [{ path: "@a" }], ["@a: full file · ~10 tokens"]],
])("the tree of %s", (_, parts, expected) => {
  expect(drawn(tree(parts))).toEqual(expected);
});

test.each([
  ["/etc/ssh/config", "/etc/ssh", "/etc/ssh"],
  ["/home/me/notes/a", "~/notes", "/home/me/notes"],
  ["@types/a", "@types", "/home/me/app/@types"],
  ["~/a", "./~", "/home/me/app/~"],
])("%s is under %s", (path, label, folder) => {
  expect(tree([{ path }])).toMatchObject([{ label, path: folder }]);
});

const COVERED_RANGE = { standing: "withheld", title: COVERED, lines: lines(2, 3) };
test.each([
  ["read", [{}], "file"],
  ["pinned", [{ standing: "pinned" }], "pinned"],
  ["read and pinned", [{}, { standing: "pinned" }], "pinned eye pinned"],
  ["left out", [{ standing: "withheld", title: "it is banned" }], "warning"],
  ["pinned whole and in part", [{ standing: "pinned" }, COVERED_RANGE], "pinned pinned pinned"],
])("the icons of a file that is %s", (_, parts, icons) => {
  const rows = all(tree(parts.map((part) => ({ ...part, path: "a" }))));
  expect(rows.map(({ icon }) => icon).join(" ")).toBe(icons);
});

test("every part is in one leaf, and no two rows share an id", () => {
  const path = fc.array(fc.constantFrom("a", "b", "~", "@a", "..", "가"), { maxLength: 4 }).map((all) => all.join("/"));
  const holds = (paths: string[]) => {
    const rows = all(tree(paths.map((path) => ({ path: path || undefined }))));
    const leaves = rows.filter(({ children }) => !children).flatMap(({ parts }) => parts.map(({ id }) => id));
    expect(leaves.sort()).toEqual(paths.map((_, at) => `p${at}`).sort());
    expect(new Set(rows.map(({ id }) => id)).size).toBe(rows.length);
  };
  fc.assert(fc.property(fc.array(path), holds), { seed: 9 });
});

test.each([
  ["a cursor", [[2, 3, 2, 3]], []],
  ["a word", [[2, 3, 2, 7]], [lines(3, 3)]],
  ["whole lines", [[2, 0, 4, 0]], [lines(3, 4)]],
  ["the start of a line", [[2, 0, 4, 1]], [lines(3, 5)]],
  [
    "several cursors",
    [
      [8, 0, 8, 2],
      [1, 0, 1, 2],
      [0, 0, 0, 2],
    ],
    [lines(1, 2), lines(9, 9)],
  ],
])("selecting %s", (_, corners, expected) => {
  const selections = corners.map(([a, b, c, d]) => ({
    start: { line: a, character: b },
    end: { line: c, character: d },
  }));
  expect(selectedLines(selections)).toEqual(expected);
});

test.each([
  ["a whole file", [{}, { lines: lines(2, 3) }], [lines(1, 10)]],
  ["overlapping reads", [{ lines: lines(3, 6) }, { lines: lines(2, 4) }], [lines(2, 6)]],
  ["a file that has shrunk", [{ lines: lines(9, 12) }, { lines: lines(20, 30) }], [lines(9, 10)]],
  ["a withheld pin", [{ standing: "withheld" }], []],
])("the highlight for %s", (_, parts, expected) => {
  expect(linesInContext(partsIn("/", parts), 10)).toEqual(expected);
});

test.each([
  ["[a](command:b)", "[a]\u200b(command:b)"],
  ["$(bug)\n", "$\u200b(bug) "],
  ["app/(auth)/[id].ts", "app/(auth)/[id].ts"],
])("%j stays text", (text, expected) => {
  expect(escapeMarkup(text)).toBe(expected);
});
