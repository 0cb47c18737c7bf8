import { fileURLToPath } from "node:url";
import * as z from "zod";
import type { Option } from "../../src/judge/judge.ts";
import { readJsonLines } from "../data.ts";
import { readCatalogue } from "../selection.ts";

const twinSchema = z.object({
  catalogue: z.enum(["skills", "tools"]),
  english: z.string(),
  korean: z.string(),
  gold: z.array(z.string()),
});
export type Twin = z.infer<typeof twinSchema> & { options: Option[] };
export type Half = "tuning" | "held-out";

const pathOf = (set: string): string => fileURLToPath(new URL(`${set}.jsonl`, import.meta.url));

export function readTwins(half: Half): Twin[] {
  const catalogues = { skills: readCatalogue(pathOf("skills")), tools: readCatalogue(pathOf("tools")) };
  return readJsonLines(pathOf(half), twinSchema).map((twin) => ({ ...twin, options: catalogues[twin.catalogue] }));
}

/** The Korean twins of the requests in `select-none`. */
export function readKoreanEverydayRequests(): string[] {
  return readJsonLines(pathOf("select-none"), z.object({ request: z.string() })).map(({ request }) => request);
}

/** The Korean twin of each query in `code-search`, by the query's id. */
export function readKoreanQueries(): Map<string, string> {
  const queries = readJsonLines(pathOf("code-search"), z.object({ id: z.string(), query: z.string() }));
  return new Map(queries.map(({ id, query }) => [id, query]));
}
