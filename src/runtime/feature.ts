import type { Command } from "./commands.ts";
import type { Abilities, Harness } from "./harness.ts";
import type { Session } from "./session.ts";
import type { CardLook } from "./user-interface.ts";

/** A session whose harness is known to have these abilities. */
export type SessionWith<Needs extends keyof Abilities> = Session & { readonly harness: Pick<Abilities, Needs> };

/**
 * One part of the plugin. Commands and looks are declared apart from `start` because harnesses want them at load,
 * before there is a session or a config.
 */
export interface Feature<State = unknown, Needs extends keyof Abilities = never> {
  /** Without these it is off. */
  readonly needs?: readonly Needs[];
  /** Called for each session, in every mode, to subscribe with `session.on`. It must not wait for the network. */
  start(session: SessionWith<Needs>): State | Promise<State>;
  /** For a feature that enforces the user's rules: whether there are any. If so and it cannot start, no tool runs. */
  hasRules?(harness: Harness): Promise<boolean>;
  /** What the user has put in force through it, each in a few words: "2 bans". */
  inForce?(state: State): readonly string[];
  /** By what follows `/jev`: "context", "context add". A command of two words needs one with the first alone. */
  readonly commands?: Readonly<Record<string, Command<State>>>;
  /** How saved entries look, by their type. Undefined hides one. The state is absent until the session starts. */
  readonly looks?: Readonly<Record<string, LookOf<State>>>;
}

type LookOf<State> = { look(data: unknown, state: State | undefined): CardLook | undefined }["look"];

export type AnyFeature = Feature<unknown, keyof Abilities>;
