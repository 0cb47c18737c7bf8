import { listedItems } from "./requirements.ts";

export interface Request {
  /** The user's own words, without the skill bodies, files and reminders that a host wraps round them. */
  readonly text: string;
  /** The numbered or bulleted items outside code blocks, else the whole text. */
  readonly requirements: readonly string[];
  /** Whether the user wrote a list of things to do. */
  readonly hasList: boolean;
  readonly invokedSkills: readonly string[];
  /** Names written as `$name`, which invoke a skill only if one is so called. */
  readonly mentions: readonly string[];
}

const WRAPPER_OPENING = /<(skill-instruction|skill|file|system-reminder)(?: [^>\n]{0,2000})?>/g;
const SKILL_PREAMBLE = /^The user explicitly invoked the ".*$/gm;
const SKILL_INVOCATION = /(?<=<skill(?:-instruction)? name=")[^"\n]{1,200}|(?<=(?:^|\s)[/$]skill:)\S+/g;
const OMP_SKILL_HEADING = /^\[IMPORTANT: User invoked the "([^"\n]{1,200})" skill/;
const MENTION = /(?<=^|\s)\$[\w-]+/g;
const INJECTED =
  /^\s*(?:\[SYSTEM (?:DIRECTIVE|REMINDER)|<system-(?:notice|directive)|<task-notification)|<!-- OMO_INTERNAL/;

const GO_AHEAD_WORDS = [
  "please|pls|ok|okay|yes|yeah|yep|y|sure|sounds good|go on|go ahead|go for it|go|do it",
  "continue(?: working)?|keep (?:going|working)|carry on|proceed|resume|try again|retry",
  "네|넵|응|예|그래|좋아요?|ㅇㅇ|ㄱㄱ|고고|계속|진행|이어서|다시|해|하세요|하자|줘|봐|주세요",
  "请|继续|接着|执行|做|重试|好的|好|可以|行|嗯|吧",
];
const GO_AHEAD = new RegExp(`^(?:(?:${GO_AHEAD_WORDS.join("|")})[\\s,.!~。，！…]*)+$`, "iu");
/** Words typed in mid-run that no check could prove: a pause, thanks, or a question about the work. */
const ASIDE =
  /^(?:wait|stop|hold on|thanks|thank you|기다려|잠깐만?|멈춰|고마워요?|감사합니다|等一下|等等|停|谢谢)[.!~。！]*$|^(?:(?:what|why|how long|where)\b|왜 |为什么|为啥)[^\n.?？。]*[?？]$/i;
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

/** omp sets a skill's body between a heading and a footer, with the user's words last. The other hosts use a tag. */
function withSkillTag(prompt: string): string {
  const name = OMP_SKILL_HEADING.exec(prompt)?.[1];
  if (name === undefined) return prompt;
  const footer = prompt.lastIndexOf("\n[Skill directory: ");
  const [, words = ""] = (footer >= 0 && /\nUser: (.*)/s.exec(prompt.slice(footer))) || [];
  return `<skill name="${name}"></skill>${words}`;
}

/** Undefined for a message that a host or an extension wrote in the user's name. */
export function parseRequest(sent: string): Request | undefined {
  const prompt = withSkillTag(sent);
  const text = withoutWrappers(prompt);
  const invokedSkills = prompt.match(SKILL_INVOCATION) ?? [];
  if (INJECTED.test(text) || (text === "" && invokedSkills.length === 0)) return undefined;
  const items = listedItems(text);
  return {
    text,
    requirements: items.length > 0 || text === "" ? items : [text],
    hasList: items.length > 0,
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
    requirements: [...new Set([...earlier.requirements, ...(ASIDE.test(addition.text) ? [] : addition.requirements)])],
    hasList: earlier.hasList || addition.hasList,
    invokedSkills: [...earlier.invokedSkills, ...addition.invokedSkills],
  };
}
