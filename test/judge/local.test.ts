import { expect, test } from "vitest";
import { localJudge, shortlist } from "../../src/judge/local.ts";
import { SKILLS } from "../lib/lexical/skills.ts";

const choice = (query) => ({ type: "choice", instructions: "Which?", fitInstructions: "Any?", options: SKILLS, query });

test("ranks choices and does not guess at the rest", async () => {
  const questions = {
    clear: choice("merge these PDFs"),
    unclear: choice("rename this variable"),
    done: { type: "noul", instructions: "Done?", criteria: { true: "yes", false: "no" } },
    progress: { type: "score", instructions: "Progress?", levels: ["none", "some"] },
  };
  const { answers } = await localJudge.ask({}, questions, new AbortController().signal);
  expect(answers).toMatchObject({
    clear: { type: "ranking", pick: "pdf" },
    unclear: { type: "ranking", pick: undefined },
    done: { type: "unknown" },
    progress: { type: "unknown" },
  });
  expect(answers.clear.ranked).toHaveLength(SKILLS.length);
  expect(answers.clear.ranked[0]).toEqual({ name: "pdf", score: expect.any(Number) });
});

test.for([
  ["Slack으로 알려줘", 3, ["slack-notify", "pdf", "xlsx"]],
  ["화면을 캡처해줘", 3, ["playwright", "frontend-design", "pdf"]],
  ["сделай снимок", 3, ["pdf", "xlsx", "git-master"]],
  ["", 0, ["pdf"]],
  ["", 99, SKILLS.map(({ name }) => name)],
])("the shortlist for %j with limit %i", ([query, limit, names]) => {
  expect(shortlist(query, SKILLS, limit).map(({ name }) => name)).toEqual(names);
});
