import fc from "fast-check";
import { expect, test } from "vitest";
import { amend, isGoAhead, parseRequest } from "../../src/evidence/request.ts";
import { SEEDED, soup } from "../faults/arbitraries.ts";

test.each([
  ["Korean numbers with no space", "해 줘:\n1.로그인 수정\n2)테스트 추가", ["로그인 수정", "테스트 추가"]],
  ["Korean letters", "가. 로그인 수정\n나. 테스트 추가", ["로그인 수정", "테스트 추가"]],
  ["Korean bullets", "-로그인 수정\nㆍ테스트 추가\n· 문서", ["로그인 수정", "테스트 추가", "문서"]],
  ["Chinese numerals", "要求：\n一、修复登录\n二、添加测试", ["修复登录", "添加测试"]],
  ["full-width marks", "（1）修复登录\n２．添加测试\n（三）更新文档", ["修复登录", "添加测试", "更新文档"]],
  ["circled numbers", "① 修复登录\n②添加测试", ["修复登录", "添加测试"]],
  ["brackets and letters", "(1) Fix it\na) Test it\r\nb. Ship it", ["Fix it", "Test it", "Ship it"]],
  [
    "a wrapped item",
    "1. Round the total\n   to two places\n2. Add tax\nThanks",
    ["Round the total to two places", "Add tax"],
  ],
  ["a list after a pasted diff", "@@ -1,2 +1,2 @@\n-  old()\n+  new()\n same\n\n- Test it", ["Test it"]],
])("reads the items of %s", (_, prompt, items) => {
  expect(parseRequest(prompt)?.requirements).toEqual(items);
});

test.each([
  "1.5배 빠르게 해 줘",
  "-1 is returned for an empty cart",
  "--force is ignored",
  "네. 그렇게 고쳐 줘",
  "e.g. the cart",
  "Why does this fail?\n@@ -1 +1 @@\n- a = 1\n+ a = 2",
  "Document this:\n/**\n * Adds tax.\n * @param total\n */",
])("takes %j whole", (prompt) => {
  expect(parseRequest(prompt)?.requirements).toEqual([prompt]);
});

test.each([
  ...["Continue.", "go for it", "sounds good, continue", "try again", "please continue working"],
  ...["계속 진행해 주세요", "계속하자", "넵 계속해봐", "ㄱㄱ", "다시 해줘", "请继续执行", "可以，继续吧", "嗯", "重试"],
])("%s asks for nothing new", (prompt) => {
  expect(isGoAhead(parseRequest(prompt))).toBe(true);
});

test.each(["continue with the docs", "go test", "계속 실패하는 테스트 고쳐", "继续写文档"])(
  "%s is a request",
  (prompt) => {
    expect(isGoAhead(parseRequest(prompt))).toBe(false);
  },
);

test.each([
  ["Also add tax", ["Fix it", "Also add tax"]],
  ["Can you add tax too?", ["Fix it", "Can you add tax too?"]],
  ["Fix it", ["Fix it"]],
  ...["wait", "기다려", "等一下", "Thanks!", "What is taking so long?", "왜 이렇게 오래 걸려?", "为什么这么慢？"].map(
    (aside) => [aside, ["Fix it"]],
  ),
])("%s, typed in mid-run, leaves the requirements %j", (typed, requirements) => {
  expect(amend(parseRequest("Fix it"), parseRequest(typed)).requirements).toEqual(requirements);
});

test("a list's items are its requirements, whatever a host attaches and whatever code is pasted", () => {
  const item = fc.stringMatching(/^[a-z가][a-z가 ,]{0,20}[a-z]$/u);
  const marker = fc.constantFrom("- ", "* ", "1. ", "2) ", "(3) ", "一、", "- [x] ");
  const other = soup("- not this", "1. nor this", "<skill>", "</skill>", "@@ -1", "/**", "<file>");
  const list = fc.array(fc.tuple(marker, item), { minLength: 1 });
  const property = fc.property(list, other, fc.constantFrom("\n", "\r\n"), (items, pasted, newline) => {
    const code = ["````", pasted.replaceAll("<", ""), "````"];
    const lines = [`<file name="a">${pasted}</file>`, "Do this:", ...code, ...items.map((parts) => parts.join(""))];
    expect(parseRequest(lines.join(newline)).requirements).toEqual(items.map(([, text]) => text));
  });
  fc.assert(property, SEEDED);
});

test.each([
  ["\nUser: add an index", "add an index"],
  ["", ""],
])("omp's skill prompt that ends %j gives the user's words and none of the skill's", (ending, text) => {
  const heading = '[IMPORTANT: User invoked the "sql" skill; follow its instructions. Full skill below.]';
  const prompt = `${heading}\n\n1. A step\nUser: an example\n\n---\n\n[Skill directory: /skills/sql]\nResolve paths.${ending}`;
  expect(parseRequest(prompt)).toMatchObject({ text, invokedSkills: ["sql"] });
});
