import type { Completion } from "../../runtime/user-interface.ts";
import type { Tariff } from "../../transcript/cache-price.ts";
import type { Entry } from "./entries.ts";
import type { Message } from "./messages.ts";

/**
 * The part of the extension API that senpi, pi and omp share; an optional member is missing from at least one.
 * It is declared here because importing a host's package makes its loader transpile our whole bundle.
 */
export interface Host {
  /** "worker" for a subagent in a host that runs many sessions. */
  readonly sessionKind?: string;
  /** pi returns the function that unsubscribes. */
  on<Name extends keyof HostEvents>(name: Name, handler: Handler<Name>, options?: { previewSafe: boolean }): unknown;
  appendEntry(customType: string, data: unknown): void;
  registerEntryRenderer?(customType: string, render: EntryRenderer): void;
  registerCommand(name: string, command: HostCommand): void;
  registerTool(tool: HostTool): void;
  getCommands(): readonly CommandInfo[];
  getThinkingLevel(): string;
  getActiveTools(): readonly string[];
  getAllTools(): readonly ToolInfo[];
  setActiveTools(names: string[]): void | Promise<void>;
  /** False when the model has no credentials. */
  setModel(model: HostModel): Promise<boolean>;
  setSessionModel?(model: HostModel): Promise<boolean>;
  setThinkingLevel(level: string): void;
  setSessionThinkingLevel?(level: string): void;
  /** With that option, senpi and pi run a slash command. */
  sendUserMessage(text: string, options: { expandPromptTemplates: boolean }): void;
  sendMessage(
    message: { customType: string; content: string; display: boolean },
    options: { deliverAs: "followUp"; triggerTurn: boolean },
  ): void;
}

export type Handler<Name extends keyof HostEvents> = (event: HostEvents[Name], context: HostContext) => unknown;

export interface HostContext {
  readonly cwd: string;
  readonly hasUI: boolean;
  readonly model?: HostModel;
  /** Only "tui" draws saved entries; an RPC client has a UI too, but gets no renderer. */
  readonly mode?: string;
  readonly ui: {
    notify(message: string, level: "info" | "warning" | "error"): void;
    /** Lines above the editor; undefined removes them. */
    setWidget(key: string, lines: string[] | undefined): void;
    /** One line in the footer; undefined removes it. */
    setStatus?(key: string, text: string | undefined): void;
    confirm(title: string, message: string): Promise<boolean>;
    /** Undefined when the dialog is dismissed, or `signal` closes it. */
    select(title: string, options: string[], settings: { signal: AbortSignal }): Promise<string | undefined>;
    getEditorText?(): string;
    /** Raw keys, in a terminal only. Returns the way to stop listening. */
    onTerminalInput?(listener: (keys: string) => { consume: boolean } | undefined): () => void;
  };
  readonly sessionManager: {
    getBranch(): readonly Entry[];
    getLeafId?(): string | null;
    getEntry?(id: string): Entry | undefined;
    getSessionId(): string;
    getSessionFile?(): string | undefined;
    getSessionDir?(): string;
    /** The hosts' types leave these two out of what an extension gets, so a release may take them away. */
    appendCustomMessageEntry?(customType: string, content: string, display: boolean, details: unknown): unknown;
    /** pi only. */
    appendContextEdit?(targetId: string, replacement: { content: unknown }): unknown;
  };
  /** Aborts when the user presses Esc. Present only during a run, and never on omp. */
  readonly signal?: AbortSignal;
  readonly modelRegistry: {
    getAvailable(): readonly HostModel[];
    /** Not on omp. */
    readonly complete?: Complete;
    getApiKeyForProvider?(provider: string): Promise<string | undefined>;
    /** These two are not on omp, which has the two after them. */
    getProviderAuthStatus?(provider: string): { readonly source?: string };
    getProvider?(provider: string): { readonly baseUrl?: string } | undefined;
    getProviderBaseUrl?(provider: string): string | undefined;
    readonly authStorage?: { hasNonEnvCredential?(provider: string): boolean };
    getApiKeyAndHeaders?(
      model: HostModel,
    ): Promise<{ ok: true; apiKey?: string; headers?: object } | { ok: false; error: string }>;
  };
  readonly scopedModels?: readonly { readonly model: HostModel }[];
  /** `tokens` is null just after a compaction. */
  getContextUsage?(): { readonly tokens: number | null } | undefined;
  hasPendingMessages?(): boolean;
  isIdle(): boolean;
  /** In a command only. Moving to a user's message takes it off the branch too. */
  navigateTree?(entryId: string, options: { summarize: boolean }): Promise<{ readonly cancelled: boolean }>;
  /** senpi only. It resolves without reloading when the host is busy. */
  requestReload?(): Promise<void>;
  isProjectTrusted?(): boolean;
}

/** Resolves to an assistant's message, which may hold an error. */
export type Complete = (
  model: HostModel,
  request: { systemPrompt: string; messages: readonly Message[] },
  options: { maxTokens: number; signal: AbortSignal },
) => Promise<unknown>;

export interface HostModel extends Tariff {
  readonly provider: string;
  readonly id: string;
  readonly baseUrl?: string;
  readonly reasoning?: boolean;
  /** null marks a level that the model lacks. */
  readonly thinkingLevelMap?: Readonly<Record<string, unknown>>;
  readonly contextWindow?: number;
  readonly compat?: { readonly supportsMidConvoEffort?: boolean };
}

export interface HostCommand {
  readonly description: string;
  getArgumentCompletions?(prefix: string): Completion[] | null;
  handler(args: string, context: HostContext): Promise<void>;
}

export interface ToolOutput {
  readonly content: readonly { readonly type: "text"; readonly text: string }[];
  readonly details: object;
}

export interface HostTool {
  readonly name: string;
  readonly label: string;
  readonly description: string;
  /** A JSON Schema. */
  readonly parameters: object;
  /** Makes a tool script-only: "codemode" on pi, "eval" on senpi from September 2026. */
  readonly exposure?: "codemode" | "eval";
  /** omp only, where a tool is script-only without it. */
  readonly loadMode?: "essential";
  execute(id: string, input: unknown, signal?: AbortSignal, update?: (output: ToolOutput) => void): Promise<ToolOutput>;
}

export interface CommandInfo {
  readonly name: string;
  readonly description?: string;
  readonly source: string;
  readonly sourceInfo?: { readonly path?: string; readonly source?: string };
  /** omp's place for `sourceInfo.path`. */
  readonly path?: string;
}

export interface ToolInfo {
  readonly name: string;
  readonly description?: string;
  readonly exposure?: string;
}

export interface SkillInfo {
  readonly name: string;
  readonly description: string;
  readonly filePath: string;
  readonly disableModelInvocation?: boolean;
}

export interface Theme {
  fg(color: "dim" | "muted" | "warning", text: string): string;
}

export type EntryRenderer = (
  entry: { readonly data?: unknown },
  options: unknown,
  theme: Theme,
) => { render(width: number): string[]; invalidate(): void } | undefined;

interface ToolEvent {
  readonly toolCallId: string;
  readonly toolName: string;
  /** pi only. */
  readonly parentToolCallId?: string;
}

export interface HostEvents {
  session_start: unknown;
  /** omp only: its new, resumed and forked sessions keep the extension, and get no `session_start`. */
  session_switch: unknown;
  session_branch: unknown;
  session_tree: unknown;
  session_before_compact: {
    readonly reason?: string;
    readonly preparation: {
      readonly messagesToSummarize: Message[];
      readonly turnPrefixMessages?: Message[];
      readonly settings?: { readonly reserveTokens: number };
    };
  };
  session_before_tree: { readonly preparation: { readonly entriesToSummarize: { readonly message?: Message }[] } };
  /** senpi reports a compaction that it turned down, too. */
  session_compact: { readonly accepted?: boolean };
  session_shutdown: unknown;
  input: { readonly text: string; readonly source: string };
  before_agent_start: {
    readonly prompt?: string;
    readonly preview?: boolean;
    readonly trigger?: string;
    readonly systemPromptOptions?: { readonly skills?: readonly SkillInfo[] };
  };
  agent_start: unknown;
  /** omp only: just before `agent_end`, and unlike it awaited. A handler may have the run go on. */
  session_stop: unknown;
  agent_end: unknown;
  /** Not on omp. */
  agent_settled: unknown;
  context: { readonly messages: readonly Message[] };
  /** pi only: `context` again, with the system messages in their places. */
  context_with_system: { readonly messages: readonly Message[] };
  message_start: { readonly message: Message };
  message_end: { readonly message: Message };
  model_select: { readonly source?: string };
  thinking_level_select: { readonly level: string };
  tool_execution_start: ToolEvent;
  tool_call: ToolEvent & { readonly input: Readonly<Record<string, unknown>> };
  tool_result: ToolEvent & {
    readonly input: Readonly<Record<string, unknown>>;
    readonly isError?: boolean;
    readonly details?: unknown;
  };
  tool_execution_end: ToolEvent & { readonly result?: { readonly isError?: boolean } };
  turn_start: unknown;
  turn_end: { readonly message: Message; readonly toolResults: readonly Message[] };
}
