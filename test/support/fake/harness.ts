import type { Catalogue, Skill } from "../../../src/advisors/advisor.ts";
import type { ToolCall } from "../../../src/evidence/call.ts";
import type { AgentPlace } from "../../../src/evidence/vocabulary.ts";
import type { Abilities, AgentModel, Harness, HarnessTool } from "../../../src/runtime/harness.ts";
import type { UserInterface } from "../../../src/runtime/user-interface.ts";
import type { ModelRequest } from "../requests.ts";
import type { Script } from "../scripted-model.ts";
import { archiveOf, onTheWire, type Row, type SessionLog, tokensIn } from "./log.ts";
import { BUILT_IN_TOOLS, type FakeTool } from "./tools.ts";

const CONTEXT_WINDOW = 128_000;

export interface HarnessOptions {
  /** Each is `mock/<id>`, and a session starts with the first. */
  models?: Pick<AgentModel, "id" | "cost">[];
  /** Tools that the vocabulary does not list. A dormant one must be activated first. */
  tools?: Record<string, FakeTool & { isDormant?: boolean }>;
  /** The user named the model on the command line. */
  modelIsChosen?: boolean;
  /** The harness's own guard, which comes after the plugin's. */
  refuses?(call: ToolCall): boolean;
  /** The harness puts a call to the user after the plugin has answered. Gives their answer. */
  asksUser?(question: string): boolean;
  isUntrusted?: boolean;
  /** Replaces members of the `Harness`: `{ subagent: "own process" }`, or `{ rewind: undefined }`. */
  harness?: Partial<Harness>;
}

/** What outlasts a session. */
export interface Installation extends HarnessOptions {
  place: AgentPlace;
  env: NodeJS.ProcessEnv;
  sessions: string;
  skills: Skill[];
  model: Script;
}

/** The members that only the running agent can supply. */
type Agent = Pick<Abilities, "sendToAgent" | "rewind" | "runCommand" | "reload"> & Pick<Harness, "isIdle">;

/** A session's model, thinking level and tools. */
export class Setup {
  readonly models: AgentModel[];
  readonly #tools: Map<string, FakeTool & { isDormant?: boolean }>;
  readonly #skills: Skill[];
  model: AgentModel;
  level = "high";
  #catalogue: Catalogue | undefined;

  constructor({ models = [{ id: "scripted" }], tools, skills }: Installation) {
    const levels = ["off", "low", "medium", "high"] as const;
    this.models = models.map((each) => ({ name: `mock/${each.id}`, contextWindow: CONTEXT_WINDOW, levels, ...each }));
    this.model = this.models[0];
    this.#tools = new Map(Object.entries({ ...BUILT_IN_TOOLS, ...tools }));
    this.#skills = skills;
  }

  catalogue(): Catalogue {
    const listed = (dormant: boolean) =>
      [...this.#tools].flatMap(([name, { description, isDormant = false }]) =>
        isDormant === dormant ? { name, description } : [],
      );
    this.#catalogue ??= { skills: this.#skills, tools: listed(false), dormantTools: listed(true) };
    return this.#catalogue;
  }

  activeTool(name: string): FakeTool | undefined {
    const tool = this.#tools.get(name);
    return tool?.isDormant ? undefined : tool;
  }

  addTool({ name, ...tool }: Pick<HarnessTool, "name"> & FakeTool): void {
    this.#tools.set(name, tool);
    this.#catalogue = undefined;
  }

  activate(names: readonly string[]): string[] {
    const dormant = names.filter((name) => this.#tools.get(name)?.isDormant);
    for (const name of dormant) this.addTool({ ...this.#tools.get(name), name, isDormant: false });
    return dormant;
  }

  setModel(name: string): boolean {
    const model = this.models.find((each) => each.name === name);
    this.model = model ?? this.model;
    return model !== undefined;
  }

  requestOf(messages: readonly Row[]): ModelRequest {
    const tools = this.catalogue().tools.map((tool) => ({ function: tool }));
    return { model: this.model.id, reasoning_effort: this.level, tools, messages: messages.map(onTheWire) };
  }
}

/** A `Harness` with every ability. */
export function harnessOf(
  given: Installation,
  log: SessionLog,
  setup: Setup,
  ui: UserInterface,
  agent: Agent,
): Harness {
  const abilities: Omit<Abilities, keyof Agent> = {
    archive: archiveOf(given.sessions, log.path, given.place.cwd, given.skills),
    selfUpdate: { command: ["false"], typedCommand: "fake upgrade", installedCopy: async () => undefined },
    transcript: {
      clearsOldResults: false,
      lostReasoning: new Set(),
      // The agent has no background jobs.
      lateOutput: () => [],
      contextTokens() {
        const [billed, messages] = [log.lastBilled(), log.messages()];
        if (!billed && messages[0]?.from === "compaction") return undefined;
        const since = messages.slice(messages.indexOf(billed) + 1);
        return since.reduce((sum, row) => sum + tokensIn(row), billed ? billed.usage.input + billed.usage.output : 0);
      },
      cacheUse() {
        const billed = log.lastBilled();
        return billed && { at: billed.at, tokens: billed.usage.input, long: false };
      },
    },
    controls: {
      chosenAtStart: { model: given.modelIsChosen ?? false, level: false },
      availableModels: () => setup.models,
      thinkingLevel: () => setup.level,
      setModel: async (name) => setup.setModel(name),
      setThinkingLevel(level) {
        setup.level = level;
      },
      activateTools: async (names) => setup.activate(names),
    },
    registerTool: (tool) => setup.addTool(tool),
    async askModel({ model = setup.model.id, instructions, text }) {
      const found = setup.models.find(({ id, name }) => model === id || model === name);
      if (!found) throw new Error(`There is no model ${model}`);
      const messages = [
        { role: "system", content: instructions },
        { role: "user", content: text },
      ];
      return { text: await given.model.sideReply({ model: found.id, messages }), model: found.name };
    },
  };
  return {
    ...abilities,
    ...agent,
    name: "fake",
    rewritesResults: true,
    sessionId: log.id,
    place: given.place,
    env: { ...given.env },
    store: log,
    ui,
    isProjectTrusted: () => !given.isUntrusted,
    model: () => setup.model,
    catalogue: () => setup.catalogue(),
    ...given.harness,
  };
}
