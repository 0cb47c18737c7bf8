import { isChat, isGoAheadText, isTask } from "./asking.ts";
import { listedItems } from "./requirements.ts";

export interface Request {
  /** The user's own words, without the skill bodies, files and directives that a harness wraps round them. */
  readonly text: string;
  /** The items of the user's list, else the whole text. None for an empty text or mere chat. */
  readonly requirements: readonly string[];
  /** Whether the user wrote a list of things to do. */
  readonly hasList: boolean;
  readonly invokedSkills: readonly string[];
  /** Names written as `$name`, which invoke a skill only if one is so called. */
  readonly mentions: readonly string[];
}

const MENTION = /(?<=^|\s)\$[\w-]+/g;

/** `text` is the user's own words. */
export function buildRequest(text: string, invokedSkills: readonly string[] = []): Request {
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
