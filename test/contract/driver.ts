// All that the contract suite needs of an adapter. It names no tool, command or format of any harness.

/** One turn of the scripted model. A driver spells each with its harness's own tools. Paths are relative to the project. */
export type Step =
  | { kind: "shell"; command: string }
  | { kind: "read"; path: string }
  | { kind: "write"; path: string; content: string }
  | { kind: "reply"; text: string };

export interface Setting {
  /** The project's files, by relative path. An object is written as JSON. */
  files: Record<string, string | object>;
  /** The user's skills: name to description. */
  skills: Record<string, string>;
  /** The user's own settings for the plugin. */
  config: object;
}

/** A harness with the plugin, in a scratch HOME and project that go when the current test ends. */
export interface Agent {
  /** The project's folder. */
  readonly project: string;
  /** Starts a session with nobody watching, and resolves when the harness has quit. */
  run(prompt: string, steps: readonly Step[]): Promise<void>;
  /** The same, but it goes on with the last session. */
  resume(prompt: string, steps: readonly Step[]): Promise<void>;
  /**
   * Every request for a turn so far, as texts in the order that a prompt cache reads them: the tools, then each message.
   * Requests for titles and summaries are left out.
   */
  requests(): string[][];
  /** The heading of each card or warning that the user was shown so far, by whatever means the harness has. */
  cards(): string[];
}

export interface Driver {
  /** The harness lets the plugin change what the model sees of earlier messages. */
  readonly hasTranscript: boolean;
  start(setting: Setting): Promise<Agent>;
}
