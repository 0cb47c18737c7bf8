import type { HostContext } from "../adapters/pi/api.ts";
import type { Look } from "../adapters/pi/screen.ts";
import type { Session } from "./session.ts";

export interface Command<State> {
  readonly about: string;
  /** The words that may follow it, for completion. */
  choices?(state: State, typed: string): readonly string[];
  /** Gives the lines to show. A thrown error's message is shown as a warning. */
  run(state: State, argument: string, context: HostContext): Promise<readonly string[]> | readonly string[];
}

/**
 * One part of the plugin, as the host meets it. Commands and looks are declared apart from `start` because hosts
 * want them at load, before there is a session or a config.
 */
export interface Feature<State = unknown> {
  /** It enforces presets or bans. If `start` throws before it has added its guard, no tool runs. */
  readonly holdsRules?: boolean;
  /** Called for each session, in every mode, to subscribe with `session.on`. It must not wait for the network. */
  start(session: Session): State | Promise<State>;
  /** By what is typed after the slash: "jev", "jev why". A command with two words needs one with the first alone. */
  readonly commands?: Readonly<Record<string, Command<State>>>;
  /** How saved entries look, by their type. Undefined hides one. The state is absent until the session starts. */
  readonly looks?: Readonly<Record<string, LookOf<State>>>;
}

type LookOf<State> = { look(data: unknown, state: State | undefined): Look | undefined }["look"];
