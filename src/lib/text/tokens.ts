import { withCommas } from "./words.ts";

const ASCII_CHARS_PER_TOKEN = 4;
/** A Korean, Chinese or Japanese character has two bytes beyond its first, and costs about one token. */
const TOKENS_PER_EXTRA_BYTE = 0.4;
/** What providers charge for an image of ordinary size, whatever its bytes. */
const IMAGE_TOKENS = 1200;

/** An estimate, with no tokenizer: four ASCII characters a token, and about one for each CJK character. */
export function estimateTokens(text: string): number {
  const extraBytes = Buffer.byteLength(text) - text.length;
  return Math.ceil(text.length / ASCII_CHARS_PER_TOKEN + extraBytes * TOKENS_PER_EXTRA_BYTE);
}

export function tokenCount(tokens: number): string {
  return `${withCommas(tokens)} tokens`;
}

export function roughTokens(tokens: number): string {
  return `~${tokenCount(tokens)}`;
}

interface Part {
  readonly type?: string;
  readonly text?: string;
  readonly thinking?: string;
  readonly arguments?: unknown;
}

function partTokens(part: Part | null): number {
  if (part?.type === "image") return IMAGE_TOKENS;
  return estimateTokens(String(part?.text ?? part?.thinking ?? JSON.stringify(part?.arguments) ?? ""));
}

/** For the `content` of a host's message: a text, or a list of parts. */
export function contentTokens(content: unknown): number {
  if (typeof content === "string") return estimateTokens(content);
  return Array.isArray(content) ? content.reduce((total: number, part) => total + partTokens(part), 0) : 0;
}
