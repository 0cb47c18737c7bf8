/** What the user sees, and the model never does. The optional members are absent where nobody is watching. */
export interface UserInterface {
  /** A passing message. */
  tell(level: "info" | "warning", lines: readonly string[]): void;
  /** An entry has just been saved. A harness that draws saved entries itself need do nothing. */
  card(card: CardLook): void;
  /** The lines at a session's start. */
  greet(lines: readonly string[]): void;
  /** One line that stays in view; undefined removes it. */
  status?(line: string | undefined): void;
  /** The user can type our commands, though there may be no dialog to ask them in. */
  readonly takesCommands?: boolean;
  confirm?(title: string, message: string): Promise<boolean>;
  /** Undefined if it is dismissed, if `signal` closes it, or if it would take the keys of someone who is typing. */
  choose?(title: string, options: readonly string[], signal: AbortSignal): Promise<string | undefined>;
  progress?(name: string, cancel: () => void): Progress;
}

/** Someone is there to type our commands. */
export function hasUser({ confirm, takesCommands = false }: UserInterface): boolean {
  return confirm !== undefined || takesCommands;
}

/** How a saved entry looks: a heading, then any details. */
export interface CardLook {
  readonly tone: "dim" | "warning";
  readonly heading: string;
  readonly details?: readonly string[];
  /** Comes at every turn, so it is not printed where nobody is watching. */
  readonly routine?: boolean;
}

export interface Progress {
  /** The key that cancels the work, if there is one. */
  readonly cancelKey?: string;
  show(lines: readonly string[]): void;
  close(): void;
}

export interface Completion {
  /** All that would follow the command's name. */
  readonly value: string;
  readonly label: string;
  readonly description?: string;
}
