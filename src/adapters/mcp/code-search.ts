import { isJudging } from "../../config/schema.ts";
import type { CodeIndex } from "../../features/search/code-index.ts";
import { SearchError } from "../../features/search/errors.ts";
import { resultOf } from "../../features/search/result.ts";
import { SEARCH_TOOL, type SearchInput } from "../../features/search/tool.ts";
import { connectJudge } from "../../judge/remote.ts";
import { resolveTarget } from "../../judge/target.ts";
import { findGitRoot } from "../../lib/git/root.ts";
import { errorMessage } from "../../lib/text/error.ts";
import type { Layer } from "../../router/layer.ts";
import { type Operation, OperationError } from "../../router/operation.ts";

interface CodeSearch extends Operation<SearchInput> {
  close(): Promise<void>;
}

/** Offered in a Git project if the plugin's config turns it on. Uses the plugin's judge; indexes at the first call. */
export async function offerCodeSearch(
  { plugin, settings }: Layer,
  cwd: string,
  readFilter?: () => Promise<(path: string) => boolean>,
): Promise<CodeSearch | undefined> {
  const { config } = plugin;
  if (!settings.enabled || !config.experimentalCodeSearch || !isJudging(config)) return undefined;
  const root = await findGitRoot(cwd);
  if (root === undefined) return undefined;

  const { env } = process;
  const target = resolveTarget(config, env);
  const judge = target.kind === "remote" ? connectJudge({ config, env, target }) : undefined;
  const { name, description, input, limit } = SEARCH_TOOL;
  let index: CodeIndex | undefined;
  return {
    name,
    description,
    input,
    async run({ query, path }, _layer, signal) {
      const [{ CodeIndex }, { search }, { projectReadFilter }] = await Promise.all([
        import("../../features/search/code-index.ts"),
        import("../../features/search/search.ts"),
        import("../../features/permissions/project.ts"),
      ]);
      const mayRead = await (readFilter?.() ?? projectReadFilter(cwd, plugin)).catch((error: unknown) => {
        throw new OperationError("badInput", errorMessage(error));
      });
      index ??= new CodeIndex({ root, maxFileBytes: config.limits.searchFileBytes });
      try {
        return resultOf(await search({ index, root, cwd, query, path, limit, judge, mayRead, signal }));
      } catch (error) {
        throw error instanceof SearchError ? new OperationError("badInput", error.message) : error;
      }
    },
    async close() {
      judge?.close();
      await index?.close();
    },
  };
}
