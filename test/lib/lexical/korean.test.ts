import fc from "fast-check";
import { expect, test } from "vitest";
import { englishSenses } from "../../../src/lib/lexical/korean/bridge.ts";
import { vocabulary } from "../../../src/lib/lexical/korean/vocabulary/index.ts";

const likeliest = (text, corpus?) => englishSenses(text, corpus).map(({ word, senses }) => senses[0] ?? word);

test.for([
  ["리팩토링해줘 리팩터링을", "refactor|refactor"],
  ["배포 병합하는 배포했는데 병합됩니다", "deploy|merge|deploy|merge"],
  ["고쳐 고쳤어요 고친 고칠까 고칩니다", "fix|fix|fix|fix|fix"],
  ["느려 빨라졌어 무거운 들어 지어줘 만든 써줘", "slow|fast|heavy|listen|build|create|write"],
  ["풀 리퀘스트를, 풀리퀘스트", "pull request|pull request"],
  ["데이터 베이스에서", "database"],
  ["코드리뷰 설정값들을", "code|review|config|value"],
  ["할 일", "todo"],
  ["이 상태", "state"],
  ["로그를분석해서보고서만들어줘", "log|analyze|report|create"],
  ["결과 경로 평가", "result|path|evaluate"],
  ["PDF를 main에서 commit해줘, API서버", "server"],
  ["배포".normalize("NFD"), "deploy"],
  ["그거 좀 다시 해 주세요", ""],
  ["너구리를", "너구리"],
  ["plain English", ""],
])("the words of %j", ([text, expected]) => {
  expect(likeliest(text).join("|")).toBe(expected);
});

const CORPUS = "airtable supervisor mongoose keycloak sidekiq pagerduty jwt edge chosen soon ones hermes".split(" ");

test.for([
  ["에어테이블로", "airtable"],
  ["슈퍼바이저를", "supervisor"],
  ["몽구스", "mongoose"],
  ["키클록에서", "keycloak"],
  ["사이드킥", "sidekiq"],
  ["페이저듀티", "pagerduty"],
  ["제이더블유티", "jwt"],
  ["조선", "조선"],
  ["수원", "수원"],
  ["어른", "어른"],
])("by its sound, %s is %s", ([text, expected]) => {
  expect(likeliest(text, CORPUS)).toEqual([expected]);
});

test("every entry is well formed, and each of its spellings gives its senses", () => {
  for (const [kind, text] of Object.entries(vocabulary())) {
    for (const entry of text.split(/[;\n]/).filter(Boolean)) {
      expect(entry.trim()).toMatch(/^[가-힣]+(?:[ /][가-힣]+)*(?:: [a-z\d]+(?:,? [a-z\d]+)*)?$/);
      const [spellings, senses] = entry.trim().split(": ");
      for (const spelling of spellings.split("/")) {
        if (kind === "verbs") expect(spelling).toMatch(/.다$/);
        else expect([spelling, englishSenses(spelling)[0]?.senses.join(", ")]).toEqual([spelling, senses]);
      }
    }
  }
});

test("any text gives only words that it holds", () => {
  const syllable = fc.integer({ min: 0xac00, max: 0xd7a3 }).map((code) => String.fromCharCode(code));
  const text = fc.string({ unit: fc.oneof(syllable, fc.constantFrom(" ", "배포", "해줘", "를", "a", "스")) });
  const property = fc.property(text, (request) =>
    englishSenses(request, CORPUS).every(({ word }) => request.replaceAll(" ", "").includes(word.replaceAll(" ", ""))),
  );
  fc.assert(property, { seed: 1 });
});
