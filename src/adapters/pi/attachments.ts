import type { Span } from "../../lib/text/pattern.ts";

/** What a host attaches at the user's word. Any text may stand inside, its own closing tag included. */
const ATTACHMENT = "<(file|skill|skill-instruction) [^>\\n]{1,2000}>";
/** The same tag where text follows it. A path may hold `>`, so the tag ends with its line. */
const TEXT_OPENING = /<(file|skill|skill-instruction) (?:name|path)="(?:(?!<(?:file|skill))[^\n]){1,8200}?">(?=\r?\n)/g;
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
 * So only the last such closing tag is sure to be the host's. Each kind is looked for by itself, since what seems to lie
 * inside another attachment, or inside piped text, may be the real one.
 */
function textAttachments(prompt: string): Span[] {
  const spans = new Map<string, Span>();
  for (const { 1: tag = "", index: start } of prompt.matchAll(TEXT_OPENING)) {
    if (spans.has(tag)) continue;
    const closing = `</${tag}>`;
    const onNewLine = prompt.lastIndexOf(`\n${closing}`);
    spans.set(tag, { start, end: onNewLine > start ? onNewLine + 1 + closing.length : start });
  }
  return [...spans.values()];
}

/** Directives, and attachments that close where they say. */
function closedTags(prompt: string): Span[] {
  const unclosed = new Set<string>();
  const spans: Span[] = [];
  for (const { 0: opening, 1: attached, 2: directive, 3: inline, index } of prompt.matchAll(OPENING)) {
    const closing = `</${attached ?? directive ?? inline}>`;
    if (index < (spans.at(-1)?.end ?? 0) || unclosed.has(closing)) continue;
    const end = prompt.indexOf(closing, index + opening.length);
    if (end >= 0) spans.push({ start: index, end: end + closing.length });
    else if (unclosed.add(closing).size > UNCLOSED_TAGS) break;
  }
  return spans;
}

/** Parts the user's words from the files, skill bodies and directives that a host sends with them. */
export function unwrap(sent: string): Unwrapped {
  const prompt = withSkillTag(sent);
  const skills: string[] = [];
  const without = (text: string, spans: Span[]): string => {
    let kept = "";
    let from = 0;
    for (const { start, end } of spans.sort((a, b) => a.start - b.start)) {
      if (start >= from && text.startsWith("<skill", start))
        skills.push(...(text.slice(start, end).match(SKILL_NAME) ?? []));
      kept += text.slice(from, Math.max(from, start));
      from = Math.max(from, end);
    }
    return kept + text.slice(from);
  };
  const rest = without(prompt, textAttachments(prompt));
  const words = without(rest, closedTags(rest))
    .replace(SKILL_PREAMBLE, "")
    .replace(/<\/?user-request>/g, "");
  return { words: words.trim(), skills };
}
