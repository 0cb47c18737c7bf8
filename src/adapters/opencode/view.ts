import type { MessageFormat } from "../../transcript/view.ts";
import type { Fields } from "./messages.ts";

/** A prompt, a reply or one result in a request, with what is to change in it. */
export interface Shown {
  readonly role: ReturnType<MessageFormat<unknown>["roleOf"]>;
  readonly anchor: string;
  /** OpenCode's message, or the part that holds a result. Absent if the message is ours. */
  readonly source?: Fields;
  /** The whole of a message of ours, or what stands in for a result. */
  readonly text?: string;
  /** Other arguments for a reply's calls, by their ids. */
  readonly inputs?: ReadonlyMap<string, unknown>;
  readonly dropsThinking?: boolean;
}

/** How a version's request is taken apart, and put together again. Neither changes what it is given. */
export interface RequestShape {
  split(messages: readonly Fields[]): Shown[];
  join(view: readonly Shown[]): Fields[];
}

export const FORMAT: MessageFormat<Shown> = {
  roleOf: ({ role }) => role,
  textOf: ({ text }) => text ?? "",
  anchorFinder(anchors) {
    const named = new Set(anchors);
    return ({ anchor }) => (named.has(anchor) ? anchor : undefined);
  },
  inserted: ({ text }) => ({ role: "other", anchor: "", text }),
  stubbed: (message, { text }) => ({ ...message, text }),
  withInputs: (message, inputs) => ({ ...message, inputs }),
};
