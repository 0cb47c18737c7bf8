// The part of OpenCode 2's plugin interface that we use.
import type { Fields } from "../messages.ts";
import type { ModelName } from "../program.ts";

type InSession = { readonly sessionID: string };
type Listed = Promise<{ readonly data: unknown }>;
type Hook<Events> = <Name extends keyof Events>(
  name: Name,
  handler: (event: Events[Name]) => unknown,
) => Promise<unknown>;
type Transform<Item> = (change: (editor: { add(item: Item): void }) => void) => Promise<unknown>;

export interface RequestEvent extends InSession {
  readonly model: ModelName;
  readonly messages: Fields[];
  readonly tools: Record<string, { readonly description: string }>;
}

export interface CallEvent extends InSession {
  readonly tool: string;
  readonly id: string;
  readonly input: unknown;
  /** After a call that did not throw. */
  result?: Record<string, unknown>;
}

interface Tool {
  readonly name: string;
  readonly description: string;
  readonly input: object;
  readonly options: { readonly codemode: boolean };
  execute(input: unknown, call: InSession & { readonly signal: AbortSignal }): Promise<{ content: string }>;
}

interface Command {
  readonly name: string;
  readonly description: string;
  execute(typed: InSession & { readonly prompt: { readonly text: string } }): Promise<void>;
}

export interface Context {
  readonly location: { readonly directory: string };
  readonly session: {
    readonly hook: Hook<
      Record<"prompt" | "experimental.idle", InSession> & Record<"context" | "compaction" | "generate", RequestEvent>
    >;
    get(session: InSession): Promise<{ readonly parentID?: string; readonly fork?: InSession }>;
    context(session: InSession): Promise<readonly unknown[]>;
    synthetic(message: InSession & { text: string; description: string }): Promise<unknown>;
  };
  readonly tool: {
    readonly hook: Hook<Record<"execute.before" | "execute.after", CallEvent>>;
    readonly transform: Transform<Tool>;
  };
  readonly command: { readonly transform: Transform<Command> };
  readonly permission: {
    readonly hook: Hook<{ evaluate: { readonly action: string; effect: string } }>;
    assert(request: InSession & { action: string; resources: string[] }): Promise<unknown>;
  };
  readonly event: { subscribe(options: { signal: AbortSignal }): AsyncIterable<{ type: string; data?: unknown }> };
  readonly skill: { list(): Listed };
  readonly model: { list(): Listed };
  readonly mcp: { list(): Listed };
  readonly experimental: {
    readonly generate: {
      text(
        question: { prompt: string; model?: ModelName },
        options: { signal: AbortSignal },
      ): Promise<{ text: string }>;
    };
  };
  readonly rpc: {
    register(
      definition: object,
      handlers: object,
    ): Promise<{ events: { emit(name: string, data: object): Promise<unknown> } }>;
  };
}
