import type { LoadedConfig } from "../config/load.ts";
import { errorMessage } from "../lib/text/error.ts";
import { completionsFor, findCommand } from "./commands.ts";
import type { AnyFeature, Feature, SessionWith } from "./feature.ts";
import type { Abilities, Harness } from "./harness.ts";
import { type Features, Session } from "./session.ts";
import { startFailure, withoutJudging } from "./settings.ts";
import type { CardLook, Completion } from "./user-interface.ts";

export const NOT_RUNNING = "Jev is not running; see its message at startup.";

/** Why no tool may run, now that these features have failed to start. Undefined where they have no rules to enforce. */
export async function unenforcedRules(
  features: readonly AnyFeature[],
  harness: Harness,
  error: unknown,
): Promise<string | undefined> {
  const found = await Promise.all(features.map((feature) => feature.hasRules?.(harness).catch(() => true)));
  if (!found.includes(true)) return undefined;
  return `No tool runs, since Jev could not load your presets and bans: ${errorMessage(error)}. Reload, or start a new session.`;
}

/** If judging cannot be set up, everything else still starts. If even that rejects, ask `unenforcedRules`. */
export async function startSession(
  harness: Harness,
  loaded: LoadedConfig,
  features: readonly AnyFeature[],
): Promise<Session> {
  const featuresOf = (session: Session): Features => new FeatureSet(session, features);
  let session: Session;
  try {
    session = new Session(harness, loaded, featuresOf);
  } catch (error) {
    session = new Session(harness, withoutJudging(loaded, startFailure(error)), featuresOf, []);
  }
  await session.features.start();
  return session;
}

/** A session's features, and the state of each that has started. */
class FeatureSet implements Features {
  readonly #all: readonly AnyFeature[];
  readonly #session: Session;
  readonly #states = new Map<AnyFeature, unknown>();

  constructor(session: Session, features: readonly AnyFeature[]) {
    this.#session = session;
    this.#all = features;
  }

  /** One that fails costs the others nothing. */
  async start(): Promise<void> {
    for (const feature of this.#all) await this.#start(feature);
  }

  stateOf<State>(feature: Feature<State, keyof Abilities>): State {
    if (this.#lacksAbility(feature)) throw new Error(`That does not work in ${this.#session.harness.name}.`);
    if (!this.#states.has(feature)) throw new Error(NOT_RUNNING);
    return this.#states.get(feature) as State;
  }

  async runCommand(name: string, typed: string): Promise<readonly string[]> {
    const { feature, command, argument } = findCommand(this.#all, name, typed);
    return command.run(this.stateOf(feature), argument.trimEnd());
  }

  completions(name: string, typed: string): Completion[] {
    const found = findCommand(this.#all, name, typed);
    const { feature, command, argument } = found;
    const choices = this.#states.has(feature) ? command.choices?.(this.stateOf(feature), argument) : undefined;
    return completionsFor(this.#all, found, typed, choices ?? []);
  }

  lookOf(type: string, data: unknown): CardLook | undefined {
    const feature = this.#all.find(({ looks }) => looks?.[type]);
    return feature?.looks?.[type]?.(data, this.#states.get(feature));
  }

  async #start(feature: AnyFeature): Promise<void> {
    const session = this.#session;
    if (this.#lacksAbility(feature)) {
      await this.#failClosed(feature, `${session.harness.name} cannot enforce them`);
      return;
    }
    const guarded = session.guards.length;
    try {
      this.#states.set(feature, await feature.start(session as SessionWith<keyof Abilities>));
    } catch (error) {
      // A guard that was added before the throw still holds.
      if (session.guards.length > guarded || !(await this.#failClosed(feature, error))) session.reportError(error);
    }
  }

  /** False, and nothing is stopped, where the feature has no rules. */
  async #failClosed(feature: AnyFeature, cause: unknown): Promise<boolean> {
    const session = this.#session;
    const refusal = await unenforcedRules([feature], session.harness, cause);
    if (refusal === undefined) return false;
    session.guards.push({ name: "permission preset", onError: "block", objection: async () => `[jev] ${refusal}` });
    session.readFilters.push(() => false);
    session.warnOnce(refusal);
    return true;
  }

  #lacksAbility({ needs = [] }: AnyFeature): boolean {
    return needs.some((ability) => this.#session.harness[ability] === undefined);
  }
}
