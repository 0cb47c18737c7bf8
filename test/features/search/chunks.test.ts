import fc from "fast-check";
import { expect, test } from "vitest";
import { chunksOf } from "../../../src/features/search/chunks.ts";
import { keyOf, wordTerms } from "../../../src/features/search/code-terms.ts";
import { nameDefinedBy } from "../../../src/features/search/definitions.ts";
import { chunkAt, eachPosting, indexText } from "../../../src/features/search/postings.ts";

test.each([
  "export default async function target(a) {",
  "export const target = async (a: string): Promise<void> => {",
  "app.target = function (a) {",
  "  async target(a: string): Promise<void> {",
  "    async def target(self):",
  "  def self.target",
  "func (s *Server) target(w io.Writer) error {",
  "pub(crate) unsafe fn target<T>(a: T) {",
  "macro_rules! target {",
  "    public static List<String> target(int a) throws IOException {",
  "static char *target(const char *a)",
  "void Server::target(int a) {",
  "#define target 3",
  "typedef struct target {",
  "    override suspend fun target() {",
  "data class target(val a: Int)",
  "  public function target($a)",
  "  defp target(a) do",
  "local function target(a)",
  "function M.target(a)",
  "target() {",
  "(defn target [a]",
  "target :: Int -> Int",
  "target <- function(a) {",
  "CREATE TABLE IF NOT EXISTS public.target (",
  "pub const target = struct {",
  "  Future<void> target(int a) async {",
])("%s is a definition", (line) => {
  expect(nameDefinedBy(line, line.search(/\S/))).toBe("target");
});

test.each([
  "  target(a);",
  "  if (target(a)) {",
  "  } else if (a) {",
  "  return target(a)",
  "  const local = target(a);",
  'const target = require("target");',
  'describe("target", () => {',
  "// function target() {",
])("%s defines nothing", (line) => {
  expect(nameDefinedBy(line, line.search(/\S/))).toBeUndefined();
});

test("a chunk starts at a definition's comment", () => {
  const definition = (name) => ["/** Does it. */", `function ${name}() {`, ...Array(10).fill("  step();"), "}", ""];
  expect(chunksOf([...definition("one"), ...definition("two")], true)).toEqual([
    { startLine: 1, endLine: 13, names: ["one"] },
    { startLine: 15, endLine: 27, names: ["two"] },
  ]);
});

const line = fc.oneof(
  fc.constantFrom("", "\r", "// note", "def parse_url(a):", "  def inner():", "    토큰을 = maxCount", "}"),
  fc.stringMatching(/^[ a-eA-E_(]{0,30}$/),
);
const file = fc.array(line, { maxLength: 200, size: "max" });

test("every line with text is in exactly one chunk of bounded length", () => {
  fc.assert(
    fc.property(file, fc.boolean(), (lines, isCode) => {
      const chunks = chunksOf(lines, isCode).map(({ startLine, endLine }) => lines.slice(startLine - 1, endLine));
      const withText = (some) => some.filter((text) => text.trim());
      expect(withText(chunks.flat())).toEqual(withText(lines));
      expect(chunks.filter(({ length }) => length < 1 || length > 50)).toEqual([]);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test("the index gives for each term just the chunks that a plain reading does", () => {
  fc.assert(
    fc.property(file, (lines) => {
      const { postings } = indexText(lines.join("\n"), true);
      const expected = new Map([["absent", new Set()]]);
      for (const { startLine, endLine } of chunksOf(lines, true)) {
        const words = lines.slice(startLine - 1, endLine).flatMap((text) => text.match(/[\w가-힣]+/g) ?? []);
        for (const term of words.flatMap(wordTerms))
          expected.set(term, (expected.get(term) ?? new Set()).add(startLine));
      }
      const actual = [...expected.keys()].map((term) => {
        const starts = [];
        eachPosting(postings, keyOf(term), (chunk) => starts.push(chunkAt(postings, chunk).startLine));
        return [term, starts];
      });
      expect(actual).toEqual([...expected].map(([term, starts]) => [term, [...starts]]));
    }),
    { seed: 1, numRuns: 40 },
  );
});
