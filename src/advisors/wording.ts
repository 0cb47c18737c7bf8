import { quoted } from "../lib/text/quote.ts";
import type { Situation } from "./advisor.ts";

const NAME_CHARS = 80;

/** A model may call a tool by any name, and an MCP server may give one any name. */
export function toolName({ quote }: Pick<Situation, "quote">, tool: string): string {
  return quoted(quote(tool, NAME_CHARS));
}
