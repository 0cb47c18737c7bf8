import type { Answer, ChoiceQuestion, Option } from "../judge/judge.ts";
import { acceptedPick } from "../judge/pick.ts";
import { quoted } from "../lib/text/quote.ts";
import { type Advisor, type Inquiry, type Situation, type Skill, silent, speak, type Verdict } from "./advisor.ts";

/** In a shorter list the descriptions alone tell skills apart. */
const RERANK_FROM_SKILLS = 24;
const RERANK_TOP = 3;
const RERANK_BODY_CHARS = 500;
/** Left for a failure and for completion. */
const RERANK_RESERVED_CALLS = 2;
/** Under this, nothing is worth a second look. TypeSafe's skill cookbook gates its second pass here. */
const RERANK_LEAST_FIT = 0.3;
/** After this many turns the agent has chosen its way, and a late hint would only distract it. A guess. */
const HINT_LIFE_TURNS = 3;
/** Harnesses allow a skill's name 64 characters. */
const NAME_CHARS = 80;

export function skillQuestion(request: string, options: readonly Option[]): ChoiceQuestion {
  return {
    type: "choice",
    instructions: "Which skill's instructions would most help a coding agent to carry out the request?",
    fitInstructions: "Is one of the listed skills meant for a request like this one?",
    options,
    query: request,
  };
}

function suggest({ catalogue, config, evidence, quote }: Situation, answer: Answer | undefined): Verdict {
  const pick = acceptedPick(answer, config.thresholds);
  if (pick.name === undefined) return silent(pick.reason);
  const path = catalogue.skills.find(({ name }) => name === pick.name)?.path;
  const isUnread = (): boolean => !evidence.used.hasSkill(pick.name, path);
  if (!isUnread()) return silent(`${pick.name} fits, but the agent has read it`);
  // The key and the finding are saved, and shown too.
  const name = quote(pick.name, NAME_CHARS);
  return speak(
    {
      key: `skill:${name}`,
      text: `The ${quoted(name, "words")} skill looks relevant to this request. Read its SKILL.md first, or ignore this if it does not fit.`,
      stillApplies: () => isUnread() && evidence.turn <= HINT_LIFE_TURNS,
    },
    { skill: name },
  );
}

function finalists({ catalogue, config, callsLeft }: Situation, answer: Answer | undefined): Skill[] {
  const isWorthACall =
    config.skillRerank && catalogue.skills.length >= RERANK_FROM_SKILLS && callsLeft() > RERANK_RESERVED_CALLS;
  if (!isWorthACall || answer?.type !== "choice" || answer.fit < RERANK_LEAST_FIT) return [];
  return answer.ranked.slice(0, RERANK_TOP).flatMap(({ name }) => catalogue.skills.filter((s) => s.name === name));
}

function rerank(situation: Situation, skills: readonly Skill[], first: Answer | undefined): Inquiry {
  const options = skills.map(({ name, description, body }) => ({
    name,
    description: `${description}\n${situation.quote(body(), RERANK_BODY_CHARS)}`,
  }));
  return {
    kind: "inquiry",
    purpose: "skill",
    questions: { skill: skillQuestion(situation.request.text, options) },
    read: ({ skill }) => suggest(situation, skill?.type === "choice" ? skill : first),
  };
}

export const skills: Advisor = {
  id: "skills",
  priority: 30,
  moments: ["prompt"],
  asks: ["skill"],
  consider(situation) {
    const { catalogue, request } = situation;
    if (catalogue.skills.length === 0) return silent("no skill is loaded");
    if (request.invokedSkills.length > 0 || catalogue.skills.some(({ name }) => request.mentions.includes(name))) {
      return silent("the user invoked a skill");
    }
    return {
      kind: "inquiry",
      purpose: "skill",
      // Skills already read stay on the list: without the best fit, the judge would settle for the second best.
      questions: { skill: skillQuestion(situation.request.text, catalogue.skills) },
      read({ skill }) {
        const top = finalists(situation, skill);
        return top.length > 0 ? rerank(situation, top, skill) : suggest(situation, skill);
      },
    };
  },
  expectedActionOf: ({ key }, evidence) => ({
    wanted: true,
    seen: () => evidence.used.hasSkill(key.replace(/^skill:/, ""), undefined),
  }),
};
