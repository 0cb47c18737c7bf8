import { homedir } from "node:os";
import type { Catalogue } from "../../advisors/advisor.ts";
import type { AgentPlace } from "../../evidence/vocabulary.ts";
import { logError } from "../../lib/debug/log.ts";
import { digest } from "../../lib/text/digest.ts";
import type { SessionArchive } from "../../runtime/archive.ts";
import type { Abilities, AgentModel, Harness, HarnessTool, ModelControls, Transcript } from "../../runtime/harness.ts";
import type { UserInterface } from "../../runtime/user-interface.ts";
import { missingAbilities } from "./abilities.ts";
import type { Host, HostContext } from "./api.ts";
import { HostCatalogue } from "./catalogue.ts";
import { contextTokens } from "./context-size.ts";
import { controlsOf } from "./controls.ts";
import type { Entry } from "./entries.ts";
import { hostName, isOffline, isOmp, isSenpi, subagentKind } from "./environment.ts";
import { selfUpdate } from "./install/updater.ts";
import { LateOutputs } from "./late-output.ts";
import { hostLogin } from "./login.ts";
import { agentModel, cacheUseOf } from "./models.ts";
import { userInterface } from "./screen.ts";
import { piArchive } from "./sessions/archive.ts";
import { askHostModel } from "./side-model.ts";
import { SessionStore } from "./store.ts";
import { Thinking } from "./thinking.ts";
import { hostTool } from "./tools.ts";
import { PI_VOCABULARY } from "./vocabulary.ts";

/** One session of pi, senpi, OmO or omp. */
export class PiHarness implements Harness {
  readonly name = hostName();
  /** Read once: omp has moved on to the next session by the time that this one closes. */
  readonly sessionId: string;
  readonly place: AgentPlace;
  readonly env = process.env;
  readonly rewritesResults = true;
  readonly isOffline = isOffline(process.env);
  readonly lacks: Harness["lacks"];
  readonly store: SessionStore;
  readonly ui: UserInterface;
  readonly controls: ModelControls;
  readonly selfUpdate: Abilities["selfUpdate"];
  readonly runCommand: Abilities["runCommand"] | undefined;
  readonly reload: Abilities["reload"] | undefined;
  readonly skillsAndTools: HostCatalogue;
  readonly lateOutputs: LateOutputs;
  /** That of the latest event. omp's holds the model as it was when the event came. */
  context: HostContext;
  /** Only a command's context can move in the session. */
  commandContext: HostContext | undefined;
  readonly #host: Host;
  /** A digest of each tool that we offer the model. */
  readonly #tools: string[] = [];
  #thinking: Thinking | undefined;

  constructor(host: Host, context: HostContext) {
    const { cwd, sessionManager, hasUI } = context;
    this.#host = host;
    this.context = context;
    this.sessionId = sessionManager.getSessionId();
    this.place = {
      cwd,
      home: homedir(),
      vocabulary: PI_VOCABULARY,
      dropsAt: isSenpi(host),
      findsByEnding: isOmp(host),
    };
    this.lacks = missingAbilities(host);
    this.store = new SessionStore(host, context);
    this.ui = userInterface(host, context);
    this.controls = controlsOf(host, () => this.context);
    this.selfUpdate = selfUpdate(this.place);
    this.skillsAndTools = new HostCatalogue(host);
    this.lateOutputs = new LateOutputs(cwd);
    // omp, known by its lack of renderers, would hand a command that we send to the model.
    this.runCommand = host.registerEntryRenderer && ((line) => sendCommand(host, line));
    // A run without a UI soon ends, and a reload could fall between two of its prompts.
    this.reload = hasUI && context.requestReload ? async () => context.requestReload?.() : undefined;
  }

  get subagent(): Harness["subagent"] {
    return subagentKind(this.#host, this.store.branch());
  }

  get howToReload(): string {
    return isOmp(this.#host) ? "restart omp" : "type /reload";
  }

  /** Not senpi, OmO or omp. */
  get isPi(): boolean {
    return !isSenpi(this.#host) && !isOmp(this.#host);
  }

  get thinking(): Thinking {
    const branch = (): readonly Entry[] => this.store.branch();
    this.#thinking ??= new Thinking({ host: this.#host, context: this.context, tools: this.#tools, branch });
    return this.#thinking;
  }

  get archive(): SessionArchive {
    const { sessionManager } = this.context;
    return piArchive({ path: sessionManager.getSessionFile?.(), folder: sessionManager.getSessionDir?.() });
  }

  get transcript(): Transcript {
    const { store } = this;
    return {
      clearsOldResults: isSenpi(this.#host),
      lostReasoning: this.thinking.lost,
      contextTokens: () => contextTokens(this.context, store.branchWithUnsaved()),
      cacheUse: () => cacheUseOf(store.branch()),
      lateOutput: () => this.lateOutputs.in(store.requestMessages),
    };
  }

  isProjectTrusted(): boolean {
    return this.context.isProjectTrusted?.() ?? false;
  }

  isIdle(): boolean {
    return this.context.isIdle();
  }

  model(): AgentModel | undefined {
    return this.context.model && agentModel(this.context.model);
  }

  catalogue(): Catalogue {
    return this.skillsAndTools.current();
  }

  registerTool(tool: HarnessTool): void {
    this.#tools.push(digest(JSON.stringify([tool.name, tool.description, tool.parameters])));
    this.#host.registerTool(hostTool(this.#host, tool));
  }

  readonly askModel: Abilities["askModel"] = (question) => askHostModel(this.context, question);

  readonly login: Abilities["login"] = (provider) =>
    hostLogin(isOmp(this.#host) ? "omp" : this.name, this.context, provider);

  sendToAgent(customType: string, content: string): void {
    this.#host.sendMessage({ customType, content, display: true }, { deliverAs: "followUp", triggerTurn: true });
  }

  async rewind(entryId: string): Promise<boolean> {
    const moved = await this.commandContext?.navigateTree?.(entryId, { summarize: false });
    return moved !== undefined && !moved.cancelled;
  }

  branchChanged(): void {
    this.#thinking = undefined;
  }
}

/** From a timer, since pi refuses a command from inside an event. */
function sendCommand(host: Host, line: string): void {
  setTimeout(() => {
    try {
      host.sendUserMessage(line, { expandPromptTemplates: true });
    } catch (error) {
      logError("a command", error);
    }
  });
}
