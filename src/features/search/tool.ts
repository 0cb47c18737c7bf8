import * as z from "zod";
import { MAX_QUERY_CHARS } from "./result.ts";

/** Code search as a model meets it, in the harness and over MCP alike. */
export const SEARCH_TOOL = {
  name: "jev_code_search",
  description:
    "Find code in this project by what it does or by an identifier. Returns paths, line numbers and exact excerpts, " +
    "best first. Words that the code itself would use work best. For every occurrence of an exact string, use grep.",
  input: z.object({
    query: z.string().max(MAX_QUERY_CHARS).describe("What the code does, or an identifier"),
    path: z.string().optional().describe("A folder or file of the project (default: the working directory)"),
  }),
  limit: 8,
};

export type SearchInput = z.output<typeof SEARCH_TOOL.input>;
