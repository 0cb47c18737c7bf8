import { isJudging } from "../../config/schema.ts";
import { findGitRoot } from "../../lib/git/root.ts";
import type { Feature } from "../../runtime/feature.ts";
import { registerTool } from "../../runtime/tools.ts";
import type { CodeIndex } from "./code-index.ts";
import { SEARCH_TOOL } from "./tool.ts";

/** Offers `jev_code_search`. Nothing is indexed until its first call. */
export const codeSearch: Feature<void, "registerTool"> = {
  needs: ["registerTool"],
  async start(session) {
    const { config, harness } = session;
    if (!config.experimentalCodeSearch || !isJudging(config) || !harness.isProjectTrusted()) return;
    const { cwd } = session.place;
    const root = await findGitRoot(cwd);
    if (root === undefined) return;

    let index: CodeIndex | undefined;
    session.on("closing", () => index?.close());
    registerTool(session, {
      name: SEARCH_TOOL.name,
      label: "Code search",
      description: SEARCH_TOOL.description,
      prefersScript: true,
      input: SEARCH_TOOL.input,
      async run({ query, path }, { signal, progress }) {
        const { CodeIndex, search, answerText, progressText } = await import("./searcher.ts");
        index ??= new CodeIndex({
          root,
          cacheFolder: session.cacheFolder("search"),
          maxFileBytes: config.limits.searchFileBytes,
        });
        const result = await search({
          index,
          root,
          cwd,
          query,
          path,
          limit: SEARCH_TOOL.limit,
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
