import type { LoadedConfig } from "../config/load.ts";
import { errorMessage } from "../lib/text/error.ts";
import { completionsFor, findCommand, type ListedCommand, listCommands } from "./commands.ts";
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

  inForce(): string[] {
    return [...this.#states].flatMap(([feature, state]) => feature.inForce?.(state) ?? []);
  }

  commands(): ListedCommand[] {
    const { onlyCommands } = this.#session.harness;
    return listCommands(this.#all.filter((feature) => !this.#lacksAbility(feature))).filter(
      ({ name, command }) => !this.#lacksAbility(command) && (onlyCommands?.includes(name) ?? true),
    );
  }

  async runCommand(slashName: string, typed: string): Promise<readonly string[]> {
    const { name, command, argument } = findCommand(listCommands(this.#all), slashName, typed);
    if (!this.commands().some((available) => available.name === name))
      throw new Error(`/jev ${name} does not work in ${this.#session.harness.name}. /jev help lists what does.`);
    const owner = this.#ownerOf(name);
    if (owner === undefined) throw new Error(NOT_RUNNING);
    return command.run(this.#states.get(owner), argument);
  }

  completions(slashName: string, typed: string): Completion[] {
    return completionsFor(this.commands(), slashName, typed, ({ name, command, argument }) => {
      const owner = this.#ownerOf(name);
      return (owner && command.choices?.(this.#states.get(owner), argument)) ?? [];
    });
  }

  lookOf(type: string, data: unknown): CardLook | undefined {
    const feature = this.#all.find(({ looks }) => looks?.[type]);
    return feature?.looks?.[type]?.(data, this.#states.get(feature));
  }

  /** Undefined if the command's feature has not started. */
  #ownerOf(command: string): AnyFeature | undefined {
    return [...this.#states.keys()].find(({ commands }) => commands?.[command]);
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

  #lacksAbility({ needs = [] }: Pick<AnyFeature, "needs">): boolean {
    return needs.some((ability) => this.#session.harness[ability] === undefined);
  }
}
