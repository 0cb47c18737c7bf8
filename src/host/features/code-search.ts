import * as z from "zod";
import { isJudging } from "../../config/schema.ts";
import type { CodeIndex } from "../../search/code-index.ts";
import { MAX_QUERY_CHARS } from "../../search/format-limits.ts";
import type { Feature } from "../feature.ts";
import { registerTool } from "../tools.ts";

const RESULTS = 8;

const DESCRIPTION =
  "Find code in this project by what it does or by an identifier. Returns paths, line numbers and exact excerpts, " +
  "best first. Words that the code itself would use work best. For every occurrence of an exact string, use grep.";

/** Offers `jev_code_search`. Nothing is indexed until its first call. */
export const codeSearch: Feature<void> = {
  async start(session) {
    const { config, context } = session;
    if (!config.experimentalCodeSearch || !isJudging(config) || !context.isProjectTrusted?.()) return;
    const { cwd } = session.place;
    const root = await (await import("../../search/git.ts")).findGitRoot(cwd);
    if (root === undefined) return;

    let index: CodeIndex | undefined;
    session.on("session_shutdown", () => index?.close());
    registerTool(session, {
      name: "jev_code_search",
      label: "Code search",
      description: DESCRIPTION,
      prefersScript: true,
      input: z.object({
        query: z.string().max(MAX_QUERY_CHARS).describe("What the code does, or an identifier"),
        path: z.string().optional().describe("A folder or file of the project (default: the working directory)"),
      }),
      async run({ query, path }, { signal, progress }) {
        const [{ CodeIndex }, { search }, { answerText, progressText }] = await Promise.all([
          import("../../search/code-index.ts"),
          import("../../search/search.ts"),
          import("../../search/format.ts"),
        ]);
        index ??= new CodeIndex({ root, maxFileBytes: config.limits.searchFileBytes });
        const result = await search({
          index,
          root,
          cwd,
          query,
          path,
          limit: RESULTS,
          // After `/jev mode off` the tool stays, for the cache's sake, but sends nothing.
          judge: isJudging(session.config) ? session.judge : undefined,
          mayRead: (file) => session.mayRead(file),
          signal,
          onProgress: (done, total) => progress(progressText(done, total)),
        });
        return answerText(result);
      },
    });
  },
};
