/** What a host attaches at the user's word. Any text may stand inside, its own closing tag included. */
const ATTACHMENT = "<(file|skill|skill-instruction) [^>\\n]{1,2000}>";
/** What a host or an extension adds by itself, known by the family of its tag, such as OmO's `<ultrawork-mode>`. */
const DIRECTIVE_TAG =
  "(?:omo|senpi|omp)[-_][\\w-]{1,60}|[\\w-]{1,60}[-_](?:mode|reminder|directive|notice|notification)|peer_message";
/** A directive starts a line, so a tag that the user's sentence mentions is none. */
const DIRECTIVE = `(?:^<(${DIRECTIVE_TAG})|<(system-reminder|mcp-resource))(?: [^>\\n]{0,2000})?>`;
const OPENING = new RegExp(`${ATTACHMENT}|${DIRECTIVE}`, "gm");
const SKILL_NAME = /(?<=^<skill(?:-instruction)? name=")[^"\n]{1,200}/gm;
const SKILL_PREAMBLE = /^The user explicitly invoked the ".*$/gm;
const OMP_SKILL_HEADING = /^\[IMPORTANT: User invoked the "([^"\n]{1,200})" skill/;
/** No host adds more kinds of tag. Each that is never closed costs a search of the whole prompt. */
const UNCLOSED_TAGS = 20;

export interface Unwrapped {
  readonly words: string;
  /** The skills whose bodies were attached. */
  readonly skills: readonly string[];
}

/** omp sets a skill's body between a heading and a footer, with the user's words last. The other hosts use a tag. */
function withSkillTag(prompt: string): string {
  const name = OMP_SKILL_HEADING.exec(prompt)?.[1];
  if (name === undefined) return prompt;
  const footer = prompt.lastIndexOf("\n[Skill directory: ");
  const [, words = ""] = (footer >= 0 && /\nUser: (.*)/s.exec(prompt.slice(footer))) || [];
  return `<skill name="${name}"></skill>${words}`;
}

/**
 * Hosts escape nothing in an attachment, but put them all before the user's words and close each on a new line.
 * So only the last such closing tag is sure to be the host's.
 */
function lastClosing(prompt: string, closing: string, from: number): number {
  const onNewLine = prompt.lastIndexOf(`\n${closing}`);
  return onNewLine >= from ? onNewLine + 1 : prompt.lastIndexOf(closing);
}

/** Parts the user's words from the files, skill bodies and directives that a host sends with them. */
export function unwrap(sent: string): Unwrapped {
  const prompt = withSkillTag(sent);
  const unclosed = new Set<string>();
  const skills: string[][] = [];
  let words = "";
  let from = 0;
  for (const { 0: opening, 1: attached, 2: directive, 3: inline, index } of prompt.matchAll(OPENING)) {
    const closing = `</${attached ?? directive ?? inline}>`;
    if (index < from || unclosed.has(closing)) continue;
    const body = index + opening.length;
    const holdsText = attached !== undefined && /[\r\n]/.test(prompt.charAt(body));
    const end = holdsText ? lastClosing(prompt, closing, body) : prompt.indexOf(closing, body);
    if (end < body) {
      if (unclosed.add(closing).size > UNCLOSED_TAGS) break;
      continue;
    }
    if (attached?.startsWith("skill")) skills.push(prompt.slice(index, end).match(SKILL_NAME) ?? []);
    words += prompt.slice(from, index);
    from = end + closing.length;
  }
  words = (words + prompt.slice(from)).replace(SKILL_PREAMBLE, "").replace(/<\/?user-request>/g, "");
  return { words: words.trim(), skills: skills.flat() };
}
