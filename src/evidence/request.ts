import { unwrap } from "../adapters/pi/attachments.ts";
import { isChat, isGoAheadText, isTask } from "./asking.ts";
import { listedItems } from "./requirements.ts";

export interface Request {
  /** The user's own words, without the skill bodies, files and directives that a host wraps round them. */
  readonly text: string;
  /** The items of the user's list, else the whole text. None for an empty text or mere chat. */
  readonly requirements: readonly string[];
  /** Whether the user wrote a list of things to do. */
  readonly hasList: boolean;
  readonly invokedSkills: readonly string[];
  /** Names written as `$name`, which invoke a skill only if one is so called. */
  readonly mentions: readonly string[];
}

const SKILL_COMMAND = /(?<=(?:^|\s)[/$]skill:)\S+/g;
const MENTION = /(?<=^|\s)\$[\w-]+/g;
const INJECTED =
  /^\s*(?:\[SYSTEM (?:DIRECTIVE|REMINDER)|<system-(?:notice|directive)|<task-notification|Continue the active omo ulw-loop run\.\n|task completion\s+name:)|<!-- OMO_INTERNAL/;

/** Undefined for a message that a host or an extension wrote in the user's name. */
export function parseRequest(sent: string): Request | undefined {
  const { words: text, skills } = unwrap(sent);
  const invokedSkills = [...skills, ...(text.match(SKILL_COMMAND) ?? [])];
  if (INJECTED.test(text) || (text === "" && invokedSkills.length === 0)) return undefined;
  const items = listedItems(text);
  return {
    text,
    requirements: items.length > 0 || isChat(text) ? items : [text],
    hasList: items.length > 0,
    invokedSkills,
    mentions: (text.match(MENTION) ?? []).map((mention) => mention.slice(1)),
  };
}

/** A bare "continue" asks for nothing new. */
export function isGoAhead({ text }: Request): boolean {
  return isGoAheadText(text);
}

export function amend(earlier: Request, addition: Request): Request {
  const hasList = earlier.hasList || addition.hasList;
  // Most words typed in mid-run are remarks, and a plain request of several lines may hold pasted text.
  const tasksOf = ({ requirements, hasList: isList }: Request): readonly string[] =>
    isList ? requirements : requirements.filter((text) => isTask(text) && !(hasList && text.includes("\n")));
  return {
    ...addition,
    // The newest words lead, since long text is cut from its end.
    text: `${addition.text}\n\n(Said during work on: ${earlier.text})`,
    requirements: [...new Set([...(hasList ? tasksOf(earlier) : earlier.requirements), ...tasksOf(addition)])],
    hasList,
    invokedSkills: [...earlier.invokedSkills, ...addition.invokedSkills],
  };
}
