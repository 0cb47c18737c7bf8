export interface Request {
  /** The user's own words, without the skill bodies, files and reminders that a host wraps round them. */
  readonly text: string;
  /** The numbered or bulleted items outside code blocks, else the whole text. */
  readonly requirements: readonly string[];
  readonly invokedSkills: readonly string[];
  /** Names written as `$name`, which invoke a skill only if one is so called. */
  readonly mentions: readonly string[];
}

const WRAPPER_OPENING = /<(skill-instruction|skill|file|system-reminder)(?: [^>\n]{0,2000})?>/g;
const SKILL_PREAMBLE = /^The user explicitly invoked the ".*$/gm;
const SKILL_INVOCATION = /(?<=<skill(?:-instruction)? name=")[^"\n]{1,200}|(?<=(?:^|\s)[/$]skill:)\S+/g;
const MENTION = /(?<=^|\s)\$[\w-]+/g;
const INJECTED =
  /^\s*(?:\[SYSTEM (?:DIRECTIVE|REMINDER)|<system-(?:notice|directive)|<task-notification)|<!-- OMO_INTERNAL/;

const LIST_ITEM =
  /^[ \t]*(?:(?:[-*+•]|\d{1,3}[.)])[ \t]+|\d{1,3}[、）]|\d{1,3}\.(?=\p{Script=Han}))(?:\[[ xX]\] )?(\S.*)/u;
const RULER = /^[-*\s]+$/;
const FENCE = /^[ \t]*(`{3,}|~{3,})/;

const GO_AHEAD =
  /^(?:(?:please|pls|ok|okay|yes|yeah|yep|y|sure|continue|go on|go ahead|go|keep going|carry on|proceed|resume|do it|네|응|예|그래|좋아|ㅇㅇ|(?:계속|진행|이어서)(?:해|하세요)?|해|줘|주세요|请|继续|接着|好的|好|吧)[\s,.!~。，！…]*)+$/iu;
/** No bare go-ahead is longer, and the pattern above is never run on more. */
const GO_AHEAD_CHARS = 30;

function withoutWrappers(prompt: string): string {
  let words = "";
  let from = 0;
  const unclosed = new Set<string>();
  for (const { 1: tag = "", index } of prompt.matchAll(WRAPPER_OPENING)) {
    if (index < from || unclosed.has(tag)) continue;
    const closing = prompt.indexOf(`</${tag}>`, index);
    if (closing < 0) {
      unclosed.add(tag);
      continue;
    }
    words += prompt.slice(from, index);
    from = closing + `</${tag}>`.length;
  }
  return (words + prompt.slice(from))
    .replace(SKILL_PREAMBLE, "")
    .replace(/<\/?user-request>/g, "")
    .trim();
}

function listItems(text: string): string[] {
  const items: string[] = [];
  let fence: string | undefined;
  for (const line of text.split(/\r?\n/)) {
    const marker = FENCE.exec(line)?.[1];
    if (fence !== undefined) {
      if (marker?.startsWith(fence)) fence = undefined;
    } else if (marker !== undefined && !line.trim().slice(marker.length).includes(marker)) {
      fence = marker;
    } else if (!RULER.test(line)) {
      const item = LIST_ITEM.exec(line)?.[1];
      if (item !== undefined) items.push(item.trim());
    }
  }
  return items;
}

/** Undefined for a message that a host or an extension wrote in the user's name. */
export function parseRequest(prompt: string): Request | undefined {
  const text = withoutWrappers(prompt);
  const invokedSkills = prompt.match(SKILL_INVOCATION) ?? [];
  if (INJECTED.test(text) || (text === "" && invokedSkills.length === 0)) return undefined;
  const items = listItems(text);
  return {
    text,
    requirements: items.length > 0 ? items : [text],
    invokedSkills,
    mentions: (text.match(MENTION) ?? []).map((mention) => mention.slice(1)),
  };
}

/** A bare "continue" asks for nothing new. */
export function isGoAhead({ text }: Request): boolean {
  return text.length <= GO_AHEAD_CHARS && GO_AHEAD.test(text);
}

export function amend(earlier: Request, addition: Request): Request {
  return {
    ...addition,
    // The newest words lead, since long text is cut from its end.
    text: `${addition.text}\n\n(Said during work on: ${earlier.text})`,
    requirements: [...earlier.requirements, ...addition.requirements],
    invokedSkills: [...earlier.invokedSkills, ...addition.invokedSkills],
  };
}
