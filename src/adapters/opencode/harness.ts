import { homedir } from "node:os";
import { isDeepStrictEqual } from "node:util";
import type { Catalogue } from "../../advisors/advisor.ts";
import type { AgentPlace } from "../../evidence/vocabulary.ts";
import type { Option } from "../../judge/judge.ts";
import { logError } from "../../lib/debug/log.ts";
import { isSwitchedOn } from "../../lib/surroundings.ts";
import type { SessionArchive } from "../../runtime/archive.ts";
import type { Abilities, AgentModel, Harness, HarnessTool, PluginSetup, Transcript } from "../../runtime/harness.ts";
import { FormatArchive } from "../../runtime/saved/format.ts";
import type { UserInterface } from "../../runtime/user-interface.ts";
import { cacheUseOf, contextTokens } from "./context-size.ts";
import { modelNamed, type Notice, noticeText, type Program } from "./program.ts";
import { OPENCODE_SESSIONS } from "./sessions/format.ts";
import { SessionStore } from "./store.ts";
import { OPENCODE_VOCABULARY, withMcpServers } from "./vocabulary.ts";

const LACKS: Harness["lacks"] = [
  {
    what: "Jev's controls for the model and its tools",
    settings: ["decisions.modelRouting", "decisions.thinkingLevel", "decisions.toolActivation"],
  },
  { what: "Jev's watch on each command's status", settings: ["decisions.exactStatus"] },
];

const PLUGIN_SETUP: PluginSetup = {
  files: [
    "~/.config/opencode/config.json",
    ...["~/.config/opencode/", ".opencode/", ""].flatMap((folder) => [
      `${folder}opencode.json`,
      `${folder}opencode.jsonc`,
    ]),
  ],
  commands: /^opencode plugin remove\b/,
};

const wordsOf = (list: readonly Option[]): string[] => list.flatMap(({ name, description }) => [name, description]);

/** Keeps the earlier list while it says the same, since the embedded judge indexes each list once. */
function steady<Item extends Option>(before: readonly Item[], now: readonly Item[]): readonly Item[] {
  return isDeepStrictEqual(wordsOf(before), wordsOf(now)) ? before : now;
}

/**
 * One session of OpenCode, in either version. It has no `rewind`: version 1's own revert, and the undoing of it, also
 * overwrite what the user has edited since.
 */
export class OpenCodeHarness implements Harness {
  readonly name: string;
  readonly sessionId: string;
  /** A copy, since one process serves many sessions and projects. A subagent's starts from its parent's. */
  readonly env: NodeJS.ProcessEnv;
  readonly subagent: Harness["subagent"];
  readonly rewritesResults = true;
  readonly lacks = LACKS;
  readonly pluginSetup = PLUGIN_SETUP;
  readonly store: SessionStore;
  readonly ui: UserInterface;
  /** Those that this session's features have registered. */
  readonly tools = new Map<string, HarnessTool>();
  readonly lostReasoning = new Set<string>();
  place: AgentPlace;
  /** `provider/id`, as of the latest request. */
  modelName: string | undefined;
  isRunning = false;
  /** While a command runs, all that is said is its answer. */
  isAnswering = false;
  readonly #program: Program;
  #models: readonly AgentModel[] = [];
  #catalogue: Catalogue = { skills: [], tools: [] };
  #shown: Promise<unknown> = Promise.resolve();

  constructor(program: Program, sessionId: string, parent?: Harness) {
    this.#program = program;
    this.name = program.name;
    this.sessionId = sessionId;
    this.env = { ...(parent?.env ?? process.env) };
    this.subagent = parent && "parent's process";
    this.place = { cwd: program.directory, home: homedir(), vocabulary: OPENCODE_VOCABULARY };
    this.store = new SessionStore(this.place.home, sessionId);
    this.ui = {
      takesCommands: true,
      tell: (level, lines) => this.#show(level, lines, this.isAnswering),
      greet: (lines) => this.#show("info", parent ? [] : lines, false),
      card: ({ tone, heading, details = [], routine }) =>
        this.#show(tone === "warning" ? "warning" : "info", routine || parent ? [] : [heading, ...details], true),
    };
  }

  /** A new one each time, since an archive keeps what it has read. */
  get archive(): SessionArchive {
    return new FormatArchive(OPENCODE_SESSIONS, { ...this.place, env: this.env }, (message) =>
      this.ui.tell("warning", [message]),
    );
  }

  get transcript(): Transcript {
    return {
      clearsOldResults: false,
      lostReasoning: this.lostReasoning,
      contextTokens: () => contextTokens(this.store.history()),
      cacheUse: () => cacheUseOf(this.store.history()),
      lateOutput: () => [],
    };
  }

  /**
   * OpenCode asks nobody before it runs a project's own plugins, so it trusts each project whose config it reads.
   * A value that sends, runs or loosens something still needs `jev trust`.
   */
  isProjectTrusted(): boolean {
    return ![this.env.OPENCODE_DISABLE_PROJECT_CONFIG, this.env.OPENCODE_CONFIG_PROJECT_DISABLE].some(isSwitchedOn);
  }

  isIdle(): boolean {
    return !this.isRunning;
  }

  model(): AgentModel | undefined {
    return this.#models.find(({ name }) => name === this.modelName);
  }

  catalogue(): Catalogue {
    const { skills, tools } = this.#catalogue;
    this.#catalogue = { skills, tools: steady(tools, this.#program.tools()) };
    return this.#catalogue;
  }

  /** Before the session starts. An MCP tool is named after its server, and nothing else marks it. */
  async readMcpServers(): Promise<void> {
    this.place = { ...this.place, vocabulary: withMcpServers(await this.#program.mcpServers()) };
  }

  async readSkillsAndModels(): Promise<void> {
    const [skills, models] = await Promise.all([this.#program.skills(), this.#program.models()]);
    this.#catalogue = { ...this.#catalogue, skills: steady(this.#catalogue.skills, skills) };
    this.#models = models;
  }

  registerTool(tool: HarnessTool): void {
    this.tools.set(tool.name, tool);
  }

  readonly askModel: Abilities["askModel"] = async (question) => {
    const wanted = question.model;
    const models = wanted === undefined ? [] : await this.#program.models();
    const found = models.find(({ name }) => name === wanted) ?? models.find(({ id }) => id === wanted);
    if (wanted !== undefined && !found) throw new Error(`OpenCode has no model ${wanted}`);
    const name = found?.name ?? this.modelName;
    const text = await this.#program.askModel(this.sessionId, name ? modelNamed(name) : undefined, question);
    return { text, model: name ?? "the default model" };
  };

  sendToAgent(_type: string, text: string): void {
    this.#inTurn(() => this.#program.send(this.sessionId, text));
  }

  /** Resolves when all that was said has reached OpenCode. */
  async delivered(): Promise<void> {
    await this.#shown;
  }

  #show(level: Notice["level"], lines: readonly string[], stays: boolean): void {
    if (lines.length > 0)
      this.#inTurn(() => this.#program.show({ sessionId: this.sessionId, level, text: noticeText(lines), stays }));
  }

  #inTurn(deliver: () => Promise<unknown>): void {
    this.#shown = this.#shown.then(deliver).catch((error: unknown) => logError("a message to OpenCode", error));
  }
}
