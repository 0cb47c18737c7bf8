// The port: all that a feature may know of the program that runs the agent. An adapter implements it, and calls `Session`.

import type { Catalogue } from "../advisors/advisor.ts";
import type { SetupAtRunStart, ThinkingLevel } from "../advisors/controls.ts";
import type { HostLogin } from "../config/login.ts";
import type { RemoteProvider } from "../config/providers.ts";
import type { DecisionKey } from "../config/schema.ts";
import type { ToolCall } from "../evidence/call.ts";
import type { AgentPlace } from "../evidence/vocabulary.ts";
import type { CacheUse, Tariff } from "../transcript/cache-price.ts";
import type { Note } from "../transcript/edits.ts";
import type { History } from "../transcript/history.ts";
import type { SessionArchive } from "./archive.ts";
import type { SubagentLog } from "./events.ts";
import type { UserInterface } from "./user-interface.ts";

export interface Harness extends Partial<Abilities> {
  readonly name: string;
  readonly sessionId: string;
  /** The working directory, and the harness's tool vocabulary. */
  readonly place: AgentPlace;
  /** The programs that the agent starts inherit it, with whatever a feature adds. */
  readonly env: NodeJS.ProcessEnv;
  /** Present in a subagent's session: where it runs. */
  readonly subagent?: "parent's process" | "own process";
  /** Every result, a failure's too, can be changed before the model sees it. If not, rules refuse more beforehand. */
  readonly rewritesResults: boolean;
  /** Its subagents' calls come to `beforeCall` too, under this session's preset and bans. */
  readonly guardsSubagents?: boolean;
  /** While there are rules, an agent needs the user's yes to touch it. */
  readonly pluginSetup?: PluginSetup;
  /** The user has told the harness to stay off the network. */
  readonly isOffline?: boolean;
  /** A saved session is being played back: the files on disk are not the run's, and no agent waits. */
  readonly isReplay?: boolean;
  /** What this release of the harness lacks. The settings that need it are turned off, with one notice. */
  readonly lacks?: readonly { readonly what: string; readonly settings: readonly Switch[] }[];
  /** For a harness in which the user can give only some of our commands: their names. */
  readonly onlyCommands?: readonly string[];
  /** What makes it start the plugin afresh, as in "type /reload". Without this, the user is told to restart it. */
  readonly howToReload?: string;
  readonly store: Store;
  readonly ui: UserInterface;
  isProjectTrusted(): boolean;
  isIdle(): boolean;
  model(): AgentModel | undefined;
  /** The skills and tools that the agent can use now. A list that has not changed must stay the same object. */
  catalogue(): Catalogue;
}

/** What a harness may be unable to do. A feature names those that it needs, and is off without them. */
export interface Abilities {
  readonly transcript: Transcript;
  readonly controls: ModelControls;
  readonly archive: SessionArchive;
  readonly selfUpdate: SelfUpdate;
  /** Only while features start: a tool that comes later breaks the prompt cache. */
  registerTool(tool: HarnessTool): void;
  /** One question to one of the user's models, outside the conversation. `model` is a bare or a full id. */
  askModel(question: ModelQuestion): Promise<{ readonly text: string; readonly model: string }>;
  /** The user's login with a judge's vendor. Ask only for one that the user has chosen, or is choosing among. */
  login(provider: RemoteProvider): Promise<HostLogin>;
  /** Has the agent act on a message that is no request of the user's. `type` names its sender, as in "jev:verify". */
  sendToAgent(type: string, text: string): void;
  /** In a command only. Moves the conversation to a history item, or to just before it if it is a prompt. */
  rewind(itemId: string): Promise<boolean>;
  /** Runs a slash command of ours as if the user had typed it. */
  runCommand(line: string): void;
  /** Loads the plugin afresh. A busy harness may do nothing. */
  reload(): Promise<void>;
}

/** What makes the harness run the plugin. */
export interface PluginSetup {
  /** Files and folders: absolute, from `~/`, or else in the working directory and each folder up to the project's root. */
  readonly files: readonly string[];
  /** The commands that switch it off, matched against a program and its words without options: "x plugin disable jev". */
  readonly commands?: RegExp;
}

export type Switch = `decisions.${DecisionKey}` | "experimentalCodeSearch" | "dcp.enabled" | "tls.shortenResults";

export interface Store {
  /** The same array, grown at its end, until the session moves to another branch. */
  history(): History;
  /** Saves an entry that the model never sees. */
  append(type: string, data: unknown): void;
  /** For a harness that keeps a note as a message of its own. The history must show it as an edit. */
  appendNote?(note: Note): void;
}

export interface AgentModel extends Tariff {
  /** `provider/id`. */
  readonly name: string;
  readonly id: string;
  readonly contextWindow?: number;
  readonly levels: readonly ThinkingLevel[];
  /** A change of level leaves the prompt cache as it is. */
  readonly levelKeepsCache?: boolean;
}

/** The harness lets us change what the model sees of earlier messages. Its adapter renders `session.edits`. */
export interface Transcript {
  /** It clears old results by itself from half the window on, with no way back. */
  readonly clearsOldResults: boolean;
  /** The anchors of the replies that are sent without their thinking. */
  readonly lostReasoning: ReadonlySet<string>;
  /** The size of what the model is sent. Unknown just after a compaction. */
  contextTokens(): number | undefined;
  /** Absent after a compaction, and until a request has succeeded. */
  cacheUse(): CacheUse | undefined;
  /** The coming request's messages that carry a job's, a subagent's or another extension's output. */
  lateOutput(): readonly LateOutput[];
}

export interface LateOutput extends SubagentLog {
  readonly anchor: string;
  readonly text: string;
  /** A call of the kind that gives such output. */
  readonly call: ToolCall;
  readonly jobId?: string;
}

/** Each change holds for this session only. */
export interface ModelControls {
  /** What the user chose on the command line. */
  readonly chosenAtStart: SetupAtRunStart["chosen"];
  /** Those that have credentials. */
  availableModels(): readonly AgentModel[];
  thinkingLevel(): string;
  setModel(name: string): Promise<boolean>;
  setThinkingLevel(level: ThinkingLevel): void;
  /** Gives those that were not active, and now are. */
  activateTools(names: readonly string[]): Promise<string[]>;
}

export interface HarnessTool {
  readonly name: string;
  readonly label: string;
  readonly description: string;
  /** A JSON Schema. */
  readonly parameters: object;
  /** Leave it out of the model's list where a script tool can call it. */
  readonly prefersScript?: boolean;
  /** Gives the text for the model, or rejects. */
  run(input: unknown, call: { readonly signal: AbortSignal; progress(text: string): void }): Promise<string>;
}

export interface ModelQuestion {
  /** Undefined means the session's model. */
  readonly model: string | undefined;
  readonly instructions: string;
  readonly text: string;
  readonly signal: AbortSignal;
}

/** How the harness updates the plugin. */
export interface SelfUpdate {
  readonly command: readonly string[];
  /** The same, as a user would type it. */
  readonly typedCommand: string;
  /** Undefined unless the harness installed the plugin from the registry, and follows its latest release. */
  installedCopy(): Promise<InstalledCopy | undefined>;
}

export interface InstalledCopy {
  readonly folder: string;
  readonly version: string;
  /** A project's copy is shared with a team, and a repository can supply its settings. */
  readonly scope: "user" | "project";
  /** The command that the harness runs as npm. */
  readonly npm: readonly string[];
}
