import { withCommas } from "./words.ts";

const ASCII_CHARS_PER_TOKEN = 4;
/** A Korean, Chinese or Japanese character has two bytes beyond its first, and costs about one token. */
const TOKENS_PER_EXTRA_BYTE = 0.4;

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
