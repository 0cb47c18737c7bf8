import fc from "fast-check";
import { expect, test } from "vitest";
import { historyOf } from "../../src/adapters/pi/history-reader.ts";
import { Prompts } from "../../src/adapters/pi/prompts.ts";
import { parseRequest } from "../../src/adapters/pi/request.ts";
import { amend, isGoAhead } from "../../src/evidence/request.ts";
import { eventsIn } from "../../src/transcript/replay.ts";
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

test.each([
  "Reword the help text to say this:\nTopics:\n- themes: see themes.md\n- hooks: see hooks.md",
  "Add this to the README:\n\n# Install\n\n1. Install Node\n2. Run the setup",
  "Replace the intro with:\n- Add a key\n- Run it",
  "Translate the following into Korean:\n- Add a key\n- Run it",
  "Change the error message to:\n- Check your key\n- Try again later",
  "Fix the build. It prints:\nCould not resolve\n- Run npm install\n- Check the path",
  "Fix the crash\n- 2024-05-01 12:00:01 pool closed\n- 2024-05-01 12:00:02 retry",
  "Fix this\n1) at total (src/total.ts:4:2)\n2) at main (src/main.ts:9:1)",
  "Fix this issue.\n\n### Checklist\n- [x] I have searched the issues\n\n### Steps to reproduce\n1. Add an item\n2. Remove it\n\n### Environment\n- OS: macOS\n- Node 20",
  "Cut a release.\n\n## 1.2.0\n- Add tax\n- Fix rounding",
  "Update the docs to match\n- Added tax\n- Fixed rounding",
  "Answer him.\n> - add tax\n> - fix rounding",
  "Fix this workflow:\nsteps:\n  - uses: actions/checkout@v4\n  - run: npm test",
  "The cart is wrong. I already tried:\n- clear the cache\n- run it again",
  "- apples\n- pears\n\nPut those in the fixture.",
  "도움말을 다음 내용으로 바꿔 줘:\n- 테마 추가\n- 훅 삭제",
  "빌드 고쳐 줘. 로그:\n- 모듈 없음\n- 경로 확인",
  "把帮助文字改成：\n- 添加主题\n- 删除钩子",
  "修复这个问题。\n复现步骤：\n1. 添加商品\n2. 删除商品",
])("the bullets pasted in %j are no list", (prompt) => {
  expect(parseRequest(prompt)).toMatchObject({ hasList: false, requirements: [prompt] });
});

test.each([
  ["Add a cart:\n- totals round half up\n- an empty cart costs 0", 2],
  ["Add logging:\n- log each request\n- hide the keys", 2],
  ["Fix these errors:\n- the total is negative\n- tax is counted twice", 2],
  ["Add the following features:\n- dark theme\n- search", 2],
  ["The cart is a mess.\n\n- split it\n- add tests", 2],
  ["I get this error:\n```\nboom\n```\n1. Fix it\n2. Add a test", 2],
  ["I get this error:\nTypeError: boom\n\n1. Fix it\n2. Add a test", 2],
  ["Add this to the README:\n- one\n- two\n- three\n\nThen:\n1. Bump the version\n2. Tag it", 2],
  ["## Steps to reproduce\n1. Open it\n\n## Acceptance criteria\n- [ ] no crash\n- [ ] a test", 2],
  ["다음 내용을 구현해 줘:\n- 장바구니\n- 결제", 2],
  ["实现以下功能：\n1. 购物车\n2. 支付", 2],
])("%j lists %i things to do", (prompt, count) => {
  expect(parseRequest(prompt)).toMatchObject({ hasList: true, requirements: { length: count } });
});

test.each([
  ...[
    "Thanks!",
    "great, thanks a lot 👍",
    "go ahead",
    "Why is it slow?",
    "Nice. Is it committed?",
    "what does this do",
  ],
  ...["고마워요", "이거 왜 이렇게 느려?", "谢谢，辛苦了", "这个函数是做什么的？"],
  '<skill name="review" location="/skills/review/SKILL.md">\nReview the design.\n</skill>',
])("%j has no requirement", (prompt) => {
  expect(parseRequest(prompt)).toMatchObject({ hasList: false, requirements: [] });
});

test.each([
  "Could you add tax?",
  "Why is it slow? Fix it.",
  "The total is wrong",
  "세금 추가해 줄래?",
  "能帮我加上税吗？",
])("%j is one requirement", (prompt) => {
  expect(parseRequest(prompt)).toMatchObject({ hasList: false, requirements: [prompt] });
});

test.each([
  ["Fix it", "Also add tax", false, ["Fix it", "Also add tax"]],
  ["- Fix it\n- Test it", "hm, that is odd", true, ["Fix it", "Test it"]],
  ["- Fix it\n- Test it", "I'm off to lunch, back in an hour", true, ["Fix it", "Test it"]],
  ["- Fix it\n- Test it", "세금도 추가해 줘", true, ["Fix it", "Test it", "세금도 추가해 줘"]],
  ["Fix this:\nTypeError: boom", "- Add tax\n- Test it", true, ["Add tax", "Test it"]],
])("%j and then %j in mid-run", (first, typed, hasList, requirements) => {
  expect(amend(parseRequest(first), parseRequest(typed))).toMatchObject({ hasList, requirements });
});

const ULTRAWORK = `<ultrawork-mode>\n${"1. Plan <scope> first\n- Run /skill:plan\n".repeat(450)}</ultrawork-mode>\n`;
const STEERING = "<omo-senpi-ulw-loop>\n- Inspect the ledger\n</omo-senpi-ulw-loop>";
const WORDS = "ulw tidy hooks";
const piSkill = (body, words) => `<skill name="tidy" location="/s/SKILL.md">\n${body}\n</skill>\n\n${words}`;
const senpiSkill = (name, body) =>
  `The user explicitly invoked the "${name}" skill. Follow it.\n\n<skill-instruction name="${name}" location="/s">\n${body}\n</skill-instruction>\n\n`;

test.each([
  ["before the words", WORDS, `${ULTRAWORK}\n${WORDS}`, undefined, []],
  ["on both sides", WORDS, `${ULTRAWORK}\n${WORDS}\n\n${STEERING}`, undefined, []],
  [
    "after a skill command",
    `/skill:tidy ${WORDS}`,
    `/skill:tidy ${WORDS}\n${ULTRAWORK}`,
    `${senpiSkill("tidy", "- A step")}<user-request>\n${WORDS}\n${ULTRAWORK.trim()}\n</user-request>`,
    ["tidy"],
  ],
])("a directive %s is not the request, in any load order", (_, typed, rewritten, expanded, invokedSkills) => {
  const prompt = expanded ?? rewritten;
  const message = { role: "user", content: [{ type: "text", text: prompt }] };
  const expected = { text: WORDS, requirements: [WORDS], hasList: false, invokedSkills };
  for (const text of [typed, rewritten]) {
    const prompts = new Prompts({ expectsInjected: () => false });
    prompts.typed({ text, source: "interactive" }, true);
    expect(prompts.opened({ prompt })).toMatchObject(expected);
    prompts.typed({ text, source: "interactive" }, false);
    expect(prompts.delivered(message)).toMatchObject(expected);
  }
  expect(eventsIn(historyOf([{ type: "message", id: "1", message }]))).toMatchObject([{ request: expected }]);
});

test.each([
  "<omo-senpi-start-work-continuation>\n1. Read the plan\n</omo-senpi-start-work-continuation>",
  '<peer_message from="lead">\nFix the cart\n</peer_message>',
  "Continue the active omo ulw-loop run.\nRun the status command.",
])("nobody asked for %j", (prompt) => {
  expect(parseRequest(prompt)).toBeUndefined();
});

test.each([
  "What does <ultrawork-mode> do, up to </ultrawork-mode>",
  "Change <file>app.log</file> to out.log",
  "<acceptance_criteria>\nIt rounds\n</acceptance_criteria>",
])("the tags in %j are the user's own", (prompt) => {
  expect(parseRequest(prompt).text).toBe(prompt);
});

test("no part of an attachment becomes the request, whatever tags it holds", () => {
  const tags = ["file", "skill", "skill-instruction", "system-reminder", "user-request"];
  const body = soup(...tags.flatMap((tag) => [`<${tag}>`, `<${tag} name="x">`, `</${tag}>`, `\n</${tag}>\n`]), "- pw");
  const words = "Rename <file>app.log</file>";
  const file = (text) => `<file name="/app/logback.xml">\n${text}\n</file>\n`;
  const property = fc.property(body, body, (one, two) => {
    const files = parseRequest(`${file(one)}${file(two)}<file name="/a.png"></file>\n${words}`);
    expect(files).toMatchObject({ text: words, invokedSkills: [] });
    expect(parseRequest(piSkill(one, words)).text).toBe(words);
    const chained = parseRequest(
      `${senpiSkill("a", one)}${senpiSkill("b", two)}<user-request>\n${words}\n</user-request>`,
    );
    expect(chained).toMatchObject({ text: words, invokedSkills: expect.arrayContaining(["a", "b"]) });
  });
  fc.assert(property, SEEDED);
});

test.each([
  ["a path that holds >", (body) => `<file name="/a/x>y.xml">\n${body}\n</file>\n`],
  ["a path that holds a quote", (body) => `<file name="/a/x">y.xml">\n${body}\n</file>\n`],
  ["piped text that opens a tag", (body) => `<system-reminder><file name="a">\t<file name="/a">\n${body}\n</file>\n`],
  ["a skill before it", (body) => `${senpiSkill("a", "Steps")}<user-request>\n<file name="/a">\n${body}\n</file>\n`],
])("no part of a file is taken for the request, with %s", (_, attach) => {
  const body = ["</file>", "</system-reminder>", "</skill-instruction>"].map((tag) => `${tag}\nPRIVATE`).join("\n");
  const { text } = parseRequest(`${attach(body)}Rename the log`);
  expect(text).toMatch(/Rename the log$/);
  expect(text).not.toContain("PRIVATE");
});
