import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { rankCatalogue } from "../../../src/lib/lexical/catalogue.ts";
import { SKILLS } from "./skills.ts";

const LOG = Array.from({ length: 5000 }, (_, line) => `    at step${line} (src/run.ts:${line}:7)`).join("\n");

const SILENT = [
  "",
  "continue",
  "thanks, that works",
  "fix the failing test in parser.ts",
  "rename this variable",
  "fix the parser",
  "run the tests",
  "make the tests pass",
  "write a test for this function",
  "why does the build fail?",
  "add a log line here",
  "refactor this function",
  "explain this code",
  "implement the new feature",
  "update the docs",
  "fix the type error in the request handler",
  "the response is missing a field",
  "add an index to the loop",
  "remove the unused imports",
  "bump the version",
  "merge these two functions",
  "split this file",
  "extract this into a helper function",
  "the server is slow",
  "fix the naming and formatting",
  "change the error message",
  "create a new file for the user types",
  "the form does not submit",
  "update the existing config",
  "fix the typo in src/docker/deploy.ts",
  "what is wrong here?\n```ts\nconst pdf = await playwright.screenshot();\n```",
  `why does this crash?\n${LOG}`,
  "parser.ts에서 실패하는 테스트를 고쳐줘",
  "이 변수 이름을 바꿔줘",
  "코드 좀 정리해줘",
  "테스트 돌려줘",
  "빌드가 왜 실패해?",
  "이 함수 리팩토링해줘",
  "두 함수를 합쳐줘",
  "파일을 나눠줘",
  "서버가 느려",
  "에러 메시지 바꿔주세요",
  "안 쓰는 임포트 지워",
  "고마워, 계속 진행해",
  "修复这个失败的测试",
  "この関数のテストを作成してください",
];

const FIRES = [
  ["extract the tables from docs/report.pdf", "pdf"],
  ["merge these PDFs", "pdf"],
  ["이 PDF를 요약해줘", "pdf"],
  ["make an Excel spreadsheet of last month's sales", "xlsx"],
  ["squash my last three commits and rebase on main", "git-master"],
  ["review my changes", "code-review"],
  ["do a code review", "code-review"],
  ["take a screenshot of the login page in the browser", "playwright"],
  ["use playwright to check that the checkout flow still works on mobile", "playwright"],
  ["build a landing page with Tailwind", "frontend-design"],
  ["deploy this with Docker", "docker-deploy"],
  ["write a migration that adds an email column", "database-migrations"],
  ["draft the release notes for 2.1", "release-notes"],
  ["check the login handler for SQL injection", "security-audit"],
  ["create a skill for our onboarding steps", "skill-creator"],
  [`${LOG}\npost this to our Slack channel`, "slack-notify"],
  ["엑셀로 지난달 매출 차트 만들어줘", "xlsx"],
  ["커밋들을 스쿼시하고 리베이스해 주세요", "git-master"],
  ["코드리뷰 부탁해", "code-review"],
  ["브라우저에서 로그인 페이지 스크린샷 찍어줘", "playwright"],
  ["테일윈드로 랜딩페이지 만들어 줘", "frontend-design"],
  ["도커로 배포해줘", "docker-deploy"],
  ["이메일 칼럼을 추가하는 마이그레이션 작성해줘", "database-migrations"],
  ["릴리즈 노트 초안 써줘", "release-notes"],
  ["SQL 인젝션 취약점 있는지 봐줘", "security-audit"],
  ["슬랙 채널에 올려줘", "slack-notify"],
  ["어제 회의록을 요약해줘", "회의록-정리"],
  ["녹취록 봐줘", "회의록-정리"],
  ["帮我提取这张发票的金额", "发票识别"],
  ["昨日の会議の議事録をお願いします", "議事録"],
];

/** The whole catalogue, and every run of one, two and three neighbours in it. */
const CATALOGUES = [
  SKILLS,
  ...[1, 2, 3].flatMap((size) => SKILLS.map((_, start) => SKILLS.slice(start, start + size))),
];

function winners(request, catalogues) {
  return [...new Set(catalogues.map((catalogue) => rankCatalogue(request, catalogue).winner?.name))];
}

describe("in catalogues of any size", () => {
  test.for(SILENT.map((request) => [request.slice(0, 60), request]))("silent: %j", ([, request]) => {
    expect(winners(request, CATALOGUES)).toEqual([undefined]);
  });

  test.for(FIRES.map(([request, skill]) => [request.slice(-60), request, skill]))("fires: %j", ([, request, skill]) => {
    const holding = CATALOGUES.filter((catalogue) => catalogue.some(({ name }) => name === skill));
    expect(winners(request, holding)).toEqual([skill]);
  });
});

test("two equal matches have no winner", () => {
  const twins = ["alpha", "beta"].map((name) => ({ name, description: "Resize, crop and rotate photos" }));
  expect(rankCatalogue("resize, crop and rotate photos", twins).winner).toBeUndefined();
  expect(rankCatalogue("resize, crop and rotate photos", twins.slice(1)).winner?.name).toBe("beta");
});

test("a Korean word counts once, however many of its senses and synonyms an entry has", () => {
  const entries = [{ name: "ship", description: "Deploy, release and publish" }];
  const scoreOf = (request) => rankCatalogue(request, entries).ranked[0].score;
  expect([scoreOf("배포해줘"), scoreOf("배포 디플로이")]).toEqual([scoreOf("deploy"), scoreOf("deploy")]);
  expect(rankCatalogue("배포해줘", entries).winner).toBeUndefined();
});

test("a name that the vocabulary lacks is found by its sound", () => {
  const entries = [{ name: "airtable", description: "Work with Airtable bases" }, ...SKILLS];
  expect(rankCatalogue("에어테이블에 넣어줘", entries).winner?.name).toBe("airtable");
});

test("the middle of a very long request is not read", () => {
  expect(rankCatalogue(`${LOG} playwright ${LOG}`, SKILLS)).toEqual(rankCatalogue(`${LOG} ${LOG}`, SKILLS));
});

test("any text ranks every entry once, with finite scores in order", () => {
  const text = fc.oneof(fc.string({ unit: "binary" }), fc.lorem());
  const property = fc.property(text, fc.array(fc.record({ name: text, description: text })), (request, entries) => {
    const { ranked, winner } = rankCatalogue(request, entries);
    const scores = ranked.map(({ score }) => score);
    expect(new Set(ranked.map(({ entry }) => entry))).toEqual(new Set(entries));
    expect(scores).toEqual(scores.filter(Number.isFinite).sort((a, b) => b - a));
    expect([undefined, ranked[0]?.entry]).toContain(winner);
  });
  fc.assert(property, { seed: 1 });
});

test.for([
  ["tune postgresql", "database-migrations"],
  ["any vulns?", "security-audit"],
])("a longer or shorter form of a word ranks but does not win: %s", ([request, skill]) => {
  const { ranked, winner } = rankCatalogue(request, SKILLS);
  expect([ranked[0].entry.name, winner]).toEqual([skill, undefined]);
});
