import { buildRequest } from "../../../evidence/request.ts";
import type { Dialect } from "../dialect.ts";
import { jobOutcome } from "./outcome.ts";
import { CLAUDE_PROGRAM } from "./program.ts";
import { takeResults } from "./results.ts";
import { readHistory } from "./sessions/history.ts";
import { parseRequest } from "./sessions/request.ts";
import { installedSkills } from "./sessions/skills.ts";

/** A hook gets a skill's command as it was typed. */
const SKILL_COMMAND = /^\/([\w:-]+)(?:\s+|$)/;

export const CLAUDE: Dialect = {
  ...CLAUDE_PROGRAM,
  readHistory,
  installedSkills,
  takeResults,
  readPrompt(text) {
    if (text.startsWith("<task-notification>")) return { job: jobOutcome(text) };
    const [typed = "", skill] = SKILL_COMMAND.exec(text) ?? [];
    return { request: skill ? buildRequest(text.slice(typed.length), [skill]) : parseRequest(text) };
  },
};
