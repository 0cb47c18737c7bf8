import { isJudging } from "../../config/schema.ts";
import { findGitRoot } from "../../lib/git/root.ts";
import { unquoted } from "../../lib/paths/typed.ts";
import type { Feature } from "../../runtime/feature.ts";
import type { Session } from "../../runtime/session.ts";
import { registerTool } from "../../runtime/tools.ts";
import type { CodeIndex } from "./code-index.ts";
import type { Answer } from "./result.ts";
import { SEARCH_TOOL } from "./tool.ts";

/** A host shows the answer as one message, and wraps it at a width that we are not told. */
const SHOWN = { limit: 5, columns: 76 };

interface Request {
  readonly query: string;
  readonly path?: string;
  readonly limit: number;
  readonly signal: AbortSignal;
  progress(text: string): void;
}

/** The tool and the command share one index. Nothing is indexed until the first search. */
class ProjectSearch {
  readonly session: Session;
  readonly #root: string | undefined;
  #index: CodeIndex | undefined;

  constructor(session: Session, root: string | undefined) {
    this.session = session;
    this.#root = root;
    session.on("closing", () => this.#index?.close());
  }

  /** What keeps the tool from the agent here, whatever the settings say. */
  get obstacle(): string | undefined {
    if (this.#root === undefined) return "this is not a Git project";
    return this.session.harness.isProjectTrusted() ? undefined : "the host does not trust this project";
  }

  /** After `/jev mode off` the tool stays, for the cache's sake, but sends nothing. */
  get isSwitchedOn(): boolean {
    const { config } = this.session;
    return config.experimentalCodeSearch && isJudging(config) && this.obstacle === undefined;
  }

  async find({ progress, ...request }: Request): Promise<Answer> {
    const { session } = this;
    const root = this.#root;
    if (root === undefined) throw new Error("Search needs a Git project. Start in one, or run `git init` and reload.");
    const { CodeIndex, search, progressText } = await import("./searcher.ts");
    this.#index ??= new CodeIndex({
      root,
      cacheFolder: session.cacheFolder("search"),
      maxFileBytes: session.config.limits.searchFileBytes,
    });
    return search({
      ...request,
      index: this.#index,
      root,
      cwd: session.place.cwd,
      judge: this.isSwitchedOn ? session.judge : undefined,
      mayRead: (file) => session.mayRead(file),
      onProgress: (done, total) => progress(progressText(done, total)),
    });
  }
}

function offerTool(project: ProjectSearch): void {
  registerTool(project.session, {
    name: SEARCH_TOOL.name,
    label: "Code search",
    description: SEARCH_TOOL.description,
    prefersScript: true,
    input: SEARCH_TOOL.input,
    async run({ query, path }, { signal, progress }) {
      const { answerText } = await import("./searcher.ts");
      return answerText(await project.find({ query, path, limit: SEARCH_TOOL.limit, signal, progress }));
    },
  });
}

async function showSearch(project: ProjectSearch, typed: string): Promise<string[]> {
  const { session } = project;
  const query = unquoted(typed);
  if (query === "") throw new Error("Say what to look for, as in /jev search where passwords are hashed.");
  const cancel = new AbortController();
  const widget = session.harness.ui.progress?.("search", () => cancel.abort());
  const progress = (text: string): void => {
    if (!session.closed) widget?.show([text]);
  };
  try {
    const { summaryOf, terminalAnswer } = await import("./searcher.ts");
    const result = await project.find({ query, limit: SHOWN.limit, signal: cancel.signal, progress });
    const answer = terminalAnswer(result.results, result.query, {
      columns: SHOWN.columns,
      paint: (_kind, text) => text,
    });
    return session.redact(`${summaryOf(result)}\n\n${answer}`.trimEnd()).split("\n");
  } catch (error) {
    if (cancel.signal.aborted) return ["The search was stopped."];
    throw error;
  } finally {
    if (!session.closed) widget?.close();
  }
}

/** `/jev search` for the user, and `jev_code_search` for the agent. */
export const codeSearch: Feature<ProjectSearch> = {
  async start(session) {
    const project = new ProjectSearch(session, await findGitRoot(session.place.cwd));
    if (project.isSwitchedOn) offerTool(project);
    return project;
  },
  commands: {
    search: { group: "context", takes: "QUERY", about: "find code by what it does", run: showSearch },
  },
};
